"""Calls git."""

import os
from pathlib import Path

from harness.basics.errors import HarnessError
from harness.processes.supervisor import Supervisor


def git(supervisor: Supervisor, folder: Path, *arguments: str) -> str:
    # Set by a git hook, these would point the copy's commands at the user's checkout.
    redirects = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    env = {name: value for name, value in os.environ.items() if name not in redirects}
    env["GIT_TERMINAL_PROMPT"] = "0"
    finished = supervisor.run(["git", "-C", folder, *arguments], env=env, kept_bytes=50_000_000)
    if not finished.ok:
        raise HarnessError(f"git {arguments[0]} failed: {finished.stderr.strip()[-300:]}")
    return finished.stdout.strip()


def check_out(supervisor: Supervisor, top: Path, commit: str, copy: Path) -> None:
    """Makes a new folder with one commit of a checkout, and leaves the checkout as it is."""
    git(supervisor, top, "clone", "--quiet", "--shared", "--no-checkout", ".", str(copy))
    # The clone of a shallow checkout shares nothing, and lacks a commit that no branch has.
    git_answer(supervisor, copy, "fetch", "--quiet", "--update-shallow", "origin", commit)
    git(supervisor, copy, "checkout", "--quiet", "--detach", commit)


def git_answer(supervisor: Supervisor, folder: Path, *arguments: str) -> str:
    """As `git`, but empty where git fails or is not installed."""
    try:
        return git(supervisor, folder, *arguments)
    except (HarnessError, OSError):
        return ""
