"""The `pinpoint` workflow. Each step adds to one answer, and one that cannot tell says so."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from packaging.version import Version

from harness.basics.errors import InputError
from harness.corpus.case import WHOLE_FILE, Role
from harness.plan.jobs import Job
from harness.verdict.outcome import Outcome
from harness.verdict.timing import Pace
from harness.workflows.pinpoint.known import known_cases
from harness.workflows.pinpoint.model import Conclusion, Gap, Pinpointed
from harness.workflows.pinpoint.numbers import differs_steadily, find_the_cause, judge_the_gradient
from harness.workflows.pinpoint.reproducer import make_reproducer
from harness.workflows.pinpoint.restoring import restore_the_numbers
from harness.workflows.pinpoint.sides import SIDES, OutOfBudget, Sides, behaviour_of
from harness.workflows.pinpoint.slowdown import find_the_slowdown, restore_the_speed
from harness.workflows.shared.compare_mode import MEMORY, TIME, Comparing
from harness.workflows.shared.pytest_collection import with_tests
from harness.workflows.shared.session import Session

DEFAULT_BUDGET = 1800.0
# Older releases lack the private names by which the probe watches.
OLDEST_JAX = Version("0.4.31")


@dataclass(frozen=True)
class PinpointOptions:
    # A file, FILE::TEST, or a case.
    pattern: str
    # The two columns, like "0.7.2,latest".
    jax: str
    comparing: Comparing = field(default_factory=Comparing)
    budget: float = DEFAULT_BUDGET


def pinpoint(session: Session, options: PinpointOptions) -> Pinpointed:
    """Finds why a program's numbers, or its time, differ between two JAX releases."""
    if options.comparing.by == MEMORY:
        raise InputError("--compare memory: pinpoint cannot follow memory; use `jaxbugs bisect`.")
    return pinpoint_jobs(session, jobs_for(session, options), options.comparing, options.budget)


def jobs_for(session: Session, options: PinpointOptions) -> list[Job]:
    """The program's one scenario, on each of the two releases."""
    [case] = session.overridden([session.workspace.select_one(options.pattern)])
    columns = session.columns.from_flag(options.jax, [case])
    if len(columns) != 2 or not all(column.covers(case) for column in columns):
        raise InputError("--jax: name two releases, like --jax 0.7.2,0.10.2.")
    jobs = with_tests(session, [session.planner.job(case, column) for column in columns])
    scenarios = jobs[0].case.scenarios
    names = [each.name for each in scenarios if each.name == WHOLE_FILE]
    names = names or [each.name for each in scenarios if each.role is Role.BUG]
    if len(names) != 1:
        raise InputError(f"{case.path}: has {len(names)} tests; name one with --scenario.")
    return [job.only(names) for job in jobs]


def pinpoint_jobs(
    session: Session,
    jobs: Sequence[Job],
    comparing: Comparing | None = None,
    budget: float = DEFAULT_BUDGET,
    *,
    only_the_place: bool = False,
) -> Pinpointed:
    """The same for two jobs of one scenario each. `only_the_place` leaves out the later steps."""
    sides, found = Sides(session, jobs, time.monotonic() + budget), Pinpointed()
    found.releases = tuple(job.column.name for job in jobs)
    try:
        plain = _run_plainly(sides, found)
        if comparing and comparing.by == TIME:
            _of_the_time(sides, found, plain, comparing)
        else:
            _of_the_numbers(sides, found, plain, only_the_place)
    except OutOfBudget:
        found.gaps[Gap.OUT_OF_BUDGET] = ""
    found.runs = sides.runs - found.remedy_runs
    return found


def _run_plainly(sides: Sides, found: Pinpointed) -> list[Outcome]:
    outcomes = sides.run(*map(sides.job, SIDES))
    first, second = sides.findings
    releases = tuple(finding.where.packages.get("jax", "") for finding in sides.findings)
    found.releases = releases if all(releases) and len(set(releases)) == 2 else found.releases
    moved = second.moved_since(first).items()
    found.moved = {name: move for name, move in moved if name not in ("jax", "jaxlib")}
    found.behaviours = [behaviour_of(outcome) for outcome in outcomes]
    found.written = [outcome.written_to for outcome in outcomes]
    return outcomes


def _of_the_time(sides: Sides, found: Pinpointed, plain: list[Outcome], how: Comparing) -> None:
    if not all(outcome.passed for outcome in plain):
        found.gaps[Gap.PROGRAM_FAILS] = ""
        return
    sides.session.observer.note("Timing both sides in turns.")
    find_the_slowdown(sides, found, how, plain)
    if found.ratio and found.ratio.pace in (Pace.SLOWER, Pace.FASTER):
        sides.session.observer.note("Looking for what restores the speed.")
        with sides.counting_for_the_remedy(found):
            restore_the_speed(sides, found, how)


def _of_the_numbers(
    sides: Sides, found: Pinpointed, plain: list[Outcome], only_the_place: bool
) -> None:
    note = sides.session.observer.note
    # A program may well assert its own numbers.
    if not all(outcome.passed or outcome.name == "AssertionError" for outcome in plain):
        found.gaps[Gap.PROGRAM_FAILS] = ""
        return
    note("Recording two runs of each side.")
    if not differs_steadily(sides, found, plain):
        return
    note("Running both side by side.")
    find_the_cause(sides, found)
    if only_the_place:
        return
    is_found = found.conclusion is Conclusion.COMPUTATION
    if is_found and found.cause and found.cause.is_derivative and found.cause.wrong is None:
        note("Holding both gradients against finite differences.")
        judge_the_gradient(sides, found, found.cause)
    if is_found and found.cause:
        note("Writing a reproducer.")
        found.reproducer = make_reproducer(sides, found, found.cause)
        if found.reproducer is None:
            found.gaps[Gap.NO_REPRODUCER] = ""
    note("Looking for what restores the numbers.")
    with sides.counting_for_the_remedy(found):
        restore_the_numbers(sides, found)
    if found.cause and found.conclusion is Conclusion.COMPUTATION:
        if found.cause.wrong is None and Gap.AT_A_KINK not in found.gaps:
            found.gaps[Gap.NO_REFERENCE] = ""
        found.known = known_cases(sides, found, found.cause)
