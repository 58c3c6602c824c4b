name: Test and ship

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read
  packages: write

env:
  IMAGE: "template-name"

jobs:
  ship:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install uv
      # insert: build-steps
      - name: Test the image
        env:
          ENV_URL: http://127.0.0.1:8000
        run: |
          docker run --detach --publish 127.0.0.1:8000:8000 "$IMAGE"
          # insert: test-command
      - name: Push the image
        if: github.event_name == 'push' && vars.REGISTRY != ''
        env:
          REGISTRY: ${{ vars.REGISTRY }}
          REGISTRY_USER: ${{ secrets.REGISTRY_USER || github.actor }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
        run: |
          printf %s "$REGISTRY_PASSWORD" | docker login "${REGISTRY%%/*}" --username "$REGISTRY_USER" --password-stdin
          for tag in latest "$GITHUB_SHA"; do
            docker tag "$IMAGE" "${REGISTRY,,}/$IMAGE:$tag"
            docker push "${REGISTRY,,}/$IMAGE:$tag"
          done
