"""The versions that a script's own header asks `uv run` for, which are the reported ones."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from harness.corpus.editing.header import UV, Header
from harness.corpus.fields import parse_requirement
from harness.corpus.metadata import read_metadata
from harness.corpus.requirements import name_of, pinned_version
from harness.intake.report import BugReport

# `add` writes these anew, for what it ran.
_OF_THE_ERA = ("exclude-newer", "exclude-newer-package", "constraint-dependencies")


def with_own_versions(script: BugReport) -> BugReport:
    """A plain script loses its pins, which would else hold in every column. A draft keeps them."""
    path = Path(script.place)
    fields = read_metadata(path, script.code)
    if not fields.present:
        return script
    dependencies, uv = fields["dependencies"].each(parse_requirement), fields["tool"]["uv"]
    limits = (*uv["constraint-dependencies"].each(parse_requirement), *dependencies)
    limits = tuple(filter(_applies_here, limits))
    header = Header(path, script.code)
    if not fields["tool"]["jaxbugs"].present:
        if any(map(pinned_version, dependencies)):
            header.put((), "dependencies", list(map(_unpinned, dependencies)))
        for key in _OF_THE_ERA:
            header.remove(*UV, key)
    ranges = (str(Requirement(each).specifier) for each in limits if name_of(each) == "jax")
    return replace(
        script,
        code=header.text,
        versions={name_of(each): pinned_version(each) for each in limits if pinned_version(each)},
        jax_range=",".join(filter(None, ranges)),
        date=_moment(str(uv["exclude-newer"].value)),
    )


def _applies_here(requirement: str) -> bool:
    marker = Requirement(requirement).marker
    return marker is None or marker.evaluate()


def _unpinned(text: str) -> str:
    requirement = Requirement(text)
    if pinned_version(text):
        requirement.specifier = SpecifierSet()
    return str(requirement)


def _moment(cutoff: str) -> str:
    """To uv a bare date includes that day. A span like "7 days" names no moment."""
    try:
        moment = datetime.fromisoformat(f"{cutoff}T23:59:59Z" if len(cutoff) == 10 else cutoff)
    except ValueError:
        return ""
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
