name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  dist:
    # The Linux desktop app needs a C library as new as the one that it was built with.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.27.3
          cache: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: make dist VERSION="$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v6
        with:
          name: dist
          path: |
            build/dist
            !build/dist/viewer
          if-no-files-found: error

  macos:
    needs: dist
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.27.3
          cache: false
      - uses: actions/download-artifact@v7
        with:
          name: dist
          path: build/dist
      - run: scripts/dist/macos-app "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v6
        with:
          name: release
          path: build/dist
          if-no-files-found: error

  draft:
    needs: macos
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release
      - run: sha256sum --check --strict SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
