name: jaxbugs gate
description: Fails if a change brings back, or adds, a known bug of JAX or its libraries.

inputs:
  path:
    description: The folder of the package's pyproject.toml.
    default: "."
  base:
    description: >-
      The commit to compare with. By default a pull request's base; for other events, the release.
    default: ${{ github.event.pull_request.base.sha }}
  jax:
    description: The JAX release to run on. By default the newest that the change accepts.
    default: ""
  cases:
    description: >-
      The cases to run, one a line: ids, globs or files. By default all that use the package, of
      those that jaxbugs ships and those in the repository's cases/ folder.
    default: ""
  packages:
    description: More to install on both sides, one a line, each a requirement, path, wheel or git URL.
    default: ""

outputs:
  verdict:
    description: no regression, regressed or inconclusive.
    value: ${{ steps.gate.outputs.verdict }}

runs:
  using: composite
  steps:
    - uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      id: python
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install jaxbugs
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/jaxbugs"
        "$RUNNER_TEMP/jaxbugs/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      id: cache
      with:
        path: ${{ runner.temp }}/jaxbugs-cache
        key: jaxbugs-${{ runner.os }}-${{ runner.arch }}-${{ github.run_id }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.run_attempt }}
        # This job's last attempt comes first, since its cache remembers what broke.
        restore-keys: |
          jaxbugs-${{ runner.os }}-${{ runner.arch }}-${{ github.run_id }}-${{ github.job }}-${{ strategy.job-index }}-
          jaxbugs-${{ runner.os }}-${{ runner.arch }}-
    - name: Fetch the base
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        PROJECT: ${{ inputs.path }}
      # actions/checkout brings one commit. If this fails too, the gate names the remedy.
      run: |
        if [[ -n $BASE ]] && ! git -C "$PROJECT" cat-file -e "$BASE^{commit}" 2>/dev/null; then
          git -C "$PROJECT" fetch --quiet --depth=1 -- origin "${BASE#origin/}" || true
          if commit=$(git -C "$PROJECT" rev-parse --quiet --verify FETCH_HEAD); then BASE=$commit; fi
        fi
        echo "base=$BASE" >> "$GITHUB_OUTPUT"
      id: base
    - name: Run the gate
      id: gate
      shell: bash
      env:
        BASE: ${{ steps.base.outputs.base }}
        CASES: ${{ inputs.cases }}
        JAX: ${{ inputs.jax }}
        PACKAGES: ${{ inputs.packages }}
        PROJECT: ${{ inputs.path }}
        JAXBUGS_CACHE: ${{ runner.temp }}/jaxbugs-cache
        # GitHub keeps 10 GB of caches for a repository.
        JAXBUGS_DISK_GB: "4"
      run: |
        words=()
        while read -r line; do
          if [[ -n $line ]]; then words+=("--with=$line"); fi
        done <<< "${PACKAGES//$'\r'/}"
        while read -r line; do
          # As a path, a name that starts with a dash cannot pass for an option.
          if [[ $line == -* ]]; then line=./$line; fi
          if [[ -n $line ]]; then words+=("$line"); fi
        done <<< "${CASES//$'\r'/}"
        code=0
        "$RUNNER_TEMP/jaxbugs/bin/jaxbugs" check --gate --bundled --markdown --fix "$(realpath "$PROJECT")" \
          --base "$BASE" --jax "$JAX" "${words[@]}" | tee -a "$GITHUB_STEP_SUMMARY" || code=$?
        case $code in 0) verdict="no regression" ;; 1) verdict=regressed ;; *) verdict=inconclusive ;; esac
        echo "verdict=$verdict" >> "$GITHUB_OUTPUT"
        exit "$code"
    # actions/cache alone would save nothing after a failed gate, which is when the next run is due.
    - uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      if: ${{ !cancelled() }}
      with:
        path: ${{ runner.temp }}/jaxbugs-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}
