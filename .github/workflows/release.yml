# Publishes what the tag's commit builds. docs/releasing.md says what must be set up first.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the workspace's version
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml

  checks:
    needs: version
    uses: ./.github/workflows/ci.yml

  # Each place has a job of its own, so that one which fails can be run again alone.
  github:
    needs: checks
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    environment: release
    permissions: { contents: write, id-token: write, attestations: write }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { pattern: release-*, path: release, merge-multiple: true }
      - run: packaging/describe release
      - uses: actions/attest-build-provenance@v3
        with:
          subject-checksums: release/SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md release/*
        env:
          GH_TOKEN: ${{ github.token }}

  npm:
    needs: checks
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    environment: release
    permissions: { id-token: write }
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: release-*, path: release, merge-multiple: true }
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      # The launcher goes last, so that nobody gets it without its programs.
      - run: |
          version=${GITHUB_REF_NAME#v}
          for name in berth-mcp-{darwin,linux}-{arm64,x64} berth-mcp; do
            [ -n "$(npm view "$name@$version" version || true)" ] || npm publish --provenance --access public "./release/$name-$version.tgz"
          done

  pypi:
    needs: checks
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    environment: release
    permissions: { id-token: write }
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: release-*, path: release, merge-multiple: true }
      - run: mkdir dist && mv release/*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          skip-existing: true

  image:
    needs: checks
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    environment: release
    permissions: { packages: write, id-token: write, attestations: write }
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: image-*, merge-multiple: true }
      - id: push
        env:
          TOKEN: ${{ github.token }}
        run: |
          name=ghcr.io/${GITHUB_REPOSITORY,,}
          docker login --username "$GITHUB_ACTOR" --password-stdin ghcr.io <<<"$TOKEN"
          buildah manifest create all
          for archive in berth-*-image-*.tar; do buildah manifest add all "docker-archive:$archive"; done
          for tag in "${GITHUB_REF_NAME#v}" latest; do
            buildah manifest push --all --format v2s2 --digestfile digest all "docker://$name:$tag"
          done
          printf 'name=%s\ndigest=%s\n' "$name" "$(cat digest)" >>"$GITHUB_OUTPUT"
      - uses: actions/attest-build-provenance@v3
        with:
          subject-name: ${{ steps.push.outputs.name }}
          subject-digest: ${{ steps.push.outputs.digest }}
          push-to-registry: true

  homebrew:
    needs: github
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    environment: release
    steps:
      - uses: actions/checkout@v4
        with:
          repository: ${{ github.repository_owner }}/homebrew-berth
          token: ${{ secrets.TAP_TOKEN }}
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --pattern berth.rb --dir Formula --clobber
          git add Formula
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" commit --message "Berth $GITHUB_REF_NAME"
          git push

  # The registry looks the server's name up in both packages.
  mcp-registry:
    needs: [github, npm, pypi]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    environment: release
    permissions: { contents: read, id-token: write }
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --pattern server.json
          gh release download v1.8.1 --repo modelcontextprotocol/registry --pattern mcp-publisher_linux_amd64.tar.gz --output - | tar -xz mcp-publisher
          ./mcp-publisher login github-oidc
          ./mcp-publisher publish server.json
