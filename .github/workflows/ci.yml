name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  DENO_VERSION: 2.9.6

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade test runs the last release from the history.
          fetch-depth: 0
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - run: go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
      - name: Check that the runner has gh and sshd, which the tests of pull requests and of machines run
        run: gh --version && test -x /usr/sbin/sshd
      - if: runner.os == 'macOS'
        run: echo "CHROMIUM=/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" >> "$GITHUB_ENV"
      - run: deno task check
      - run: deno task test
      - run: deno task test:slow

  # Each binary is built and tried on the system that it is for.
  binary:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          - { target: linux-x64, os: ubuntu-24.04 }
          - { target: linux-arm64, os: ubuntu-24.04-arm }
          - { target: macos-x64, os: macos-15-intel }
          - { target: macos-arm64, os: macos-15 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno task compile "$TARGET"
      - name: Check that the tag is the program's version
        run: test "v$("dist/arboretum-$TARGET" --version)" = "$GITHUB_REF_NAME"
      - run: deno run -A tests/smoke/main.ts "$PWD/dist/arboretum-$TARGET"
      - name: Archive it, which keeps it executable
        run: mv "dist/arboretum-$TARGET" arboretum && tar -czf "arboretum-$TARGET.tar.gz" arboretum
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: arboretum-*.tar.gz

  release:
    needs: [test, binary]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: deno task pack
      - run: deno publish
      - name: Attach the binaries and the packed file
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum arboretum* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes arboretum* SHA256SUMS
