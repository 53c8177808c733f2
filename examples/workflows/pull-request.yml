on:
  pull_request:
  push: {branches: [main]}
permissions: {contents: read, id-token: write}
jobs:
  gpu:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: OWNER/archgrid@v0.3.0
        with: {server: "https://archgrid.example.org"}
