"""The GitHub workflows' permissions, and the scripts that they call."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

from harness.reports.run.markdown import render_markdown

from support.made_up_runs import result, run_of
from support.paths import REPOSITORY

GITHUB = REPOSITORY / ".github"
WORKFLOWS = sorted(GITHUB.glob("workflows/*.yml"))
# Answers the two queries from files, and logs every other call with its input.
GH_STAND_IN = """#!/bin/sh
case "$2" in
  list|view) cat "$2.txt" ;;
  *) echo "$1 $2" >> calls.txt; case "$*" in *--body-file*) cat > body.txt ;; esac ;;
esac
"""


def run(*command: str | Path, cwd: Path, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True, check=True
    )
    return done.stdout


@pytest.mark.needs("actionlint")
def test_actionlint_accepts_the_workflows() -> None:
    assert run("actionlint", *WORKFLOWS, cwd=GITHUB.parent) == ""


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.name)
def test_a_job_that_may_write_runs_only_our_scripts(path: Path) -> None:
    workflow = yaml.safe_load(path.read_text())
    assert workflow["permissions"] == {}
    for job in workflow["jobs"].values():
        commands = [step["run"] for step in job["steps"] if "run" in step]
        assert not any("${{" in command for command in commands), "pass values through env"
        if "write" in job.get("permissions", {}).values():
            assert all(command.startswith(".github/scripts/") for command in commands)


def test_the_history_branch_grows_from_nothing_and_leaves_the_checkout_alone(
    tmp_path: Path,
) -> None:
    script = GITHUB / "scripts" / "history.sh"
    run("git", "init", "--bare", "remote.git", cwd=tmp_path)
    for night in ("1", "2"):
        run("git", "clone", "remote.git", night, cwd=tmp_path)
        checkout = tmp_path / night
        run(script, "fetch", "history", cwd=checkout)
        (checkout / "history" / f"{night}.json").write_text(night)
        for _ in range(2):
            run(script, "push", "history", cwd=checkout)
        assert run("git", "status", "--short", cwd=checkout) == "?? history/\n"
    assert (tmp_path / "2" / "history" / "1.json").read_text() == "1"
    log = run(
        "git", "log", "--format=", "--name-only", "nightly-history", cwd=tmp_path / "remote.git"
    )
    assert log.split() == ["2.json", "1.json"]


def test_a_lost_remote_is_not_an_empty_history(tmp_path: Path) -> None:
    run("git", "init", cwd=tmp_path)
    with pytest.raises(subprocess.CalledProcessError):
        run(GITHUB / "scripts" / "history.sh", "fetch", "history", cwd=tmp_path)


@pytest.mark.parametrize(
    ("exit_code", "issue", "told", "calls"),
    [
        ("1", "", "", ["label create", "issue create"]),
        ("1", "7 OPEN", "tonight", ["issue edit"]),
        ("1", "7 OPEN", "other", ["issue edit", "issue comment"]),
        ("1", "7 CLOSED", "tonight", ["issue edit", "issue reopen"]),
        ("0", "7 OPEN", "other", ["issue close"]),
        ("3", "7 OPEN", "other", []),
        ("0", "7 CLOSED", "other", []),
        ("0", "", "", []),
    ],
)
def test_one_tracking_issue(
    tmp_path: Path, exit_code: str, issue: str, told: str, calls: list[str]
) -> None:
    def summary(case: str) -> str:
        return render_markdown(
            run_of(result("failed", "regressed", case=case, detail="$(date) %s"))
        )

    files = {"gh": GH_STAND_IN, "list.txt": issue, "view.txt": summary(told), "calls.txt": ""}
    for name, text in (files | {"summary.md": summary("tonight")}).items():
        (tmp_path / name).write_text(text)
    (tmp_path / "gh").chmod(0o755)
    script = GITHUB / "scripts" / "tracking-issue.sh"
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    run(script, exit_code, "summary.md", "the-run", cwd=tmp_path, env={"PATH": path})
    assert (tmp_path / "calls.txt").read_text().splitlines() == calls
    if exit_code == "1":
        assert (tmp_path / "body.txt").read_text().startswith(summary("tonight"))
