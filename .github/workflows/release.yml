name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/micromamba
          init-shell: none
      # The files are made of Debian 12's libraries. The tests start containers beside this one, which share its
      # network and /tmp.
      - name: Build and test
        run: |
          docker run --rm --privileged --network host --workdir "$PWD" --volume "$PWD:$PWD" --volume /tmp:/tmp \
            --volume /var/run/docker.sock:/var/run/docker.sock \
            --volume "$RUNNER_TEMP/micromamba:/usr/local/bin/micromamba:ro" \
            --env GITHUB_REF_NAME debian:bookworm packaging/release.sh
      - name: Make a draft of the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md build/release/*
