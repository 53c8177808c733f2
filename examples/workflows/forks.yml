# A maintainer sends one commit of a fork to the GPU hosts with the comment: /archgrid test FULL_COMMIT_ID
# This job has the base repository's token. It must never check out or run the fork's code.
name: Approved fork
on:
  issue_comment: {types: [created]}
permissions: {id-token: write}
jobs:
  gpu:
    # The server checks that the commenter has write access.
    if: github.event.issue.pull_request && startsWith(github.event.comment.body, '/archgrid test')
    runs-on: ubuntu-24.04
    steps:
      - uses: OWNER/archgrid@v0.3.0
        with: {server: "https://archgrid.example.org"}
