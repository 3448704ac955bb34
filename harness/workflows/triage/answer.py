"""What a triage has found so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from harness.corpus.case import Case
from harness.verdict.chance import Tally
from harness.workflows.add.notes import Note, Refusal
from harness.workflows.add.slowdown import Slowdown
from harness.workflows.bisect.bisection import Doubt
from harness.workflows.bisect.descent import Origin
from harness.workflows.pinpoint.model import Pinpointed
from harness.workflows.reduce.workflow import Reduction
from harness.workflows.triage.wrong_values import Operand


class TriageConclusion(StrEnum):
    REPRODUCED = "reproduced"
    NOT_REPRODUCED = "not reproduced"
    INCONCLUSIVE = "inconclusive"


class TriageStep(StrEnum):
    REPORTED = "As reported"
    LATEST = "On the newest release"
    KNOWN = "Known cases"
    CHANGES = "Where it changed"
    PINPOINTED = "Pinpointed"
    REDUCED = "Reduced"


@dataclass(frozen=True)
class ReleaseResult:
    """How the report's code ended on one release of JAX."""

    version: str | None = None
    status: str = "untested"
    detail: str = ""
    # The other packages that the code names, and Python.
    packages: dict[str, str] = field(default_factory=dict)


@dataclass
class Triage:
    conclusion: TriageConclusion = TriageConclusion.INCONCLUSIVE
    reported: ReleaseResult = field(default_factory=ReleaseResult)
    # The report names no version, so `reported` is on a release that the triage chose.
    is_undated: bool = False
    latest: ReleaseResult = field(default_factory=ReleaseResult)
    # Where it ends otherwise there: on the newest versions that its libraries are known to run on.
    newest_that_runs: ReleaseResult | None = None
    # By id, each matching case's report.
    known: dict[str, str] = field(default_factory=dict)
    # The same of those that only give a wrong value in one of its functions, on its versions.
    related: dict[str, str] = field(default_factory=dict)
    origins: list[Origin] = field(default_factory=list)
    # The releases that the bisection ran.
    tested: list[str] = field(default_factory=list)
    # For numbers or a time that changed: the line and the cause, across the last change.
    pinpointed: Pinpointed | None = None
    reduction: Reduction | None = None
    # The draft case, or the draft that made no case.
    draft: Case | None = None
    # What was tried, what a reader should know of the draft, and why it made no case.
    notes: list[Note | Refusal] = field(default_factory=list)
    # Why a step could not tell: the message of its error, or what left its bisection open.
    doubts: dict[TriageStep, str | Sequence[Doubt]] = field(default_factory=dict)
    # The steps that it set out to take and has not ended, in order. None is left in a whole one.
    steps_left: list[TriageStep] = field(default_factory=list)
    # For a wrong value, the two sides of the check that failed.
    values: list[Operand] = field(default_factory=list)
    # How often the report's code failed on `reported`, where that was counted.
    rate: Tally | None = None
    # The times on two releases, where the report is about speed.
    slowdown: Slowdown | None = None
    # The options that a command needs to repeat a comparison.
    flags: list[str] = field(default_factory=list)
