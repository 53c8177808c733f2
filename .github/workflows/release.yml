name: Release
on:
  push:
    tags: ["v*"]
permissions: {}
jobs:
  packages:
    runs-on: ubuntu-24.04
    # Its sources have the libraries for both kinds of CPU.
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - run: scripts/package x86_64 aarch64
      - name: Check that the tag is this version
        run: test "$(build/archgrid --version)" = "archgrid ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with: {name: packages, path: build/packages}
  release:
    needs: packages
    runs-on: ubuntu-24.04
    permissions: {contents: write}
    steps:
      - uses: actions/download-artifact@v4
        with: {name: packages}
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
