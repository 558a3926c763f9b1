# frozen_string_literal: true

# The release workflow fills in the repository, the version and the checksum.
class Berth < Formula
  desc "Self-hosted browser for AI agents"
  homepage "https://github.com/OWNER/berth"
  url "https://github.com/OWNER/berth/releases/download/v0.0.0/berth-0.0.0-source.tar.gz"
  sha256 "0000000000000000000000000000000000000000000000000000000000000000"
  license "MIT"

  depends_on "rust" => :build

  def install
    system "cargo", "install", "--profile", "dist", *std_cargo_args(path: "crates/berth")
    man1.mkpath
    system bin/"berth", "manual", man1
    generate_completions_from_executable(bin/"berth", "completions")
    doc.install "README.md", "docs"
  end

  def caveats
    <<~END_OF_CAVEATS
      Berth needs Chrome or Chromium:  brew install --cask google-chrome
      To give Claude Code the browser: claude mcp add berth -- #{opt_bin}/berth-mcp
      After an upgrade:                berth restart
    END_OF_CAVEATS
  end

  service do
    run [opt_bin/"berth", "up"]
    # It stays down after `berth down`, and does not contend with daemons that a client has started.
    keep_alive crashed: true
    process_type :interactive
    environment_variables PATH: std_service_path_env
    log_path var/"log/berth.log"
    error_log_path var/"log/berth.log"
  end

  test do
    ENV["STATE_DIR"] = testpath/"state"
    ENV["BERTH_CONFIG"] = testpath/"berth.toml"
    ENV["TAKEOVER_BIND"] = "127.0.0.1:0"
    system bin/"berth", "up", "--detach"
    assert_equal "[]", shell_output("#{bin}/berth sessions --json").strip
  ensure
    system bin/"berth", "down"
  end
end
