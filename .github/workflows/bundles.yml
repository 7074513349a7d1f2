name: Tests and bundles

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: bundles-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install the system's libraries
        if: runner.os == 'Linux'
        run: sudo "$(command -v python)" installer/bootstrap.py libraries
      - name: Run every check and test
        run: python installer/bootstrap.py test tests

  bundle:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install the system's libraries
        if: runner.os == 'Linux'
        run: sudo "$(command -v python)" installer/bootstrap.py libraries
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco upgrade nsis --yes --no-progress

      # A bundle needs a C library as new as its builder's, and the runner's is too new for many.
      - name: Build on Debian 12
        if: runner.os == 'Linux'
        run: >-
          docker run --rm --volume "$PWD:/checkout" --workdir /checkout
          python:3.11-slim-bookworm python installer/bootstrap.py bundle
      - name: Build
        if: runner.os != 'Linux'
        run: python installer/bootstrap.py bundle

      - name: Self-test, read-only, as an ordinary user, with no Python and no network
        if: runner.os == 'Linux'
        run: sudo xvfb-run -a "$(command -v python)" installer/check.py dist/*
      - name: Install and self-test
        if: runner.os != 'Linux'
        run: python -X utf8 installer/check.py dist/*

      - uses: actions/upload-artifact@v5
        with:
          name: ensemble-workbench-${{ runner.os }}
          path: dist/*
          compression-level: 0
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, bundle]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Check that the tag is the program's version
        run: ls dist/ensemble-workbench-"${TAG#v}"-windows-*
      - name: Attach the installers
        run: |
          if gh release view "$TAG" >/dev/null 2>&1; then
            gh release upload "$TAG" dist/* --clobber
          else
            gh release create "$TAG" dist/* --verify-tag --title "Ensemble Workbench ${TAG#v}" \
              --notes "Windows: the .exe file. macOS: the .dmg file. Linux: the .tar.xz file."
          fi
