"""What a bug's own page says, beyond its timeline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from harness.corpus.case import Role, Signature
from harness.expectations.bug_history import BugHistory
from harness.reports.bug_history import tell_scenario
from harness.reports.page.catalog import Bug
from harness.reports.page.messages import leak_in, tell_signature, whole_message
from harness.reports.page.programs import DiffLine
from harness.reports.wording import first_line, join
from harness.results.model import Result
from harness.results.storage import RecordedFailure
from harness.verdict.status import Status


@dataclass(frozen=True)
class Symptom:
    scenario: str
    message: str
    traceback: str
    # Where the message is from.
    origin: str


@dataclass(frozen=True)
class WayOut:
    name: str
    role: Role
    # How it ended where the bug was reproduced.
    beside_the_bug: set[Status]
    story: str
    requires: str
    change: list[DiffLine]
    program: str

    @property
    def works(self) -> bool:
        return self.beside_the_bug == {Status.PASSED}


def symptoms_of(bug: Bug, recorded: Callable[[], Sequence[RecordedFailure]]) -> list[Symptom]:
    """What each bug scenario says: in this run, or else in the snapshot, or else by its rules."""
    symptoms: dict[str, Symptom] = {}
    for name in bug.history.named(Role.BUG):
        here = [r for r in bug.results if r.scenario == name and r.status is Status.REPRODUCED]
        rules = bug.info.known_failures.get(name, [])
        if here:
            symptom = _shown(bug, here[-1], "In this run")
        elif not rules:
            continue
        elif earlier := [r for r in recorded() if (r.case, r.scenario) == (bug.info.id, name)]:
            symptom = _shown(bug, earlier[-1], "In an earlier run")
        else:
            message = tell_signature(Signature.from_table(rules[0]))
            symptom = Symptom(name, message, "", "As its case expects it; this run did not show it")
        symptoms.setdefault(symptom.message, symptom)
    return list(symptoms.values())


def ways_out_of(bug: Bug) -> list[WayOut]:
    """The workarounds, those that work first; then the controls that passed beside the bug."""
    history, ways = bug.history, []
    for role in (Role.WORKAROUND, Role.CONTROL):
        for name in history.named(role):
            ends, change = _beside_the_bug(history, name), bug.programs.change(name)
            if role is Role.WORKAROUND or (ends == {Status.PASSED} and change):
                story, requires = tell_scenario(history, name), history.scenario(name).requires
                program = bug.programs.whole(name)
                ways.append(WayOut(name, role, ends, story, requires, change, program))
    return sorted(ways, key=lambda way: (way.role is Role.CONTROL, not way.works))


def _beside_the_bug(history: BugHistory, name: str) -> set[Status]:
    beside = history.observations_that(Status.REPRODUCED)
    return {each.statuses[name] for each in beside if name in each.statuses} - {Status.SKIPPED}


def _shown(bug: Bug, failure: Result | RecordedFailure, run: str) -> Symptom:
    names = dict.fromkeys([*bug.history.packages, bug.history.library, "jax"])
    versions = join([f"{n} {failure.packages[n]}" for n in names if n in failure.packages])
    message = whole_message(failure.detail, failure.output)
    if leak_in(failure.detail, failure.output):
        # The summary lacks the words that people search for.
        message = f"{first_line(failure.detail)}\n\n{message}"
    origin = f"{run}, on {versions}" if versions else run
    return Symptom(failure.scenario, message, failure.output, origin)
