name: Bundles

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

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # An old Linux, because a bundle needs a C library as new as its builder's.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install the system's libraries
        if: runner.os == 'Linux'
        run: sudo "$(command -v python)" installer/bootstrap.py libraries
      - name: Install Inno Setup
        if: runner.os == 'Windows'
        run: choco upgrade innosetup --yes --no-progress

      - name: Build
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
