"""The words that a cell may use."""

from collections.abc import Iterable
from enum import StrEnum


class Status(StrEnum):
    ERROR = "error"
    SKIPPED = "skipped"
    PASSED = "passed"
    MASKED = "masked"
    REPRODUCED = "reproduced"
    FAILED = "failed"

    @property
    def ran(self) -> bool:
        return self not in (Status.ERROR, Status.SKIPPED)


class News(StrEnum):
    FIXED = "fixed"
    REGRESSED = "regressed"
    CHANGED = "changed"
    # Any of those, on a backend or a kind of computer from which the case has no evidence.
    FIRST = "first observation"


class State(StrEnum):
    """A status, or one of the two things that no single result can say. Gravest first."""

    REPRODUCED = "reproduced"
    FAILED = "failed"
    ERROR = "error"
    MASKED = "masked"
    PARTIAL = "partial"
    PASSED = "passed"
    SKIPPED = "skipped"
    UNTESTED = "untested"


def roll_up(bug_statuses: Iterable[Status | None]) -> State:
    """The state of a case from its bug scenarios alone. None is a scenario without a result."""
    states = {State(status) if status else State.UNTESTED for status in bug_statuses}
    gravest = next((state for state in State if state in states), State.UNTESTED)
    return State.PARTIAL if gravest is State.PASSED and len(states) > 1 else gravest
