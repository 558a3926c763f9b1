# The seven programs, with their manual pages and completions.
{ lib, stdenv, installShellFiles, rustPlatform, rustc }:

let
  workspace = (lib.importTOML ../Cargo.toml).workspace.package;
in
assert lib.assertMsg (lib.versionAtLeast rustc.version workspace.rust-version)
  "Berth needs Rust ${workspace.rust-version} or newer, and this nixpkgs has ${rustc.version}. Use a newer nixpkgs.";
rustPlatform.buildRustPackage {
  pname = "berth";
  inherit (workspace) version;

  src = lib.fileset.toSource {
    root = ../.;
    fileset = lib.fileset.unions [ ../Cargo.toml ../Cargo.lock ../crates ../proto ../tests ];
  };
  cargoLock.lockFile = ../Cargo.lock;
  buildType = "dist";
  cargoBuildFlags = [ "--package" "berth" ];
  # The tests install what they need, and a build has no network.
  doCheck = false;

  nativeBuildInputs = [ installShellFiles ];
  postInstall = lib.optionalString (stdenv.buildPlatform.canExecute stdenv.hostPlatform) ''
    mkdir manual
    $out/bin/berth manual manual
    installManPage manual/*.1
    installShellCompletion --cmd berth \
      --bash <($out/bin/berth completions bash) \
      --fish <($out/bin/berth completions fish) \
      --zsh <($out/bin/berth completions zsh)
  '';

  meta = {
    description = "Self-hosted browser for AI agents";
    license = lib.licenses.mit;
    mainProgram = "berth";
    platforms = lib.platforms.linux;
  };
}
