name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    container:
      image: debian:12  # the oldest system that the downloads run on
      options: --privileged  # to try them on bare systems
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: scripts/release
      - run: apt-get install -y gh ca-certificates && gh release create "$TAG" dist/* --repo "$GITHUB_REPOSITORY" --draft --notes ""
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.ref_name }}
