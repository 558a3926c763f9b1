name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  schedule:
    - cron: "17 3 * * *"

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      # Debian, since Ubuntu's Chromium is a snap. The tests make namespaces and FUSE mounts, and leave orphans to reap.
      image: rust:1.95-trixie
      options: --privileged --init --shm-size 2g
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            /usr/local/cargo/registry
            target
          key: check-rust1.95-${{ hashFiles('Cargo.lock', 'Cargo.toml') }}
          restore-keys: check-rust1.95-
      - run: .ci/run

  # The checks above always use the same seeds. This job tries new ones each night.
  seeds:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: rust:1.95-trixie
      options: --privileged --init --shm-size 2g
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: |
            /usr/local/cargo/registry
            target
          key: check-rust1.95-${{ hashFiles('Cargo.lock', 'Cargo.toml') }}
          restore-keys: check-rust1.95-
      - run: .ci/run --seed "$GITHUB_RUN_ID"

  package:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        include:
          - { arch: amd64, runner: ubuntu-24.04 }
          - { arch: arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    container: rust:1.95-trixie
    steps:
      - uses: actions/checkout@v4
      # The checkout belongs to the runner's account, and the package takes its date from git.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v4
        with:
          path: |
            /usr/local/cargo/registry
            target
          key: package-${{ matrix.arch }}-rust1.95-${{ hashFiles('Cargo.lock', 'Cargo.toml') }}
          restore-keys: package-${{ matrix.arch }}-rust1.95-
      # The cache may hold the packages of another version.
      - run: rm -rf target/package
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: deb-${{ matrix.arch }}
          path: target/package/*.deb
          if-no-files-found: error
      - run: scripts/package --static
      - uses: actions/upload-artifact@v4
        with:
          name: static-${{ matrix.arch }}
          path: target/package/*.tar.gz
          if-no-files-found: error

  system:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - { arch: amd64, runner: ubuntu-24.04 }
          - { arch: arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: deb-${{ matrix.arch }}
      - run: dpkg-deb --extract berth_*.deb "$RUNNER_TEMP/berth"
      # Ubuntu's kernel withholds the user namespaces that Chromium's sandbox is made of. Debian's does not.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: sudo env "PATH=$PATH" tests/system/run --bin "$RUNNER_TEMP/berth/usr/bin"
