#!/usr/bin/env bash
# Keeps a history folder on a branch of its own: history.sh fetch|push FOLDER [BRANCH]
set -euo pipefail

action=${1:?give fetch or push}
folder=${2:?give the history folder}
branch=refs/heads/${3:-nightly-history}

# A job that installs packages keeps no token in its checkout, and gives GH_TOKEN to this step alone.
git() { command git -c 'credential.helper=!gh auth git-credential' "$@"; }

# A remote that cannot be reached stops the script here, rather than passing for a first run.
listing=$(git ls-remote origin "$branch")
tip=
if [[ -n $listing ]]; then
  git fetch --quiet origin "$branch"
  tip=$(git rev-parse FETCH_HEAD)
fi

case $action in
  fetch)
    mkdir -p "$folder"
    if [[ -n $tip ]]; then
      git archive "$tip" | tar -x -C "$folder"
    fi
    ;;
  push)
    # An index of its own leaves the checkout as it is.
    scratch=$(mktemp -d)
    trap 'rm -r "$scratch"' EXIT
    export GIT_INDEX_FILE=$scratch/index
    git read-tree "${tip:---empty}"
    git --work-tree="$folder" add --force --ignore-removal .
    tree=$(git write-tree)
    if [[ -z $tip || $tree != "$(git rev-parse "$tip^{tree}")" ]]; then
      commit=$(
        git -c user.name=jaxbugs -c user.email=nightly@jaxbugs.invalid \
          commit-tree "$tree" ${tip:+-p "$tip"} -m "Record a nightly run"
      )
      git push --quiet origin "$commit:$branch"
    fi
    ;;
  *)
    echo "history.sh: unknown action '$action'; give fetch or push." >&2
    exit 2
    ;;
esac
