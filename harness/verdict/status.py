"""The words that a cell may use, and what each says of a run."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple, Self


class Traits(NamedTuple):
    # Of a case's bug scenarios, the gravest gives the case's status.
    gravity: int
    ran: bool = False
    # It shows whether the bug is there, and so may change a rule or place a boundary.
    is_evidence: bool = False
    # Only several scenarios together can have it, so no stored result does.
    is_rolled_up: bool = False


class Status(StrEnum):
    """What a scenario, or a whole case, did on one column and backend."""

    ERROR = "error", Traits(gravity=6)
    SKIPPED = "skipped", Traits(gravity=2)
    PASSED = "passed", Traits(gravity=3, ran=True, is_evidence=True)
    MASKED = "masked", Traits(gravity=5, ran=True)
    REPRODUCED = "reproduced", Traits(gravity=8, ran=True, is_evidence=True)
    FAILED = "failed", Traits(gravity=7, ran=True, is_evidence=True)
    PARTIAL = "partial", Traits(gravity=4, is_rolled_up=True)
    UNTESTED = "untested", Traits(gravity=1, is_rolled_up=True)

    gravity: int
    ran: bool
    is_evidence: bool
    is_rolled_up: bool

    def __new__(cls, word: str, *traits: Traits) -> Self:
        member = str.__new__(cls, word)
        member._value_ = word
        [(member.gravity, member.ran, member.is_evidence, member.is_rolled_up)] = traits
        return member

    @property
    def is_failure(self) -> bool:
        return self.ran and self is not Status.PASSED


GRAVEST_FIRST = sorted(Status, key=lambda status: -status.gravity)


class News(StrEnum):
    """How a result differs from what its case expects."""

    FIXED = "fixed"
    REGRESSED = "regressed"
    CHANGED = "changed"
    # Any of those, on a backend or a kind of computer from which the case has no evidence.
    FIRST = "first observation"


def roll_up(bug_statuses: Iterable[Status | None]) -> Status:
    """The status of a case, from its bug scenarios alone. None is a scenario without a result."""
    statuses = {status or Status.UNTESTED for status in bug_statuses}
    gravest = max(statuses, key=lambda status: status.gravity, default=Status.UNTESTED)
    return Status.PARTIAL if gravest is Status.PASSED and len(statuses) > 1 else gravest
