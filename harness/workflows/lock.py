"""The `lock` workflow: brings locks/ into line with what the cases and the matrix ask for."""

import sys
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from harness.basics.clock import now
from harness.basics.errors import HarnessError, Unavailable
from harness.basics.files import write_atomically
from harness.basics.scrubbing import scrub
from harness.corpus.case import Case
from harness.corpus.yanked import FILE_NAME, format_yanks, read_yanks
from harness.environments.cuda import CUDA_LOCK, EXTRAS, lock_key, plugin_request
from harness.environments.lock_files import LockEntry, asked_for, format_lock, this_platform
from harness.environments.model import NoWheel, Request, Resolution
from harness.environments.resolver import SourceRefused
from harness.environments.uv import Conflict
from harness.expectations.bug_history import histories_of
from harness.plan.columns import own_columns
from harness.workflows.shared.session import Session

T = TypeVar("T")


@dataclass(frozen=True)
class Locking:
    written: list[Path]
    removed: list[Path]
    # A sentence for each cell that could not be locked.
    problems: list[str]


def update_locks(session: Session, patterns: Sequence[str]) -> Locking:
    cases = session.workspace.select(patterns)
    texts, problems = _lock_texts(session, cases, session.options.fresh, whole=not patterns)
    locking = Locking([], [], problems)
    for path, text in texts.items():
        if text == (path.read_text() if path.exists() else ""):
            continue
        if text:
            write_atomically(path, text)
            locking.written.append(path)
        else:
            path.unlink()
            locking.removed.append(path)
    return locking


def update_yanks(session: Session) -> Locking:
    """Records the yanked releases of JAX and of each library that has a case, for `audit`."""
    libraries = {history.library for history in histories_of(session.workspace.select())}
    kept, yanks = read_yanks(session.workspace.locks), {}
    for package in sorted({"jax", "jaxlib", *filter(None, libraries)}):
        releases = session.environments.releases(package, current=True)
        # Where the index has no reason, one may have been written in from a changelog.
        reasons = kept.get(package, {})
        if yanked := [each for each in releases if each.yanked]:
            yanks[package] = {
                each.version: each.yank_reason or reasons.get(each.version, "") for each in yanked
            }
    path, text = session.workspace.locks / FILE_NAME, format_yanks(yanks)
    if path.exists() and path.read_text() == text:
        return Locking([], [], [])
    write_atomically(path, text)
    return Locking([path], [], [])


def stale_locks(session: Session, cases: Sequence[Case], *, whole: bool) -> list[str]:
    """A sentence for each file that is out of date. `whole`: these are all the cases."""
    locks = session.locks
    # Without that file, plugins are resolved on the spot, and no lock is wrong.
    has_plugins = locks.path(CUDA_LOCK).exists()
    wanted = _wanted_with_plugins(session, cases) if has_plugins else wanted_locks(session, cases)
    problems = []
    for column, requests in wanted.items():
        current = {(id, entry.asked) for (id, _), entry in locks.by_case(column).items()}
        stale = [
            id
            for id, request in requests.items()
            if not any((id, asked_for(each)) in current for each in _choices(request))
        ]
        if whole:
            stale += sorted({id for id, _ in current} - set(requests))
        if stale:
            more = f" and {len(stale) - 3} more" if len(stale) > 3 else ""
            problems.append(
                f"{locks.path(column)}: is out of date for {', '.join(stale[:3])}{more}; "
                "run `jaxbugs lock`."
            )
    return problems


def _lock_texts(
    session: Session, cases: Sequence[Case], fresh: bool, *, whole: bool
) -> tuple[dict[Path, str], list[str]]:
    """The text of each lock file (empty: no longer needed), and what could not be locked."""
    locks, wanted = session.locks, _wanted_with_plugins(session, cases)
    answers: dict[Request, LockEntry | str] = {}
    if not fresh:
        # A new case joins the pins of those that ask for the same, and so shares their environment.
        for column, requests in wanted.items():
            entries = [e for e in locks.by_case(column).values() if e.platform == this_platform()]
            known = {entry.asked: entry for entry in entries}
            answers |= {
                request: known[asked]
                for request in requests.values()
                for asked in map(asked_for, _choices(request))
                if asked in known
            }
    missing = {r for requests in wanted.values() for r in requests.values() if r not in answers}
    answers |= _in_parallel(lambda request: _resolve(session, request), missing)
    files, problems = {}, []
    for column, requests in wanted.items():
        by_case = {
            key: entry
            for key, entry in locks.by_case(column).items()
            if key[0] in requests or not whole
        }
        for id, request in requests.items():
            answer = answers[request]
            if isinstance(answer, str):
                problems.append(f"{id} on {column} was not locked: {answer}")
            else:
                by_case[id, this_platform()] = answer
        files[locks.path(column)] = _format(by_case)
    return files, problems


