# shellcheck shell=bash
# Builds, checks and runs the programs of a package, which may be for another processor.

PROGRAMS=(berth berth-do berth-egress berth-listener berth-mcp berth-reaper berth-takeover)

# build_programs CPU gnu|musl
build_programs() {
  local cpu=$1 libc=$2 target=$1-unknown-linux-$2
  need_rust
  if [[ ! -d $(rustc --print target-libdir --target "$target") ]]; then
    rustup target add "$target" >&2 || fail "Rust's standard library for $target is missing, and rustup could not add it."
  fi
  if [[ $cpu == "$(uname -m)" ]]; then
    [[ $libc == gnu ]] || need musl-gcc musl-tools
  elif [[ $libc == gnu ]]; then
    need "$cpu-linux-gnu-gcc" "crossbuild-essential-$([[ $cpu == aarch64 ]] && echo arm64 || echo amd64)"
    export "CARGO_TARGET_${cpu^^}_UNKNOWN_LINUX_GNU_LINKER=$cpu-linux-gnu-gcc"
  else
    fail "Static programs for $cpu are built on an $cpu machine. Or build them your own way, and pass --bin."
  fi
  say "Building Berth for $target (the first build takes a few minutes)"
  cargo build --profile dist --locked --package berth --target "$target"
}

# check_programs DIR CPU STATIC
check_programs() {
  local name kind
  local -A machines=([x86_64]='x86[-_]64' [aarch64]='aarch64|arm64')
  for name in "${PROGRAMS[@]}"; do
    kind=$(LC_ALL=C file --brief --dereference "$1/$name")
    [[ $kind =~ ^(ELF|Mach-O) ]] || fail "$1/$name is missing, or is not a program."
    [[ $kind =~ ${machines[$2]} ]] || fail "$1/$name is not for $2. Name its architecture with --arch."
    if $3 && [[ $kind == *interpreter* ]]; then fail "$1/$name is not static."; fi
  done
}

# Prints the version of the C library that the programs in a directory need, or nothing if they are static.
glibc_version() {
  readelf --version-info "${PROGRAMS[@]/#/$1/}" | sed -n 's/.*Name: GLIBC_\([0-9.]*\) .*/\1/p' | sort --version-sort | tail -n 1
}

# run_program CPU PROGRAM ARGUMENT...
run_program() {
  if [[ $1 == "$(uname -m)" ]]; then
    "${@:2}"
  else
    need "qemu-$1" qemu-user
    "qemu-$1" -L "/usr/$1-linux-gnu" "${@:2}"
  fi
}
