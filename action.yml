name: jaxbugs gate
description: Fails if a change brings back, or adds, a known bug of JAX or its libraries.

inputs:
  path:
    description: The folder of the package's pyproject.toml.
    default: "."
  base:
    description: >-
      The commit to compare with. By default the commit that a pull request is merged into; for
      other events, the release.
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
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # Outside GitHub's own images this Python finds its library only so. setup-python would
        # set it for the caller's later steps too.
        export LD_LIBRARY_PATH=${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        "$PYTHON" -m venv "$RUNNER_TEMP/jaxbugs"
        "$RUNNER_TEMP/jaxbugs/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        echo "libraries=$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"
        echo "week=$(date -u +%G-%V)" >> "$GITHUB_OUTPUT"
    - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      id: environments
      with:
        path: ${{ runner.temp }}/jaxbugs-cache
        key: jaxbugs-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ strategy.job-index }}-${{ steps.install.outputs.week }}
        restore-keys: |
          jaxbugs-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ strategy.job-index }}-
          jaxbugs-${{ runner.os }}-${{ runner.arch }}-
    # The results are small, and remember what broke. So every run saves them.
    - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      id: results
      with:
        path: ${{ runner.temp }}/jaxbugs-cache/results
        key: jaxbugs-results-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: |
          jaxbugs-results-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.run_id }}-
          jaxbugs-results-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ strategy.job-index }}-
    - name: Fetch the base
      id: base
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha }}
        EVENT_HEAD: ${{ github.event.pull_request.head.sha }}
        PROJECT: ${{ inputs.path }}
      # If a fetch fails, the gate names the remedy.
      run: |
        cd -- "$PROJECT"
        if [[ -n $BASE && $BASE == "$EVENT_BASE" ]]; then
          # The event's base can be older than the commit that GitHub merged the change into.
          # Unlike HEAD^1, the commit's text names its parents in a shallow clone too.
          read -r first second <<< "$(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p' | tr '\n' ' ')"
          if [[ $second == "$EVENT_HEAD" ]]; then BASE=$first; fi
        fi
        if [[ -n $BASE ]] && ! git cat-file -e "$BASE^{commit}" 2>/dev/null; then
          # A depth would cut whatever history the checkout has.
          depth=
          if [[ $(git rev-parse --is-shallow-repository) == true && $(git rev-list --count HEAD) == 1 ]]; then
            depth=1
          fi
          if git fetch --quiet ${depth:+"--depth=$depth"} -- origin "${BASE#origin/}"; then
            BASE=$(git rev-parse FETCH_HEAD)
          fi
        fi
        echo "base=$BASE" >> "$GITHUB_OUTPUT"
    - name: Run the gate
      id: gate
      shell: bash
      env:
        BASE: ${{ steps.base.outputs.base }}
        CASES: ${{ inputs.cases }}
        JAX: ${{ inputs.jax }}
        PACKAGES: ${{ inputs.packages }}
        PROJECT: ${{ inputs.path }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        JAXBUGS_CACHE: ${{ runner.temp }}/jaxbugs-cache
        # An environment is kept only as long as its Python, so those that uv downloads are cached too.
        UV_PYTHON_INSTALL_DIR: ${{ runner.temp }}/jaxbugs-cache/pythons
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
      if: ${{ !cancelled() && steps.gate.outputs.verdict != '' }}
      with:
        path: ${{ runner.temp }}/jaxbugs-cache/results
        key: ${{ steps.results.outputs.cache-primary-key }}
    # Every pull request can read the default branch's cache, and none can read another's. So that
    # branch saves one a week, and any other only if it found none.
    - uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      if: >-
        ${{ !cancelled() && steps.gate.outputs.verdict != '' && steps.environments.outputs.cache-hit != 'true'
        && (github.ref_name == github.event.repository.default_branch || steps.environments.outputs.cache-matched-key == '') }}
      with:
        path: ${{ runner.temp }}/jaxbugs-cache
        key: ${{ steps.environments.outputs.cache-primary-key }}
