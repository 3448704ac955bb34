"""Runs a program on its two releases, plainly or with a task for the probe, within a budget."""

import math
import os
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import msgspec

from harness.basics.errors import HarnessError
from harness.corpus.case import WHOLE_FILE, Case, Scenario
from harness.execution.findings import Finding
from harness.plan.jobs import Job
from harness.verdict.behaviour import Behaviour
from harness.verdict.outcome import Ending, Outcome
from harness.verdict.printed import Printout
from harness.verdict.status import Status
from harness.workflows.pinpoint.model import Pinpointed
from harness.workflows.shared.session import Session

T = TypeVar("T")
SIDES = (0, 1)


class OutOfBudget(Exception):
    """No time is left for another run."""


@dataclass
class Sides:
    session: Session
    # Each has one scenario.
    jobs: Sequence[Job]
    deadline: float
    # Of the whole program.
    runs: int = 0

    def __post_init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=self.session.supervisor.scratch))
        self.findings: list[Finding] = []

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def job(self, side: int, variables: Mapping[str, str] | None = None, **task: object) -> Job:
        """With a task's `name`, the probe watches the run."""
        job = self.jobs[side]
        [scenario] = job.case.scenarios
        env = {**scenario.env, **(variables or {})}
        if "XLA_FLAGS" in (variables or {}) and "XLA_FLAGS" in scenario.env:
            env["XLA_FLAGS"] = f"{scenario.env['XLA_FLAGS']} {env['XLA_FLAGS']}"
        scenario = replace(scenario, env=env, repeat=1, timeout=max(self.seconds_left, 1))
        return replace(
            job,
            case=replace(job.case, scenarios=(scenario,)),
            mode="pinpoint" if "name" in task else "run",
            task={**task, "folder": str(self.folder)},
        )

    def script_job(self, side: int, source: str, variables: Mapping[str, str] | None = None) -> Job:
        """A script of ours, in the program's environment."""
        job = self.job(side, variables)
        scenario = Scenario(WHOLE_FILE, env=job.case.scenarios[0].env)
        path = self.folder / "reproducer.py"
        return replace(job, case=Case(path, source, "", "", (scenario,), plain=True))

    def run(self, *jobs: Job, together: bool = False) -> list[Outcome]:
        """Raises OutOfBudget, or a HarnessError if one could not be run at all."""
        if self.seconds_left <= 0:
            raise OutOfBudget
        engine = self.session.engine
        findings = engine.run_together(jobs) if together else engine.run(jobs, fresh=True)
        self.findings = self.findings or findings
        own = [job for job in jobs if job.case.path == self.jobs[0].case.path]
        self.runs += sum(job.task.get("name") != "try" for job in own)
        outcomes = [next(iter(finding.outcomes.values())) for finding in findings]
        for job, outcome in zip(jobs, outcomes, strict=True):
            if outcome.ending is Ending.TIMEOUT and self.seconds_left <= 0:
                raise OutOfBudget
            if not outcome.ran:
                raise HarnessError(f"on {job.column.name}: {outcome.detail}")
        return outcomes

    def run_side_by_side(self, **task: object) -> Outcome:
        """The first release leads and the second follows, through two pipes. Gives the second's."""
        pipes = Path(tempfile.mkdtemp(dir=self.folder))
        questions, answers = str(pipes / "questions"), str(pipes / "answers")
        os.mkfifo(questions)
        os.mkfifo(answers)
        leader = self.job(0, name="lead", pipes=[(questions, "rb"), (answers, "wb")])
        follower = self.job(
            1, None, name="follow", pipes=[(questions, "wb"), (answers, "rb")], **task
        )
        return self.run(leader, follower, together=True)[1]

    @contextmanager
    def counting_for_the_remedy(self, found: Pinpointed) -> Iterator[None]:
        before = self.runs
        try:
            yield
        finally:
            found.remedy_runs = self.runs - before

    def path(self, name: str) -> str:
        return str(self.folder / name)


def told(outcome: Outcome, shape: type[T]) -> T | None:
    """What the probe reported; None if it never came to."""
    try:
        return msgspec.convert(outcome.watched, shape)
    except msgspec.ValidationError:
        return None


def behaviour_of(*outcomes: Outcome) -> Behaviour:
    """How some runs of one side ended, and what they printed and wrote."""
    first = outcomes[0]
    printout = Printout.of(*(outcome.results for outcome in outcomes))
    return Behaviour(Status.PASSED if first.passed else Status.FAILED, None, first.detail, printout)


def distance(one: Behaviour, other: Behaviour) -> float:
    """The largest gap between two sides' steady numbers, as a share of their size."""
    mine, theirs = one.measure, other.measure
    if not (isinstance(mine, Printout) and isinstance(theirs, Printout) and one.is_alike(other)):
        return math.inf
    largest = 0.0
    for these, those in mine.compared(theirs).differences:
        values = [[value for line in lines for value in line.values] for lines in (these, those)]
        if len(values[0]) != len(values[1]):
            return math.inf
        for a, b in zip(*values, strict=True):
            if a.wavers or b.wavers or a.first.agrees(b.first):
                continue
            sizes = (a.first.size, b.first.size) if a.is_number and b.is_number else (math.nan,) * 2
            if not all(map(math.isfinite, sizes)):
                return math.inf
            largest = max(largest, abs(sizes[0] - sizes[1]) / (max(map(abs, sizes)) or 1))
    return largest
