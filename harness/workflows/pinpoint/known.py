"""Tells which known cases a cause is, by their functions and by running them."""

from dataclasses import replace

from harness.corpus.case import Case, Role
from harness.corpus.conditions import release_in
from harness.corpus.workspace import Workspace
from harness.expectations.affected import Answer, AskedVersions, applies, judge
from harness.expectations.bug_history import histories_of
from harness.verdict.status import Status
from harness.workflows.pinpoint.model import Cause, Pinpointed
from harness.workflows.pinpoint.sides import SIDES, OutOfBudget, Sides

MOST_TRIED = 6
_EVERYWHERE = {"jit", "grad", "vmap", "array", "asarray", "add", "mul", "sub", "sum", "mean"}


def known_cases(sides: Sides, found: Pinpointed, cause: Cause) -> list[str]:
    """The cases that share a function with the cause, and that come and go with it when run."""
    cases = {case.id: case for case in Workspace.of_known_bugs(bundled=True).select()}
    setups = [_versions(sides, side) for side in SIDES]
    # A function that is traced anew has many operations that are not at fault.
    operations = [] if cause.is_traced_otherwise else cause.operations
    names = {*(name.rpartition(".")[2] for name in cause.functions), *operations}
    names = {*names, cause.call.name, cause.library.function if cause.library else ""} - _EVERYWHERE
    of_its_kind: list[tuple[int, str, int]] = []
    others: list[tuple[int, str, int]] = []
    for history in histories_of(list(cases.values())):
        shared = names & {api.rpartition(".")[2] for api in history.info.apis}
        is_of_gradients = "gradient" in history.info.tags
        is_alike = history.is_silent and (cause.is_derivative or not is_of_gradients)
        lacks_devices = "multi-device" in history.info.tags and found.recorded[0].devices == 1
        can_show = not lacks_devices and not history.awaits_a_gpu
        if shared and is_alike and can_show and applies(history, setups[0]):
            for bad in SIDES if cause.wrong is None else [cause.wrong]:
                on_bad, on_good = (judge(history, setups[side]).answer for side in (bad, 1 - bad))
                if on_bad is not Answer.CLEAR and on_good is not Answer.AFFECTED:
                    group = of_its_kind if is_of_gradients == cause.is_derivative else others
                    group.append((-len(shared), history.info.id, bad))

    def confirmed(suspects: list[tuple[int, str, int]]) -> list[str]:
        tried = sorted(suspects)[:MOST_TRIED]
        return [id for _, id, bad in tried if _comes_and_goes_alike(sides, found, cases[id], bad)]

    # A bug of plain values can spoil a gradient too, but may only share its releases by chance.
    return confirmed(of_its_kind) or confirmed(others)


def _versions(sides: Sides, side: int) -> AskedVersions:
    packages = sides.findings[side].where.packages.items()
    releases = {name: release for name, text in packages if (release := release_in(text))}
    return AskedVersions(releases, set(), "cpu")


def _comes_and_goes_alike(sides: Sides, found: Pinpointed, case: Case, bad: int) -> bool:
    """It shows on the one side, and neither on the other nor with the program's remedy."""
    if sides.seconds_left <= 0:
        raise OutOfBudget
    bugs = [scenario.name for scenario in case.scenarios if scenario.role is Role.BUG]
    jobs = [replace(job, case=case).only(bugs) for job in sides.jobs]
    others = [jobs[1 - bad]]
    if found.remedy:
        others.append(replace(jobs[bad], variables=found.remedy.variables))
    shown, *gone = sides.session.run([jobs[bad], *others])
    return any(
        shown.verdict(scenario).status is Status.REPRODUCED
        and all(each.outcomes[scenario.name].passed for each in gone)
        for scenario in shown.judged
    )
