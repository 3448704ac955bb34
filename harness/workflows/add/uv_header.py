"""The header keys that make `uv run FILE` install what showed the bug."""

from dataclasses import replace
from datetime import date, timedelta

from packaging.version import Version

from harness.basics.clock import now
from harness.corpus.case import Case
from harness.corpus.editing.header import UV, Header
from harness.corpus.requirements import name_of, versions_of
from harness.environments.eras import allows, find_release
from harness.environments.model import Request, Resolution
from harness.environments.provider import Provider
from harness.workflows.add.notes import Note, NoteKind

# Older releases of jax do not install jaxlib unless asked to.
FIRST_TO_REQUIRE_JAXLIB = Version("0.4.30")
# A case's `requires-python` binds every column, and these are what the columns run on.
COLUMN_PYTHONS = ("3.11", "3.12")


def put_era(header: Header, case: Case, request: Request, environments: Provider) -> list[Note]:
    """Adds the keys that the header lacks, and gives what a user of `uv run` still has to know."""
    resolution = environments.resolve(replace(request, sources=()))
    if header.get(*UV, "exclude-newer") is None:
        dated = replace(resolution, era=resolution.era or _day_after(now()))
        header.put(UV, "exclude-newer", dated.era)
        _put_exceptions(header, case, request, dated, environments)
    if request.jax and Version(request.jax) < FIRST_TO_REQUIRE_JAXLIB:
        dependencies = ["jax[cpu]" if each == "jax" else each for each in case.dependencies]
        if "jaxlib" not in map(name_of, dependencies):
            header.put((), "dependencies", dependencies)
    if resolution.jaxlib_from:
        return [Note(NoteKind.JAXLIB_DROPPED)]
    return _put_python(header, case, request, resolution, environments)


def _put_exceptions(
    header: Header, case: Case, request: Request, resolution: Resolution, environments: Provider
) -> None:
    """Pins that are older or newer than the era need more than its date."""
    installed, era = versions_of(resolution.pins), resolution.era
    narrowed = {name_of(r) for r in request.requirements if r not in case.dependencies}
    constraints, cutoffs = [], {}
    for name in sorted((narrowed | {"jaxlib"}) & {n for n in installed if installed[n]}):
        releases = environments.releases(name)
        used = find_release(releases, installed[name])
        in_era = [release for release in releases if release.is_regular and release.date < era]
        # On a Python that it refuses, uv would quietly take an older release.
        is_picky = used and not allows(used.requires_python, COLUMN_PYTHONS[0])
        # jax chooses its own jaxlib.
        if (name in narrowed and (is_picky or in_era[-1:] != [used])) or (used and used.yanked):
            constraints.append(f"{name}=={installed[name]}")
        if used and used.date >= era:
            cutoffs[name] = _day_after(used.date)
    if constraints:
        header.put(UV, "constraint-dependencies", constraints)
    if cutoffs:
        header.put(UV, "exclude-newer-package", cutoffs)


def _put_python(
    header: Header, case: Case, request: Request, resolution: Resolution, environments: Provider
) -> list[Note]:
    advice = [Note(NoteKind.NEEDS_PYTHON, str(case.path), [resolution.python])]
    if request.python or Version(resolution.python) > Version(COLUMN_PYTHONS[0]):
        return advice
    releases = environments.releases("jaxlib") if request.jax else []
    used = find_release(releases, versions_of(resolution.pins).get("jaxlib") or "0")
    if case.requires_python or not used or not used.wheel_pythons:
        return []
    if used.wheel_pythons[-1:] == releases[-1].wheel_pythons[-1:]:
        return []
    # uv would otherwise take a Python for which the era has no wheels.
    limit = f"<3.{Version(used.wheel_pythons[-1]).minor + 1}"
    needed = (*COLUMN_PYTHONS, *releases[-1].wheel_pythons[:1])
    if not all(allows(limit, python) for python in needed):
        return advice
    header.put((), "requires-python", limit)
    return []


def _day_after(time: str) -> str:
    return f"{date.fromisoformat(time[:10]) + timedelta(days=1)}T00:00:00Z"
