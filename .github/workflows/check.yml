name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12  # the system that is tested; ./check installs the rest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: ./check
      - run: ./check --install
