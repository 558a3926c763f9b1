# Builds every artifact and tests it. The files of a release are in the uploads named release-*.
name: Artifacts

on:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { arch: amd64, runner: ubuntu-24.04 }
          - { arch: arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    # The oldest system that is supported, since the programs need the C library that they were built with.
    container:
      image: rust:1.95-bookworm
      options: --privileged --init --shm-size 2g
    steps:
      - uses: actions/checkout@v4
      # The checkout belongs to the runner's account, and the packages take their date from git.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: for format in deb rpm arch npm pypi; do scripts/package --format "$format"; done
      - run: scripts/package --static
      - run: tests/packages/run --from target/package
      - name: Run the static programs
        run: tar -xzf target/package/*.tar.gz --strip-components 1 -C "$RUNNER_TEMP" && "$RUNNER_TEMP/bin/berth" self-test
      - uses: actions/upload-artifact@v4
        with:
          name: release-linux-${{ matrix.arch }}
          path: target/package
          if-no-files-found: error

  installed:
    needs: linux
    strategy:
      fail-fast: false
      matrix:
        arch: [amd64, arm64]
        place: [bookworm, trixie, image]
        include:
          - { arch: amd64, place: ubuntu }
    runs-on: ${{ matrix.arch == 'arm64' && 'ubuntu-24.04-arm' || 'ubuntu-24.04' }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: release-linux-${{ matrix.arch }}
          path: packages
      - run: dpkg-deb --extract packages/berth_*.deb programs
      - name: On Ubuntu, with the runner's Google Chrome
        if: matrix.place == 'ubuntu'
        run: sudo apt-get update && sudo apt-get install -y ./packages/berth_*.deb && sudo berth doctor
      # Ubuntu's kernel withholds the user namespaces that Chromium's sandbox is made of. Debian's does not.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: On Debian
        if: matrix.place == 'bookworm' || matrix.place == 'trixie'
        run: sudo env "PATH=$PATH" tests/system/run --bin programs/usr/bin --suite ${{ matrix.place }}
      - name: In the image
        if: matrix.place == 'image'
        run: |
          scripts/package --format image --bin programs/usr/bin --out image
          sudo env "PATH=$PATH" tests/packages/run image --from image
      - uses: actions/upload-artifact@v4
        if: matrix.place == 'image'
        with:
          name: image-${{ matrix.arch }}
          path: image
          if-no-files-found: error

  mac-programs:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { arch: amd64, runner: macos-15-intel }
          - { arch: arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: cargo install --profile dist --locked --path crates/berth --root programs
      - uses: actions/upload-artifact@v4
        with:
          name: programs-mac-${{ matrix.arch }}
          path: programs/bin
          if-no-files-found: error

  mac-packages:
    needs: mac-programs
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: programs-mac-*
      - run: |
          for arch in amd64 arm64; do
            for format in npm pypi; do scripts/package --format "$format" --arch "$arch" --bin "programs-mac-$arch"; done
          done
      - uses: actions/upload-artifact@v4
        with:
          name: release-mac
          path: target/package
          if-no-files-found: error

  mac-installed:
    needs: mac-packages
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: release-mac
          path: packages
      - run: tests/packages/run npm pypi --from packages
      - name: Install the formula from this commit's source
        if: matrix.runner == 'macos-15'
        run: |
          packaging/describe packages
          brew tap-new --no-git local/berth
          sed "s,https://github.com/.*/download/[^/]*,file://$PWD/packages," packages/berth.rb >"$(brew --repository local/berth)/Formula/berth.rb"
          brew install local/berth/berth
          brew test berth
