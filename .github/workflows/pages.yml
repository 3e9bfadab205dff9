# Publishes the site. In a fork, allow Actions, and set Settings > Pages > Source to GitHub Actions.
name: Site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

env:
  PYODIDE: 0.27.7

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - id: pages
        uses: actions/configure-pages@v5
      - name: Install the workbook
        run: pip install ".[book]"
      - name: Get Pyodide from its makers
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download "$PYODIDE" --repo pyodide/pyodide --pattern "pyodide-$PYODIDE.tar.bz2" --dir "$RUNNER_TEMP"
          tar -xjf "$RUNNER_TEMP/pyodide-$PYODIDE.tar.bz2" -C "$RUNNER_TEMP"
      - name: Build the site
        env:
          ADDRESS: ${{ steps.pages.outputs.base_url }}
        # A fork is public, so its course/ holds only release/.
        run: |
          options=(--pyodide "$RUNNER_TEMP/pyodide" --url "$ADDRESS")
          if [ -d course/release ]; then options+=(--course course); fi
          workbook site "$RUNNER_TEMP/site" "${options[@]}"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: ${{ runner.temp }}/site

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
        uses: actions/deploy-pages@v4
