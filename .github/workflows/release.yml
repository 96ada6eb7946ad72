# While changesets are pending, this keeps a pull request open that applies them. Otherwise it publishes every version
# that is not published yet. npm trusts this file by its name.
name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

env:
  REGISTRY: ghcr.io

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  version:
    needs: check
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
    outputs:
      pending: ${{ steps.changesets.outputs.hasChangesets }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - id: changesets
        uses: changesets/action@v1
        with:
          version: npm run release:version
        env:
          GITHUB_TOKEN: ${{ github.token }}

  pack:
    needs: version
    if: needs.version.outputs.pending == 'false'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: npm run release:pack -- "$GITHUB_REPOSITORY" "$REGISTRY" tarballs
      - uses: actions/upload-artifact@v6
        with:
          name: tarballs
          path: tarballs

  # Only this job may publish, and it installs no dependency. The runner has buildah and Helm.
  publish:
    needs: pack
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: read
      id-token: write
      packages: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Trusted publishing needs Node 22.14 and npm 11.5.1, and Node 22 comes with npm 10.
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/download-artifact@v7
        with:
          name: tarballs
          path: tarballs
      - name: Log in to the registry
        env:
          TOKEN: ${{ github.token }}
        run: |
          buildah login --username "$GITHUB_ACTOR" --password-stdin "$REGISTRY" <<<"$TOKEN"
          helm registry login --username "$GITHUB_ACTOR" --password-stdin "$REGISTRY" <<<"$TOKEN"
      - run: node scripts/publish-release.js tarballs
        env:
          # Without this, npm leaves provenance out where it can't make it, and says nothing.
          NPM_CONFIG_PROVENANCE: "true"

  # Gives each new version a tag, and a GitHub release with its part of the changelog.
  tag:
    needs: publish
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: changesets/action@v1
        with:
          publish: npm run release:tag
        env:
          GITHUB_TOKEN: ${{ github.token }}
