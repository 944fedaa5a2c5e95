name: "UI Review of a: $b"

on:
  push:
    branches: ["\\!c\\+\\+,#1"]
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read
  pull-requests: write
  statuses: write

# A newer run of a pull request cancels the older. Each commit of the default branch gets its baseline.
concurrency:
  group: onionskin-a-b-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  onionskin-a-b:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version-file: ".nvmrc"
      - run: corepack enable
      - run: pnpm install --frozen-lockfile
      # This names a repository that holds a clone of Onionskin.
      - uses: onionskin/onionskin@main
        with:
          working-directory: "apps/it's #1: ${{ '$' }}{{ a }} $b"
          artifacts-dir: "on"
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
