"""From each scenario's state before and after a change, to one verdict. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from harness.corpus.case import Role
from harness.verdict.behaviour import Behaviour
from harness.verdict.chance import Tally
from harness.verdict.status import Status
from harness.verdict.timing import Obstacle


class CheckVerdict(StrEnum):
    FIXED = "fixed"
    NOT_FIXED = "not fixed"
    INCONCLUSIVE = "inconclusive"
    NO_REGRESSION = "no regression"
    REGRESSED = "regressed"

    @property
    def exit_code(self) -> int:
        if self is CheckVerdict.INCONCLUSIVE:
            return 3
        return 1 if self in (CheckVerdict.NOT_FIXED, CheckVerdict.REGRESSED) else 0


class Shift(StrEnum):
    """What a change did to one scenario."""

    NONE = ""
    FIXED = "fixed"
    BROKEN = "broken"
    CHANGED = "changed"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Pair:
    case: str
    scenario: str
    role: Role
    before: Behaviour
    after: Behaviour
    # False for a case that is only watched for what the change does to it by accident.
    targeted: bool = True

    @property
    def effect(self) -> Shift:
        before, after = self.before.status, self.after.status
        if self.before.is_alike(self.after):
            return Shift.NONE
        if not after.ran:
            return Shift.NOT_RUN
        if before is Status.PASSED:
            return Shift.BROKEN
        is_fixed = before is Status.REPRODUCED and after is Status.PASSED
        return Shift.FIXED if is_fixed else Shift.CHANGED


@dataclass(frozen=True)
class Sighting:
    """What all gates so far saw of a scenario that has failed with one version of the code."""

    tally: Tally
    status: Status
    detail: str
    # One gate saw it pass twice before the change and fail twice after it.
    is_confirmed: bool = False


@dataclass(frozen=True)
class Break:
    """A scenario that passed before a change, and has failed with it at least once."""

    pair: Pair
    sighting: Sighting
    # An earlier gate saw it fail.
    was_known: bool = False
    # In a second run it failed before the change too.
    base_failed: bool = False

    @property
    def is_confirmed(self) -> bool:
        return self.sighting.is_confirmed and not self.base_failed


class Why(Enum):
    """The ground of a verdict. reports/answers/check.py has the sentence of each."""

    FIXED = auto()
    NO_BUG_SCENARIO = auto()
    NOT_REPRODUCED = auto()
    STILL_REPRODUCES = auto()
    BREAKS_A_GUARD = auto()
    DOES_NOT_PASS = auto()
    SAME_ENVIRONMENT = auto()
    TOO_RARE = auto()
    SOMETIMES_REPRODUCES = auto()
    FAILS_LATER = auto()
    # Of the gate.
    NO_REGRESSION = auto()
    REGRESSED = auto()
    CANNOT_BUILD = auto()
    NO_CASE = auto()
    SAME_COMMIT = auto()
    UNSTEADY = auto()
    LOST = auto()
    ERROR_BEFORE = auto()
    NOTHING_PASSED = auto()
    # With --compare.
    STOPS_PASSING = auto()
    OTHER_OUTPUT = auto()
    SAME_OUTPUT = auto()
    FASTER = auto()
    NOT_FASTER = auto()
    CANNOT_TELL = auto()


@dataclass(frozen=True)
class CheckReason:
    """A verdict, its ground, and the facts that the ground is about."""

    why: Why
    pairs: Sequence[Pair] = ()
    # Packages, scenarios, or the message of a build that failed.
    about: Sequence[str] = ()
    breaks: Sequence[Break] = ()
    factor: float = 0.0
    is_of_memory: bool = False
    obstacle: Obstacle = Obstacle.SCATTER
    in_second_run: bool = False
    verdict: CheckVerdict = CheckVerdict.INCONCLUSIVE


def conclude(pairs: Sequence[Pair]) -> CheckReason:
    """The verdict: fixed only if a bug reproduced, every bug now passes, and no guard broke."""
    bugs = [pair for pair in pairs if pair.targeted and pair.role is Role.BUG]
    if not bugs:
        return CheckReason(Why.NO_BUG_SCENARIO)
    reproduced = [pair for pair in bugs if pair.before.status is Status.REPRODUCED]
    if not reproduced:
        return CheckReason(Why.NOT_REPRODUCED, bugs)
    if left := [pair for pair in bugs if pair.after.status is Status.REPRODUCED]:
        return CheckReason(Why.STILL_REPRODUCES, left, verdict=CheckVerdict.NOT_FIXED)
    for pair in pairs:
        is_guard = pair.role is Role.CONTROL or (pair.role is Role.BUG and not pair.targeted)
        if is_guard and pair.effect is Shift.BROKEN:
            return CheckReason(Why.BREAKS_A_GUARD, [pair])
    for pair in pairs:
        was_a_control = pair.role is Role.CONTROL and pair.before.status is Status.PASSED
        must_pass = pair.targeted and (pair in bugs or was_a_control)
        never_applies = pair.before.status is pair.after.status is Status.SKIPPED
        if must_pass and pair.after.status is not Status.PASSED and not never_applies:
            return CheckReason(Why.DOES_NOT_PASS, [pair])
    return CheckReason(Why.FIXED, reproduced, verdict=CheckVerdict.FIXED)


def conclude_gate(
    pairs: Sequence[Pair], breaks: Sequence[Break], lost: Sequence[Pair]
) -> CheckReason:
    """The gate's verdict: green only if all that passed before the change ran and passed after."""
    if confirmed := [each for each in breaks if each.is_confirmed]:
        return CheckReason(Why.REGRESSED, breaks=confirmed, verdict=CheckVerdict.REGRESSED)
    if breaks:
        return CheckReason(Why.UNSTEADY, breaks=breaks)
    for pair in pairs:
        if pair.before.status is Status.ERROR:
            return CheckReason(Why.ERROR_BEFORE, [pair])
        if pair.after.status is Status.ERROR:
            return CheckReason(Why.DOES_NOT_PASS, [pair])
    if lost:
        return CheckReason(Why.LOST, lost)
    if passed := [pair for pair in pairs if pair.before.status is Status.PASSED]:
        return CheckReason(Why.NO_REGRESSION, passed, verdict=CheckVerdict.NO_REGRESSION)
    return CheckReason(Why.NOTHING_PASSED, pairs)
