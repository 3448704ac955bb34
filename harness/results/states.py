"""What a whole case showed on one column and backend."""

from collections.abc import Iterable
from enum import StrEnum

from harness.verdict.status import Status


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
