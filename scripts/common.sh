# shellcheck shell=bash
# Shared by the scripts beside it, which run from the top of the repository.

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# Without a terminal, sudo must not ask for a password.
as_root() {
  if ((EUID == 0)); then
    "$@"
  elif [[ -t 0 ]]; then
    sudo "$@"
  else
    sudo -n "$@"
  fi
}

apt_get() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >&2
}

install_packages() {
  local by_hand="As root, run: apt-get update && apt-get install $*"
  have apt-get || fail "Missing: $*. Install with this system's package manager, then run this again."
  as_root true 2>/dev/null || fail "Missing: $*, and sudo is absent or wants a password. $by_hand"
  say "Installing $*"
  # One broken source fails the update, though the packages may come from another.
  apt_get update || true
  apt_get install -y --no-install-recommends "$@" || fail "Could not install $*. $by_hand"
}

# need COMMAND PACKAGE...
need() { have "$1" || install_packages "${@:2}"; }

need_rust() {
  local wanted found
  local how="Get rustup from https://rustup.rs (or, from Debian 13 on, apt-get install rustup), then run"
  # rustup's directory is on PATH only from the next login.
  if [[ -x ${CARGO_HOME:-${HOME:-}/.cargo}/bin/cargo ]]; then
    PATH=${CARGO_HOME:-${HOME:-}/.cargo}/bin:$PATH
  fi
  wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  if ! have cargo || ! found=$(rustc --version 2>/dev/null | cut -d' ' -f2); then
    fail "Berth needs Rust $wanted or newer. $how: rustup default stable"
  fi
  if ! printf '%s\n' "$wanted" "$found" | sort -V -C; then
    fail "Berth needs Rust $wanted or newer, and this is $found. $how: rustup update stable && rustup default stable"
  fi
  need cc gcc libc6-dev
}

need_chrome() {
  local name
  [[ -z ${BERTH_CHROME:-}${BROWSER_URL:-} ]] || return 0
  for name in chromium chromium-browser google-chrome google-chrome-stable chrome /opt/google/chrome/chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    if have "$name"; then return 0; fi
  done
  [[ $(uname -s) != Darwin ]] || fail "Berth needs Chrome. Run: brew install --cask google-chrome"
  install_packages chromium chromium-sandbox fonts-liberation
}

target_directory() {
  cargo metadata --format-version 1 --no-deps | sed 's/.*"target_directory":"\([^"]*\)".*/\1/'
}

# Installs the locked npm packages of a directory, unless they are there already.
need_node_modules() {
  need npm nodejs npm
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] && return 0
  say "Installing the npm packages of $1"
  (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error </dev/null >&2)
}

# Puts uv, wheel and the linters for Python on PATH.
need_python_tools() {
  local venv=${CARGO_TARGET_DIR:-$PWD/target}/python
  if [[ ! $venv/installed -nt scripts/requirements.txt ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
    say "Installing the tools for Python"
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement scripts/requirements.txt >&2
    touch "$venv/installed"
  fi
  PATH=$venv/bin:$PATH
}

# need_from_conda FOLDER PACKAGE...: installs what Debian lacks in that folder of the target directory, and puts it first on PATH.
need_from_conda() {
  local prefix=${CARGO_TARGET_DIR:-$PWD/target}/$1
  if [[ ! -e $prefix/installed ]]; then
    have micromamba || fail "Missing: ${*:2}. Install micromamba, with which this script gets that from conda-forge."
    say "Installing ${*:2}"
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${@:2}" >&2
    touch "$prefix/installed"
  fi
  PATH=$prefix/bin:$PATH
}
