# Publishes the playground. In the repository's settings, set the source of Pages to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      # xtask then takes Rust, wasm-pack and wasm-opt from conda-forge, as on the machines that test the site.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: rustup update stable --no-self-update
      - uses: actions/cache@v5
        with:
          path: ~/.cache/bailout
          key: tools-${{ hashFiles('Cargo.lock', 'crate/xtask/src/tools.rs') }}
          restore-keys: tools-
      - run: cargo xtask build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
