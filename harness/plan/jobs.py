"""A job: one case's scenarios on one column and backend, and the environment that they need."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from harness.corpus.case import Case, Role
from harness.environments.model import Request
from harness.plan.columns import Column
from harness.plan.options import Options
from harness.verdict.outcome import Outcome


@dataclass(frozen=True, eq=False)
class Job:
    """A scenario and its controls share a job, so they see the same environment."""

    case: Case
    column: Column
    backend: str
    # A request, or the interpreter of an existing environment; None where `refusal` says why not.
    wanted: Request | Path | None = None
    refusal: Outcome | None = None
    variables: Mapping[str, str] = field(default_factory=dict)
    options: Options = field(default_factory=Options)
    # The user named the backend, so its absence is an error.
    backend_required: bool = False
    # Only `run` gives a verdict. `explain` watches for leaks, and `collect` lists pytest's tests.
    mode: Literal["run", "explain", "collect", "pinpoint"] = "run"
    # What `pinpoint` asks of the run. Its `folder` may be written to, even when confined.
    task: Mapping[str, object] = field(default_factory=dict)
    # Goes before the others, to give a run something to show early.
    starts_first: bool = False
    # The case has no evidence from this backend on this kind of machine.
    is_first_observation: bool = False
    # Though a user's own file, it cannot reach the files around it, so its outcomes may be kept.
    is_self_contained: bool = False
    # Its controls run only once another scenario has failed, since a pass needs none.
    defers_controls: bool = False

    @property
    def request(self) -> Request | None:
        return self.wanted if isinstance(self.wanted, Request) else None

    def with_sources(self, sources: Sequence[str]) -> "Job":
        """The same job in an environment that differs only by the sources and what they force."""
        request = self.request
        return replace(self, wanted=request.with_sources(sources) if request else self.wanted)

    def lean(self) -> "Job":
        """The same job with just its bug scenarios, and their controls where they fail."""
        bugs = [each.name for each in self.case.scenarios if each.role is Role.BUG]
        return replace(self, case=self.case.selecting(bugs), defers_controls=True)

    def only(self, names: Collection[str]) -> "Job":
        """The same job with just these scenarios, and without their controls."""
        scenarios = tuple(replace(s, controls=()) for s in self.case.scenarios if s.name in names)
        return replace(self, case=replace(self.case, scenarios=scenarios))
