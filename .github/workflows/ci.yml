name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: Debian 12, ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: x86, runner: ubuntu-24.04}
          - {name: arm, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    # Debian's own sources also hold the other architecture's libraries, for the cross tests.
    container:
      image: debian:12
      options: --init
    timeout-minutes: 90
    steps:
      - name: Install what the checkout and micromamba need
        run: |
          apt-get update
          apt-get install -y --no-install-recommends git ca-certificates bzip2
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: datasets/fetched
          key: datasets-${{ hashFiles('datasets/manifest.tsv', 'datasets/fetch.sh') }}
      - run: bash .ci/run
      - name: Benchmark
        run: build/hdlab bench -o bench-${{ matrix.name }}.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: records-${{ matrix.name }}
          path: |
            bench-*.json
            build/check.xml

  macos:
    name: macOS, arm
    runs-on: macos-14
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install the packages
        run: |
          scripts/setup.sh --formulae build reproduce bench test | xargs brew install python
          "$(brew --prefix)/bin/python3" -m venv "$RUNNER_TEMP/python"
          "$RUNNER_TEMP/python/bin/pip" install rdkit scikit-learn
          echo "HDLAB_PYTHON=$RUNNER_TEMP/python/bin/python" >>"$GITHUB_ENV"
      - run: make test
      - run: make check CHECK_FLAGS='--junit build/check.xml'
      - name: Benchmark
        run: build/hdlab bench -o bench-macos.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: records-macos
          path: |
            bench-*.json
            build/check.xml
