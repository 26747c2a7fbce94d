name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          # The oldest that Jefe supports.
          node-version: 20
          cache: npm
      # `npm test` only warns if it cannot install these, and then skips the tests that need them.
      - run: sudo apt-get update && sudo apt-get install -y bubblewrap socat git-crypt python3-pytest
      # Jefe's sandbox and Codex's need the user namespaces that Ubuntu restricts.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      # Here a smoke test that cannot open the window fails, where it would otherwise be skipped.
      JEFE_REQUIRE_DESKTOP: '1'
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npx install-electron
      - run: npm run build
      - name: Open the app on a virtual display
        if: runner.os == 'Linux'
        run: |
          # Ubuntu restricts the user namespaces that Chromium's sandbox needs.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          xvfb-run --auto-servernum npx playwright test desktop.spec.ts
      - name: Open the app
        if: runner.os != 'Linux'
        run: npx playwright test desktop.spec.ts
      - name: Build the installers
        run: npm run installers -- "--config.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v4
        with:
          name: jefe-${{ runner.os }}
          if-no-files-found: error
          path: |
            release/*.AppImage
            release/*.deb
            release/*.dmg
            release/*.exe
