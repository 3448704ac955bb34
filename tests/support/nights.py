"""Rehearses nights with the workflow's own steps, a local remote and a stand-in for `gh`."""

import shutil
import sys

import yaml

from support.paths import REPOSITORY
from support.project import commit_all, git
from support.workflow_steps import run_step

JOBS = yaml.safe_load((REPOSITORY / ".github/workflows/nightly.yml").read_text())["jobs"]
# Keeps one issue in files, and "builds" the site by unpacking the branch, unless STALE is set.
GH = """
cd "$HUB"
case "$1 $2" in
  "issue list") cat state ;;
  "issue view") cat body ;;
  "api --method") [ -n "$STALE" ] || git -C remote.git archive nightly-pages | tar -x -C site ;;
  api*) echo "file://$HUB/site/" ;;
  *) echo "$1 $2" >> calls
     case "$*" in *--body-file*) cat > body ;; esac
     case "$1 $2" in
       "issue create"|"issue reopen") echo "1 OPEN" > state ;;
       "issue close") echo "1 CLOSED" > state ;;
     esac ;;
esac
"""


class Nights:
    def __init__(self, project):
        self.project = project
        self.hub = project.folder.with_name("hub")
        (self.hub / "site").mkdir(parents=True)
        for name in ("state", "calls", "output"):
            (self.hub / name).touch()
        shutil.copytree(REPOSITORY / ".github", project.folder / ".github")
        project.program("gh", GH)
        project.program("jaxbugs", f'exec "{sys.executable}" -m harness "$@"')
        commit_all(project.folder)
        git(self.hub, "init", "--bare", "remote.git")
        git(project.folder, "remote", "add", "origin", self.hub / "remote.git")

    def step(self, job, name, code=0, **variables):
        variables |= {"HUB": str(self.hub), "GITHUB_OUTPUT": str(self.hub / "output")}
        variables |= {"GITHUB_STEP_SUMMARY": str(self.hub / "summary")}
        run_step(JOBS[job]["steps"], name, self.project.folder, self.project.env | variables, code)

    def run(self, shards, lost=None):
        """The exit code of the night."""
        for left_over in ("parts", "site", "history"):
            shutil.rmtree(self.project.folder / left_over, ignore_errors=True)
        (self.hub / "calls").write_text("")
        for shard in {*range(1, shards + 1)} - {lost}:
            self.step("cpu", "Run one shard", SHARD=f"{shard}/{shards}")
        self.step("report", "Fetch the history")
        self.step("report", "Merge the parts", GPU_RUNNER="")
        code = (self.hub / "output").read_text().split("exit-code=")[-1].strip()
        self.step("history", "Keep the history")
        self.step("pages", "Publish the page", PAGES_PATIENCE_SECONDS="0")
        self.step("issue", "Update the tracking issue", EXIT_CODE=code, RUN_URL="the-run")
        self.step("verdict", "Fail on news or an incomplete run", int(code), EXIT_CODE=code)
        return int(code)

    def issue_calls(self):
        return (self.hub / "calls").read_text().splitlines()

    def published(self, name):
        return (self.hub / "site" / name).read_text()
