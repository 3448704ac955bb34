"""The `upgrade` workflow: reads the project, installs both sides, and has them compared."""

import re
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from harness.basics.caching import Shelf
from harness.basics.errors import HarnessError, InputError, Interrupted, Unavailable
from harness.basics.files import digest
from harness.basics.settings import cache_folder
from harness.corpus.fields import parse_python
from harness.corpus.requirements import name_of, without
from harness.corpus.user_files.project import Surroundings
from harness.environments.eras import era_end
from harness.environments.model import Request, Resolution
from harness.environments.projects import WorkingCopy
from harness.environments.sources import check_source
from harness.expectations.libraries.table import LibraryTable
from harness.plan.columns import JAX, LATEST
from harness.plan.overrides import parse_flag, parse_variables
from harness.plan.releases import known_release
from harness.processes.file_locks import exclusive
from harness.workflows.shared.project_needs import is_buildable, read_needs
from harness.workflows.shared.session import Session
from harness.workflows.upgrade.comparing import compare
from harness.workflows.upgrade.lines import line_of
from harness.workflows.upgrade.locating import Releases
from harness.workflows.upgrade.model import Break, Cause, Origin, Stop, Upgrade
from harness.workflows.upgrade.project import (
    Installed,
    Pythons,
    installed_in,
    points_between,
    releases_before,
    start_of,
    target_of,
)
from harness.workflows.upgrade.setups import OF_JAX, Setups, moves
from harness.workflows.upgrade.suite import Suite

DEFAULT_TIMEOUT = 600.0
_PROJECT_FILES = ("*.toml", "*.ini", "setup.*", "*requirements*", "test*", "*_test.py", ".git")
# What this very command may write into the project, through --out or the shell.
_OUTPUT = re.compile(r"(^|/)upgrade\.(md|xml|json)$|\.(log|out)$")


@dataclass(frozen=True)
class UpgradeOptions:
    folder: Path = Path()
    first: str = ""
    last: str = LATEST
    pytest_args: tuple[str, ...] = ()
    # Seconds for all of it, and for one test.
    budget: float | None = None
    timeout: float = DEFAULT_TIMEOUT
    # Takes the JAX before the target, and today's other packages, whatever the project pins.
    as_of_today: bool = False
    # Test requirements that the project's files do not declare.
    extras: tuple[str, ...] = ()
    no_test_deps: bool = False


def upgrade(session: Session, options: UpgradeOptions) -> Upgrade:
    """Compares the project's suite on two releases. If stopped, it gives what it has found."""
    folder = options.folder.resolve()
    if not folder.is_dir() or not any(any(folder.glob(each)) for each in _PROJECT_FILES):
        raise InputError(
            f"{options.folder}: is no project's folder; name the one with its pyproject.toml."
        )
    parse_variables(session.options.env)
    with ExitStack() as held:
        spent = held.enter_context(_budget(session, options.budget))
        answer = Upgrade(folder.name, options.first, options.last, Origin.FLAG)
        answer.pytest_args = list(options.pytest_args)
        try:
            releases, setups = _prepare(session, replace(options, folder=folder), answer, held)
            compare(releases, setups, LibraryTable.find().jax_names, answer)
            _name_lines(releases, answer.breaks)
            shutil.rmtree(releases.suite.folder, ignore_errors=True)
        except Interrupted:
            answer.stopped_by = Stop.BUDGET if spent.is_set() else Stop.INTERRUPT
        except (HarnessError, Unavailable) as error:
            answer.obstacle = str(error)
    return answer


@contextmanager
def _budget(session: Session, seconds: float | None) -> Iterator[threading.Event]:
    """Stops all work after that time, as Ctrl-C would. The event tells that it has."""
    spent, stop = threading.Event(), session.supervisor.stop

    def end() -> None:
        if not stop.is_set():
            spent.set()
            stop.set()

    timer = threading.Timer(seconds or 0, end)
    if seconds is not None:
        timer.start()
    try:
        yield spent
    finally:
        timer.cancel()
        if spent.is_set():
            stop.clear()


