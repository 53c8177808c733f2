name: CI
on:
  pull_request:
  push: {branches: [main]}
permissions: {contents: read}
concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true
jobs:
  check:
    name: ${{ matrix.name }}
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: lint, command: scripts/lint}
          - {name: tests, command: scripts/test}
          - {name: asan, command: scripts/test asan}
          - {name: tsan, command: scripts/test tsan}
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - name: Keep the objects, and the files that clang-tidy has found clean
        uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ccache
            ~/.cache/archgrid/clang-tidy
          key: ${{ matrix.name }}-${{ github.sha }}
          restore-keys: ${{ matrix.name }}-
      - name: Let the tests nest bubblewrap
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: ${{ matrix.command }}
      - if: matrix.name == 'tests'
        uses: ./
        with: {binary: build/archgrid, file: "builtin:smoke", arch: sm_120}
