"""Asks pytest, in each job's environment, which tests a user's file has. Each is a scenario."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from harness.basics.errors import HarnessError, InputError, suggest
from harness.corpus.case import WHOLE_FILE, Case, Scenario
from harness.corpus.script import distribution_of
from harness.corpus.user_files.project import Surroundings
from harness.plan.jobs import Job
from harness.verdict.outcome import Outcome
from harness.workflows.shared.session import Session

# Each test costs a process, and in it pytest collects the whole file.
MAX_TESTS = 1000
_COLLECTING = "(collecting its tests)"


def with_tests(session: Session, jobs: Sequence[Job], *, stops_early: bool = False) -> list[Job]:
    """The jobs, with a scenario for each test that pytest finds in any job's environment.

    With `stops_early`, it is an error if there are several files and all lack a package.
    """
    asking = [
        replace(
            job, mode="collect", case=replace(job.case, scenarios=(_like(job.case, _COLLECTING),))
        )
        for job in jobs
        if job.case.pytest and not job.case.pytest.is_collected
    ]
    if not asking:
        return list(jobs)
    paths = list(dict.fromkeys(job.case.path for job in asking))
    answers: dict[str, list[Outcome]] = {}
    if stops_early and len(asking) == len(jobs) and len(paths) > 1:
        # One file tells of a conftest.py that all share.
        answers = _ask(session, [job for job in asking if job.case.path == paths[0]])
        is_shared = len({tuple(Surroundings(path).conftests) for path in paths}) == 1
        if is_shared and all(map(_is_in_conftest, *answers.values())):
            _refuse_if_all_lack(answers, len(paths))
        answers |= _ask(session, [job for job in asking if job.case.path != paths[0]])
        _refuse_if_all_lack(answers, len(paths))
    answers = answers or _ask(session, asking)
    cases = {job.case.id: job.case for job in jobs if job.case.id in answers}
    collected = {id: _collected(case, answers[id]) for id, case in cases.items()}
    return [replace(job, case=collected.get(job.case.id, job.case)) for job in jobs]


def _ask(session: Session, jobs: Sequence[Job]) -> dict[str, list[Outcome]]:
    answers: dict[str, list[Outcome]] = {}
    for finding in session.run(jobs):
        answers.setdefault(finding.job.case.id, []).append(finding.outcomes[_COLLECTING])
    return answers


def _is_in_conftest(outcome: Outcome) -> bool:
    return any(frame.file.endswith("conftest.py") for frame in outcome.traceback)


def _refuse_if_all_lack(answers: Mapping[str, Sequence[Outcome]], files: int) -> None:
    """A part of a package that is missing, as of JAX, is a result and no such error."""
    outcomes = [outcome for each in answers.values() for outcome in each]
    found = [re.fullmatch(r"No module named '(\w+)'", outcome.message) for outcome in outcomes]
    if all(found):
        packages = sorted({distribution_of(each[1]) for each in found if each})
        raise HarnessError(
            f"none of the {files} test files loads without {' and '.join(packages)}; "
            f"declare that among the project's test requirements, or pass --with {packages[0]}"
        )


def _like(case: Case, name: str) -> Scenario:
    """A scenario with the file's --env, --raises and --match."""
    return replace(case.scenarios[0], name=name, hollow="", unreachable="")


def _collected(case: Case, answers: Sequence[Outcome]) -> Case:
    assert case.pytest
    selection = case.pytest.selection
    own = [s for s in case.scenarios if s.name == WHOLE_FILE or s.unreachable]
    names = list(dict.fromkeys(name for answer in answers for name in answer.tests))
    guessed = [s.name for s in case.scenarios if s not in own]
    # Where the file loads nowhere, each test that it seems to have will show why.
    scenarios = [*(_like(case, name) for name in names or selection or guessed), *own]
    for wanted in selection:
        if not any(_is_part_of(scenario.name, wanted) for scenario in scenarios):
            raise InputError(f"{case.path}: has no test {wanted!r}; {suggest(wanted, names)}")
    chosen = [
        s for s in scenarios if not selection or any(_is_part_of(s.name, w) for w in selection)
    ]
    if len(chosen) > MAX_TESTS:
        raise InputError(
            f"{case.path}: has {len(chosen):,} tests, over the limit of {MAX_TESTS:,}; "
            "name some, as in FILE::TEST."
        )
    notes = dict.fromkeys(answer.note for answer in answers if answer.note)
    return replace(
        case,
        scenarios=tuple({scenario.name: scenario for scenario in chosen}.values()),
        reading=(*case.reading, *notes),
        pytest=replace(case.pytest, is_collected=True),
    )


def _is_part_of(name: str, wanted: str) -> bool:
    return name == wanted or name.startswith((f"{wanted}::", f"{wanted}[", f"{wanted}@"))
