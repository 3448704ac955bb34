"""From each scenario's state before and after a change, to one verdict. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from harness.corpus.case import Role
from harness.verdict.behaviour import Behaviour
from harness.verdict.status import Status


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
        return int(self in (CheckVerdict.NOT_FIXED, CheckVerdict.REGRESSED))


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
    def effect(self) -> str:
        before, after = self.before.status, self.after.status
        if before is Status.PASSED and after is not Status.PASSED:
            return "broken" if after.ran else "not run"
        if before is Status.REPRODUCED and after is Status.PASSED:
            return "fixed"
        return "" if self.before == self.after else "changed" if after.ran else "not run"


def conclude(pairs: Sequence[Pair]) -> tuple[CheckVerdict, str]:
    bugs = [pair for pair in pairs if pair.targeted and pair.role is Role.BUG]
    if not bugs:
        return CheckVerdict.INCONCLUSIVE, "there is no bug scenario to fix"
    reproduced = [pair for pair in bugs if pair.before.status is Status.REPRODUCED]
    if not reproduced:
        first = says(bugs[0], bugs[0].before)
        return CheckVerdict.INCONCLUSIVE, f"no bug scenario reproduced before the change: {first}"
    for pair in bugs:
        if pair.after.status is Status.REPRODUCED:
            return CheckVerdict.NOT_FIXED, f"{pair.scenario} still reproduces"
    for pair in pairs:
        is_guard = pair.role is Role.CONTROL or (pair.role is Role.BUG and not pair.targeted)
        if is_guard and pair.effect == "broken":
            return (
                CheckVerdict.INCONCLUSIVE,
                f"the change breaks {pair.case}: {says(pair, pair.after)}",
            )
    for pair in pairs:
        must_pass = pair in bugs or (
            pair.role is Role.CONTROL and pair.before.status is Status.PASSED
        )
        never_applies = pair.before.status is pair.after.status is Status.SKIPPED
        if (
            pair.targeted
            and must_pass
            and pair.after.status is not Status.PASSED
            and not never_applies
        ):
            return CheckVerdict.INCONCLUSIVE, f"after the change, {says(pair, pair.after)}"
    names = ", ".join(dict.fromkeys(pair.scenario for pair in reproduced))
    return (
        CheckVerdict.FIXED,
        f"{names} reproduced before and passed after, and no control got worse",
    )


def says(pair: Pair, state: Behaviour) -> str:
    verb = {
        Status.ERROR: "ended in an error",
        Status.MASKED: "was masked",
        Status.SKIPPED: "was skipped",
    }
    detail = f" ({state.detail})" if state.detail else ""
    return f"{pair.scenario} {verb.get(state.status, state.status)}{detail}"