def _prepare(
    session: Session, options: UpgradeOptions, answer: Upgrade, held: ExitStack
) -> tuple[Releases, Setups]:
    """Reads and copies the project, and installs both sides."""
    folder, environments = options.folder, session.environments
    extras = [check_source(extra, "--with") for extra in (*options.extras, *session.options.extras)]
    installed = Installed() if options.as_of_today else installed_in(folder)
    python = parse_flag("--python", parse_python, session.options.python) or installed.python
    needs, target = read_needs(folder), target_of(session, options.last)
    usual = Pythons(session, python, [target]).first
    sources = _by_package(session, [each for each in extras if "/" in each], usual)
    if own := tuple(sources.pop(name) for name in OF_JAX if name in sources):
        target = replace(target, sources=own, label=f"from {Path(own[0]).name}")
    if options.first:
        start = known_release(JAX, environments.releases(JAX), options.first, "--from")
    elif options.as_of_today:
        start, answer.origin = releases_before(session, target)[-1], Origin.RELEASE_BEFORE
    else:
        found = start_of(session, folder, installed, needs.runtime, target)
        start, answer.origin, answer.origin_detail = found
    points = points_between(session, start, target)
    pythons = Pythons(session, python, points)
    answer.old, answer.new, answer.python = start.version, target.name, pythons.first
    is_built = is_buildable(folder)
    answer.is_a_package = is_built or bool(Surroundings(folder / "pyproject.toml").library)
    session.observer.note(f"Installing {folder.name} beside jax {answer.old} and {answer.new}")
    copy = environments.projects.copy(folder)
    if is_built:
        needs = read_needs(folder, environments.projects.metadata(copy, pythons.first))
    if options.no_test_deps:
        needs = replace(needs, tests=(), places=())
    answer.project, answer.places = needs.name or folder.name, list(needs.places)
    added = [each for each in extras if "/" not in each]
    requirements = [*without([*needs.runtime, *needs.tests], map(name_of, added)), *added]
    forks = {
        name: check_source(source, f"{folder / 'pyproject.toml'}: [tool.uv.sources]")
        for name, source in needs.sources.items()
        if name in map(name_of, requirements) and name not in OF_JAX
    }
    setups = Setups(environments.projects, pythons, requirements, forks | sources, needs.name)
    era = "" if options.as_of_today else era_end(start, environments.releases(JAX))
    old = setups.first(points[0], installed.versions, era)
    runs = cache_folder() / "results" / digest(folder, options.pytest_args)
    held.enter_context(exclusive(runs.with_suffix(".lock"), session.supervisor.stop))
    _resume_or_restart(session, runs, copy)
    suite = Suite(session, copy, is_built, options.pytest_args, options.timeout, runs, held, own)
    releases = Releases(suite, points, lambda point: setups.later(point, old), {0: old})
    new = releases.setup(len(points) - 1)
    before, after = suite.site(old).versions, suite.site(new).versions
    answer.moved = moves(before, after)
    kept = {name: version for name, version in installed.versions.items() if name in before}
    answer.unkept = moves(kept, {name: before[name] for name in kept})
    answer.forbidding = setups.forbidding(after, new.python)
    answer.overridden = new.overridden
    return releases, setups


def _resume_or_restart(session: Session, runs: Path, copy: WorkingCopy) -> None:
    """Keeps the runs of a command that was stopped, unless the project has changed since."""
    shelf, note = Shelf(runs), session.observer.note
    now = {name: stamp for name, stamp in copy.stamps.items() if not _OUTPUT.search(name)}
    then = None if session.options.fresh else shelf.get("files", dict[str, tuple[int, int]])
    if then == now:
        note("Going on from where the last try was stopped; --fresh starts anew")
        return
    if then is not None:
        changed = min(name for name, _ in then.items() ^ now.items())
        note(f"Starting anew, since {changed} has changed after the last try")
    shutil.rmtree(runs, ignore_errors=True)
    shelf.put("files", now)


def _by_package(session: Session, sources: list[str], python: str) -> dict[str, str]:
    found = {}
    for source in sources:
        request = Request((), python=python, sources=(source,), locked=Resolution(python, ()))
        found[session.environments.packages_of_sources(request)[0]] = source
    return found


def _name_lines(releases: Releases, breaks: Sequence[Break]) -> None:
    for found in breaks:
        if found.cause is Cause.CHANGED_NUMBERS and not found.after:
            releases.suite.session.observer.note(f"Looking for the line behind {found.example}")
            points = (*releases.named(found.last_good), *releases.named(found.first_bad))
            found.line = line_of(releases.suite, list(map(releases.setup, points)), found.example)
