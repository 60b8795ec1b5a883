name: CI

on:
  push:
    branches: [main]
  pull_request:

jobs:
  test:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: apt-get -qq update && apt-get -qq install python3-pip python3-venv
      - run: rustup component add clippy rustfmt rust-docs
      - run: .ci/run
