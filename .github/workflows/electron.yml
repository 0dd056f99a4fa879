name: Browser tests in Electron

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  electron:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      BRIMFUL_E2E: electron
      BRIMFUL_REQUIRE_BROWSER: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - name: Fetch Electron's binary
        run: npx --no install-electron
      - name: Test under a virtual display
        if: runner.os == 'Linux'
        run: xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24" npm test -- test/browser
      - name: Test
        if: runner.os != 'Linux'
        run: npm test -- test/browser
        shell: bash
