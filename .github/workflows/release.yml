# Builds the binary on each platform. A tag also makes a draft release, which a maintainer checks and publishes.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # The binary is a copy of this Node, so it must be one that still gets security fixes.
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci
      - run: npm run build:binary
      - name: Check the platform and the version
        run: |
          test "$(node -p 'process.platform + "-" + process.arch')" = "$PLATFORM"
          test "$GITHUB_REF_TYPE" != tag || test "v$(release/unmoor --version)" = "$GITHUB_REF_NAME"
      - name: Try it with nothing on the PATH
        run: |
          cp -R examples/aws-eks/modules "$RUNNER_TEMP"
          env PATH= release/unmoor init "$RUNNER_TEMP/modules/cluster" | grep 'cluster_name *= var.name'
          echo '{"version": "1"}' | env PATH= release/unmoor hook check
      - name: Pack it with its licences
        run: tar -czf "unmoor-$(release/unmoor --version)-$PLATFORM.tar.gz" -C release unmoor LICENSE LICENSE.node NOTICES
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: unmoor-*.tar.gz
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: binary
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum unmoor-*.tar.gz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes unmoor-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
