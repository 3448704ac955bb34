"""Finds what brings a program's numbers back, and verifies it on the whole program."""

from collections.abc import Iterator
from functools import partial

from harness.plan.jobs import Job
from harness.workflows.pinpoint.model import Conclusion, Gap, Pinpointed, Remedy
from harness.workflows.pinpoint.remedies import Variables, Xla, changed_settings, fewest_settings
from harness.workflows.pinpoint.sides import Sides, behaviour_of, distance

# Once a changed default is set back, rounding may still leave a gap that is so many times smaller.
NEARER = 100


def restore_the_numbers(sides: Sides, found: Pinpointed) -> None:
    """Tries the side that is wrong, or else the second."""
    cause = found.cause
    side = 1 if cause is None or cause.wrong is None else cause.wrong
    search = _Search(sides, found, side)
    # Settings that mend the reproducer, while something else still moves the program's results.
    for_the_cause: Variables = {}
    for variables, is_a_setting in search.guesses():
        if variables and search.restores(variables):
            found.remedy = Remedy(side, variables, is_a_setting, search.is_only_near(variables))
            if is_a_setting and cause and cause.wrong is None:
                found.conclusion = Conclusion.SETTING
            return
        if variables and is_a_setting and found.reproducer:
            for_the_cause = variables
    if for_the_cause:
        if cause and cause.wrong is None:
            found.conclusion = Conclusion.SETTING
        words = (f"{name}={value}" for name, value in for_the_cause.items())
        found.gaps[Gap.RESTORES_ONLY_THE_CAUSE] = " ".join(f"--env {word}" for word in words)
        return
    is_in_the_tracing = cause and cause.is_traced_otherwise
    found.gaps[Gap.FLAGS_CANNOT_HELP if is_in_the_tracing else Gap.NOTHING_RESTORES] = ""


class _Search:
    def __init__(self, sides: Sides, found: Pinpointed, side: int) -> None:
        self._sides, self._found, self._side = sides, found, side
        # By variables, the whole program's distance from the other side; None if it broke.
        self._distances: dict[str, float | None] = {}

    def guesses(self) -> Iterator[tuple[Variables, bool]]:
        """Each with whether it is a setting. The reproducer screens them, being quicker."""
        found, xla = self._found, Xla(self._sides, self._side)
        settings = changed_settings(found.recorded, self._side)
        screen = self._mends_the_reproducer if found.reproducer else self.restores
        yield fewest_settings(settings, screen), True
        if found.reproducer:
            # A program may have more than one thing that a default changes.
            yield fewest_settings(settings, self.restores), True
        if found.cause and found.cause.is_traced_otherwise:
            return
        yield xla.fewest_flags(screen), False
        if found.cause and found.reproducer:
            yield xla.fewest_passes(self._reproducer_job, screen, "f"), False
        elif found.cause:
            whole = partial(self._sides.job, self._side)
            yield xla.fewest_passes(whole, screen, found.cause.call.name), False

    def restores(self, variables: Variables) -> bool | None:
        key, behaviours = repr(variables), self._found.behaviours
        if key not in self._distances:
            [outcome] = self._sides.run(self._sides.job(self._side, variables))
            broke = not outcome.passed and outcome.name != "AssertionError"
            other = behaviours[1 - self._side]
            self._distances[key] = None if broke else distance(other, behaviour_of(outcome))
        left = self._distances[key]
        if left is None:
            return None
        # Where rounding is all, any change may land nearer by luck.
        is_near = self._found.cause and left < min(distance(*behaviours), 1) / NEARER
        return left == 0 or bool(is_near)

    def is_only_near(self, variables: Variables) -> bool:
        return bool(self._distances[repr(variables)])

    def _reproducer_job(self, variables: Variables) -> Job:
        assert self._found.reproducer
        return self._sides.script_job(self._side, self._found.reproducer.script, variables)

    def _mends_the_reproducer(self, variables: Variables) -> bool | None:
        [outcome] = self._sides.run(self._reproducer_job(variables))
        return outcome.passed if outcome.passed or outcome.name == "AssertionError" else None
