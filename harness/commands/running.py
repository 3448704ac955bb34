"""What the commands that run code share: the session, --compare, and what the user must allow."""

import functools
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import click

from harness.basics.errors import HarnessError, InputError
from harness.commands.options import Command
from harness.plan.options import Options
from harness.processes.confinement import PROGRAM as BUBBLEWRAP
from harness.processes.confinement import why_not_confinable
from harness.reports.console import say
from harness.reports.run.progress import Progress
from harness.workflows.bisect.descent import RepositoryFor
from harness.workflows.bisect.repository import HOMES, Repository, cached_clone
from harness.workflows.shared.compare_mode import MEMORY, Comparing
from harness.workflows.shared.session import Session, open_session


@contextmanager
def watched_session(shared: Options) -> Iterator[Session]:
    """Opens a session that shows its progress, and stops cleanly on Ctrl-C."""
    with open_session(shared, Progress()) as session, session.supervisor.stopping_gently():
        yield session


def comparing_options(command: Command) -> Command:
    """Adds --compare, --metric and --factor, and hands them to the command as one `comparing`.

    It stands below `shared_options`.
    """

    @click.option(
        "--compare",
        type=click.Choice(["output", "time", "memory"], case_sensitive=False),
        help="Also tell outcomes apart by what they print, by time, or by peak memory.",
    )
    @click.option("--metric", metavar="REGEX", help="Its group is the printed number to time by.")
    @click.option(
        "--factor", type=float, metavar="X", help="The least ratio of time or memory. Default: 2."
    )
    @functools.wraps(command)
    def gathering(
        compare: str | None, metric: str | None, factor: float | None, **values: Any
    ) -> Any:
        if compare == MEMORY:
            values["shared"] = replace(values["shared"], measures_memory=True)
        return command(comparing=Comparing.from_flags(compare, metric, factor), **values)

    return gathering


def confining_options(command: Command) -> Command:
    for option in (
        click.option("--yes", "-y", is_flag=True, help="Go on without asking."),
        click.option("--allow-builds", is_flag=True, help="Also install what has no wheel."),
        click.option("--no-confine", is_flag=True, help="Run the code with your rights."),
    ):
        command = option(command)
    return command


def confined(shared: Options, no_confine: bool, allow_builds: bool, yes: bool) -> Options:
    """The options with confinement on, where it works. Where it does not, the user must agree."""
    obstacle = "" if no_confine else why_not_confinable()
    if obstacle and not yes and not agrees(f"{obstacle}. Run the code with your rights?"):
        remedy = (
            "allow it namespaces (on Ubuntu, by AppArmor)"
            if shutil.which(BUBBLEWRAP)
            else "install it"
        )
        raise InputError(
            f"{obstacle}, so nothing was run; {remedy}, or read the code and pass --yes."
        )
    confine = not no_confine and not obstacle
    say(
        "Confined: no network, a read-only system, and no view of your files."
        if confine
        else f"Not confined{f' ({obstacle})' if obstacle else ''}: the code runs with your rights.",
        err=True,
    )
    return replace(shared, confine=confine, wheels_only=not allow_builds)


def agrees(question: str) -> bool:
    return sys.stdin.isatty() and click.confirm(question, err=True)


def repository_finder(session: Session, repo: Path | None, clone: bool) -> RepositoryFor:
    """Gives a package's checkout: that of --repo, or a clone that the user agrees to."""
    given = repo and Repository(session.supervisor, repo)

    @cache
    def repository_for(package: str) -> Path | None:
        if given and given.provides(package):
            return repo
        if package not in HOMES:
            return None
        if not (clone or agrees(f"Clone {HOMES[package]} into the cache, to find the commit?")):
            say(f"For the commit, pass --clone, or a checkout of {package} as --repo.", err=True)
            return None
        try:
            return cached_clone(session.supervisor, package)
        except HarnessError as error:
            say(f"{HOMES[package]} could not be cloned ({error}).", err=True)
            return None

    return repository_for
