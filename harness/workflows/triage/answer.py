"""What a triage has found so far."""

from dataclasses import dataclass, field
from enum import StrEnum

from harness.workflows.bisect.descent import Origin
from harness.workflows.reduce.workflow import Reduction


class Conclusion(StrEnum):
    REPRODUCED = "reproduced"
    NOT_REPRODUCED = "not reproduced"
    INCONCLUSIVE = "inconclusive"


class Step(StrEnum):
    REPORTED = "As reported"
    LATEST = "On the newest release"
    KNOWN = "Known cases"
    CHANGES = "Where it changed"
    REDUCED = "Reduced"


@dataclass(frozen=True)
class Showing:
    """How the report's code ended on one release of JAX."""

    version: str | None = None
    status: str = "untested"
    detail: str = ""
    # The other packages that the code names, and Python.
    packages: dict[str, str] = field(default_factory=dict)


@dataclass
class Triage:
    conclusion: Conclusion = Conclusion.INCONCLUSIVE
    reported: Showing = field(default_factory=Showing)
    # The report names no version, so `reported` is on a release that the triage chose.
    is_undated: bool = False
    latest: Showing = field(default_factory=Showing)
    # By id, each matching case's report.
    known: dict[str, str] = field(default_factory=dict)
    # The same of those that only give a wrong value in one of its functions, on its versions.
    related: dict[str, str] = field(default_factory=dict)
    origins: list[Origin] = field(default_factory=list)
    # The releases that the bisection ran.
    tested: list[str] = field(default_factory=list)
    reduction: Reduction | None = None
    # The draft case, or the draft that made no case: its file's name, and its text.
    draft: tuple[str, str] | None = None
    # What was tried, and what a reader should know of the draft.
    notes: list[str] = field(default_factory=list)
    # Why a step could not tell.
    doubts: dict[Step, str] = field(default_factory=dict)
    # The options that a command needs to repeat a comparison.
    flags: list[str] = field(default_factory=list)
