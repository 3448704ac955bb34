# Apart from `nightly`, which takes these results if they are ready and never waits for a runner.
name: nightly-gpu

on:
  schedule:
    - cron: "17 21 * * *"
  workflow_dispatch:

permissions: {}

# A run that still waits for its runner gives way to the next night's.
concurrency:
  group: nightly-gpu
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  gpu:
    if: vars.JAXBUGS_GPU_RUNNER != ''
    runs-on: ${{ vars.JAXBUGS_GPU_RUNNER }}
    timeout-minutes: 330
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
        with:
          python-version: "3.13"
      - run: python -m pip install --force-reinstall .
      - name: Run on the GPU
        # A job that times out is cancelled, and uploads nothing.
        timeout-minutes: 310
        env:
          LIMIT: 300m
        # At the limit jaxbugs writes what it has, marked partial (130). That, news (1) and
        # errors (3) are for the merged report to judge.
        run: |
          timeout --foreground --preserve-status "$LIMIT" \
            jaxbugs run --profile gpu --fresh --backend gpu --out parts/gpu || [[ $? =~ ^(1|3|130)$ ]]
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() }}
        with:
          name: part-gpu
          path: parts/*/results.json
          overwrite: true