def wanted_locks(session: Session, cases: Sequence[Case]) -> dict[str, dict[str, Request]]:
    """The request of each case, by lock file. Locks of columns outside the matrix are left be."""
    columns = own_columns(cases)
    for profile in session.matrix.profiles.values():
        columns += session.columns.from_entries(profile.entries, cases)
    wanted: dict[str, dict[str, Request]] = {}
    for column in (column for column in columns if column.is_lockable):
        requests = wanted.setdefault(column.lock_name, {})
        for case in filter(column.covers, cases):
            request = session.planner.request(case, column)
            # A lock holds no URLs, so a case that depends on one is resolved on the spot.
            if not any("://" in requirement for requirement in request.requirements):
                requests[case.id] = replace(request, locked=None, locked_elsewhere=None, sources=())
    return wanted


def _wanted_with_plugins(session: Session, cases: Sequence[Case]) -> dict[str, dict[str, Request]]:
    """Resolving needs no GPU, but the plugins exist for Linux alone."""
    wanted = wanted_locks(session, cases)
    if sys.platform != "linux" or all(
        "gpu" not in p.backends for p in session.matrix.profiles.values()
    ):
        return wanted
    releases = (r for requests in wanted.values() for r in requests.values() if r.jax)
    plugins = [plugin_request(request, extra) for request in releases for extra in EXTRAS]
    return wanted | {CUDA_LOCK: {lock_key(plugin): plugin for plugin in plugins}}


def _choices(request: Request) -> list[Request]:
    return [request, *(_choices(request.fallback) if request.fallback else ())]


def _resolve(session: Session, request: Request) -> LockEntry | str:
    try:
        resolution = session.environments.resolve_for_lock(request)
        resolution = replace(resolution, era=resolution.era or f"{now()[:10]}T23:59:59Z")
    except (HarnessError, Unavailable) as error:
        if request.fallback and isinstance(error, NoWheel | Conflict):
            return _resolve(session, request.fallback)
        if not isinstance(error, NoWheel | SourceRefused):
            return scrub(str(error))
        resolution = Resolution("", (), unavailable=scrub(str(error)))
    return LockEntry((), asked_for(request), resolution, this_platform())


def _format(by_case: dict[tuple[str, str], LockEntry]) -> str:
    shared: dict[LockEntry, list[str]] = {}
    for (id, _), entry in sorted(by_case.items()):
        shared.setdefault(replace(entry, cases=()), []).append(id)
    entries = [replace(entry, cases=tuple(ids)) for entry, ids in shared.items()]
    return format_lock(entries) if entries else ""


# uv's name of each. Its plain name for Linux means an older glibc than JAX's wheels need.
PLATFORMS = {
    "linux-aarch64": "aarch64-manylinux_2_35",
    "linux-x86_64": "x86_64-manylinux_2_35",
    "darwin-arm64": "aarch64-apple-darwin",
}


@dataclass(frozen=True)
class PlatformResolution:
    # Each like "brax_395_generalized_leak on reported".
    cells: list[str]
    # Empty where it resolves.
    reason: str = ""
    is_error: bool = False


def resolve_for(
    session: Session, patterns: Sequence[str], platform: str
) -> list[PlatformResolution]:
    cells: dict[Request, list[str]] = {}
    for column, requests in wanted_locks(session, session.workspace.select(patterns)).items():
        for id, request in requests.items():
            other = session.locks.find_elsewhere(column, id, request)
            asked = replace(request, platform=PLATFORMS[platform], locked_elsewhere=other)
            cells.setdefault(asked, []).append(f"{id} on {column}")

    def attempt(request: Request) -> PlatformResolution:
        try:
            session.environments.resolve(request)
        except (Unavailable, HarnessError) as error:
            return PlatformResolution(
                cells[request], scrub(str(error)), isinstance(error, HarnessError)
            )
        return PlatformResolution(cells[request])

    return list(_in_parallel(attempt, cells).values())


def _in_parallel(work: Callable[[Request], T], requests: Collection[Request]) -> dict[Request, T]:
    pool = ThreadPoolExecutor(4)
    try:
        return dict(zip(requests, pool.map(work, requests), strict=True))
    finally:
        # Not `with`, which would hold up Ctrl-C until all were done.
        pool.shutdown(wait=False, cancel_futures=True)
