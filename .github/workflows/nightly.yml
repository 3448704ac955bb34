name: nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

# Cases run other projects' newest code, so a job that runs them or installs packages only reads.
permissions: {}

# Two runs at once would race for the history branch.
concurrency: nightly

defaults:
  run:
    shell: bash

jobs:
  cpu:
    runs-on: ubuntu-latest
    timeout-minutes: 330
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install .
      - name: Run one shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # News (1) and errors (3) are for the merged report to judge.
        run: jaxbugs run --profile nightly --fresh --shard "$SHARD" --out "parts/cpu-${SHARD%/*}" || [[ $? == [13] ]]
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: part-cpu-${{ matrix.shard }}
          path: parts/*/results.json
          overwrite: true

  gpu:
    if: vars.JAXBUGS_GPU_RUNNER != ''
    runs-on: ${{ vars.JAXBUGS_GPU_RUNNER }}
    timeout-minutes: 330
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install --force-reinstall .
      - name: Run on the GPU
        run: jaxbugs run --profile nightly --fresh --backend gpu --out parts/gpu || [[ $? == [13] ]]
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: part-gpu
          path: parts/*/results.json
          overwrite: true

  report:
    needs: [cpu, gpu]
    # A shard that died must be named in the report, not stop it.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    outputs:
      exit-code: ${{ steps.merge.outputs.exit-code }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install .
      - uses: actions/download-artifact@v8
        with:
          pattern: part-*
          path: parts
          merge-multiple: true
      - name: Fetch the history
        run: .github/scripts/history.sh fetch history
      - name: Merge the parts
        id: merge
        env:
          GPU_RUNNER: ${{ vars.JAXBUGS_GPU_RUNNER }}
        run: |
          code=0
          jaxbugs report parts/*/results.json --history history --out site ${GPU_RUNNER:+--backend gpu} || code=$?
          [[ $code == [013] ]]
          cat site/summary.md >> "$GITHUB_STEP_SUMMARY"
          echo "exit-code=$code" >> "$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@v7
        with:
          name: report
          path: |
            site
            history
          overwrite: true
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  # Each job below needs `!cancelled()`: a skipped gpu job would otherwise skip it too.
  history:
    needs: report
    if: ${{ !cancelled() && needs.report.result == 'success' && github.ref == 'refs/heads/main' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: report
      - name: Keep the history
        run: .github/scripts/history.sh push history

  pages:
    needs: report
    if: ${{ !cancelled() && needs.report.result == 'success' && github.ref == 'refs/heads/main' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: deploy

  issue:
    needs: report
    if: ${{ !cancelled() && needs.report.result == 'success' && github.ref == 'refs/heads/main' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      issues: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: report
      - name: Update the tracking issue
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          EXIT_CODE: ${{ needs.report.outputs.exit-code }}
          RUN_URL: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
        run: .github/scripts/tracking-issue.sh "$EXIT_CODE" site/summary.md "$RUN_URL"

  verdict:
    needs: report
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - name: Fail on news or an incomplete run
        env:
          EXIT_CODE: ${{ needs.report.outputs.exit-code }}
        run: exit "${EXIT_CODE:-3}"
