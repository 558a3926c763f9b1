name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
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

  # The code that macOS runs, with all of the end-to-end tests.
  portable:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: rust:1.95-trixie
      options: --privileged --init --shm-size 2g
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test --features berth/portable

  mac:
    if: github.event_name != 'schedule'
    runs-on: macos-15
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95 && rustup component add clippy
      - run: cargo clippy --workspace --lib --bins --tests --locked -- --deny warnings
      - run: scripts/test-mac

  artifacts:
    if: github.event_name != 'schedule'
    uses: ./.github/workflows/artifacts.yml
