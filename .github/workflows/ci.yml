# Tests every change. A tag such as v0.1.0 also drafts a release and publishes the playground. See docs/install.md.
name: CI

on:
  push:
    branches: [main]
    tags: ["v[0-9]*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

env:
  # The rust-version of Cargo.toml.
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update --profile minimal --component clippy,rustfmt
      # A release is built with fresh tools.
      - if: github.ref_type != 'tag'
        uses: actions/cache@v5
        with:
          path: ~/.cache/ravel
          key: tools-${{ hashFiles('.ci/tools.sh', 'Cargo.toml') }}
      - run: .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: release-npm
          path: target/archives/*.tgz
          if-no-files-found: error
      - if: github.ref_type == 'tag'
        uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  install:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          # Cargo cannot fetch from a shallow clone.
          fetch-depth: 0
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update --profile minimal
      - run: ./dev install-tests

  binaries:
    if: github.ref_type == 'tag'
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      # The binary embeds text files, which must keep their line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: The tag names the version
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update --profile minimal
      - run: ./dev archive
      - uses: actions/upload-artifact@v7
        with:
          name: release-${{ matrix.runner }}
          path: target/archives/*.tar.gz
          if-no-files-found: error

  # These two jobs can write, so they run none of the repository's code.
  release:
    needs: [test, install, binaries]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: release-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum ravel-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ravel-* SHA256SUMS

  playground:
    needs: [test, install, binaries]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
