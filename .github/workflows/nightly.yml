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
        shard: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
        with:
          python-version: "3.13"
      # The oldest locks take their jaxlib from conda-forge.
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
        with:
          init-shell: none
      - run: python -m pip install .
      - name: Run one shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # News (1) and errors (3) are for the merged report to judge.
        run: jaxbugs run --profile nightly --fresh --shard "$SHARD" --out "parts/cpu-${SHARD%/*}" || [[ $? == [13] ]]
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() }}
        with:
          name: part-cpu-${{ matrix.shard }}
          path: parts/*/results.json
          overwrite: true

  libraries:
    runs-on: ubuntu-latest
    timeout-minutes: 330
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
        with:
          python-version: "3.12"
      - name: Fetch what earlier nights measured
        env:
          GH_TOKEN: ${{ github.token }}
        run: .github/scripts/history.sh fetch libraries/measured nightly-libraries
      - run: python -m pip install nox uv
      - name: Measure the new releases
        # What is left unmeasured (3) is for the next night.
        run: nox -s libraries -- --budget 14400 | tee -a "$GITHUB_STEP_SUMMARY"
        continue-on-error: true
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: libraries
          path: libraries/measured
          overwrite: true

  downstream:
    runs-on: ubuntu-latest
    timeout-minutes: 330
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
        with:
          python-version: "3.13"
      - run: python -m pip install .
      - name: Run the libraries' own tests
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # A break (1) and a doubt (3) are for the page to show.
        run: jaxbugs downstream --to nightly --budget 14400 --shard "$SHARD" --out downstream || [[ $? == [13] ]]
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() }}
        with:
          name: downstream-${{ matrix.shard }}
          path: downstream
          overwrite: true

  report:
    needs: [cpu, libraries, downstream]
    # A shard that died must be named in the report, not stop it.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      actions: read
      contents: read
    outputs:
      exit-code: ${{ steps.merge.outputs.exit-code }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
        with:
          python-version: "3.13"
      - run: python -m pip install .
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: part-*
          path: parts
          merge-multiple: true
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        if: needs.libraries.result == 'success'
        with:
          name: libraries
          path: libraries/measured
      # Or else a lost shard would leave the checkout's old answers on the page.
      - run: rm -f libraries/downstream/*.json
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: downstream-*
          path: libraries/downstream
          merge-multiple: true
      - name: Take the GPU's results, if they are ready
        if: vars.JAXBUGS_GPU_RUNNER != ''
        env:
          GH_TOKEN: ${{ github.token }}
        # Without them the merge says that the gpu backend is missing.
        continue-on-error: true
        run: |
          since=$(date -u -d '24 hours ago' +%FT%TZ)
          id=$(gh run list --workflow nightly-gpu.yml --commit "$GITHUB_SHA" --status success \
            --created ">=$since" --limit 1 --json databaseId --jq '.[].databaseId')
          if [[ -n $id ]]; then gh run download "$id" --name part-gpu --dir parts; fi
      - name: Fetch the history
        env:
          GH_TOKEN: ${{ github.token }}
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
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: report
          path: |
            site
            history
          overwrite: true

  # Each job below needs `!cancelled()`: a failed shard would otherwise skip it too.
  history:
    needs: report
    if: ${{ !cancelled() && needs.report.result == 'success' && github.ref == 'refs/heads/main' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: true # for the push
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: report
      - name: Keep the history
        run: .github/scripts/history.sh push history

  keep-libraries:
    needs: libraries
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: true # for the push
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: libraries
          path: measured
      - name: Keep the table
        run: .github/scripts/history.sh push measured nightly-libraries

  pages:
    needs: report
    if: ${{ !cancelled() && needs.report.result == 'success' && github.ref == 'refs/heads/main' }}
    runs-on: ubuntu-latest
    timeout-minutes: 25
    permissions:
      contents: write
      pages: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: true # for the push
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: report
      - name: Publish the page
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: .github/scripts/pages.sh site

  issue:
    needs: report
    if: ${{ !cancelled() && needs.report.result == 'success' && github.ref == 'refs/heads/main' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      issues: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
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
