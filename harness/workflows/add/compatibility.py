"""What the table of libraries tells `add`: which companions can run, and what JAX removed."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from packaging.version import InvalidVersion, Version

from harness.corpus.requirements import versions_of
from harness.corpus.script import distribution_of
from harness.expectations.libraries.jax_names import NameFate, Presence
from harness.expectations.libraries.pairs import Installed, broken_pairs
from harness.expectations.libraries.table import LibraryTable
from harness.expectations.libraries.working_sets import agreeing, working_rows
from harness.plan.columns import JAX
from harness.verdict.outcome import Outcome
from harness.workflows.add.candidate_versions import Candidate
from harness.workflows.libraries.recognising import JAX_PACKAGES, recognise

_OF_A_MISSING_NAME = ("AttributeError", "ImportError", "ModuleNotFoundError")


@dataclass(frozen=True)
class Removal:
    """A failure that comes of a name which JAX has given up."""

    fate: NameFate
    # The library that still uses the name; empty for the program itself.
    used_by: str


def removal_behind(table: LibraryTable, outcome: Outcome, jax: str) -> Removal | None:
    """The removal that explains a failure on this release of JAX, if one does.

    A name that came back later, or that JAX itself still uses, was lost by mistake.
    """
    if outcome.name not in _OF_A_MISSING_NAME or not jax:
        return None
    files = [each.file for each in outcome.traceback if not each.file.startswith("<")]
    last = next((file for file in reversed(files) if not file.endswith("/deprecations.py")), "")
    folder, is_installed, _ = last.removeprefix("cases/").partition("/")
    if folder in JAX_PACKAGES:
        return None
    names = table.jax_names
    for missing in recognise(table, outcome.message).names:
        fate = names.fate(missing.fate.name, jax)
        is_back = list(names.histories[fate.name].values())[-1] is not Presence.ABSENT
        if fate.presence is Presence.ABSENT and fate.removed_in and not is_back:
            return Removal(fate, distribution_of(folder) if folder and is_installed else "")
    return None


def ways_around(
    table: LibraryTable,
    candidate: Candidate,
    ran_on: Mapping[str, str],
    code: str,
    named: Collection[str],
) -> Iterator[Candidate]:
    """For each library that cannot run beside the candidate's JAX, the nearest pairs that can.

    They move none of the `named` packages, so each still counts as the report's versions.
    """
    versions = {}
    for name, version in {**versions_of(candidate.pins), **ran_on}.items():
        try:
            versions[name] = Version(version)
        except InvalidVersion:
            continue
    installed = Installed(versions, unused_parts=_unused_parts(table, versions, code))
    for pair in broken_pairs(table, installed):
        for way in pair.ways_out:
            if not way.keys() & set(named):
                yield replace(_with_pins(candidate, way), is_as_reported=True)


def newest_that_runs(
    table: LibraryTable, candidate: Candidate, libraries: Collection[str], code: str
) -> Candidate | None:
    """The newest JAX, from the candidate's on, that the table has working libraries for.

    No library is older than the candidate's, since a pass there would not show a fix.
    None if the table knows of no such set, or has none of these libraries.
    """
    known = [name for name in libraries if table.rows(name)]
    own, unused = Version(versions_of(candidate.pins)[JAX]), _unused_parts(table, known, code)
    least = {name: _version_in(table, candidate, name) for name in known}
    for column in reversed(table.jax.releases if known else []):
        if column.yanked or Version(column.version) < own:
            continue
        choices = {
            name: [
                row
                for row in working_rows(table, name, column.version, "", unused)[::-1]
                if Version(row.release.version) >= least[name]
            ]
            for name in known
        }
        chosen = {name: row.release.version for name, row in agreeing(choices).items() if row}
        if len(chosen) == len(known):
            return _with_pins(replace(candidate, pins=()), {JAX: column.version, **chosen})
    return None


def _version_in(table: LibraryTable, candidate: Candidate, library: str) -> Version:
    """The candidate's pin of it, or else the last release before its JAX was superseded."""
    pins = versions_of(candidate.pins)
    if library in pins:
        return Version(pins[library])
    later = (c.date for c in table.jax.releases if Version(c.version) > Version(pins[JAX]))
    end = next(later, "9999")
    earlier = [row.release.version for row in table.rows(library) if row.release.date <= end]
    return Version(earlier[-1] if earlier else "0")


def _with_pins(candidate: Candidate, versions: Mapping[str, str]) -> Candidate:
    for name, version in versions.items():
        candidate = candidate.with_pin(name, version)
    return candidate


def _unused_parts(table: LibraryTable, libraries: Collection[str], code: str) -> set[str]:
    """Those like flax.nnx that the code does not name, where it names another of their library."""
    words, unused = set(re.findall(r"\w+", code)), set()
    for name in libraries:
        parts = {part for row in table.rows(name) for part in row.release.parts}
        unnamed = {part for part in parts if part.rpartition(".")[2] not in words}
        if unnamed != parts:
            unused |= unnamed
    return unused
