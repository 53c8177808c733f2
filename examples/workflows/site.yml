# Publishes the server's public projects on GitHub Pages. In the repository's settings, set Pages to "GitHub Actions".
name: Compatibility site
on:
  schedule: [{cron: "47 5 * * *"}]
  workflow_dispatch:
permissions: {pages: write, id-token: write}
jobs:
  publish:
    runs-on: ubuntu-24.04
    environment: github-pages
    steps:
      - uses: OWNER/archgrid@v0.3.0
        with: {install-only: true}
      - run: archgrid export site --server https://archgrid.example.org
      - uses: actions/upload-pages-artifact@v3
        with: {path: site}
      - uses: actions/deploy-pages@v4
