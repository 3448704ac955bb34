"""Looks for the least upgrade that clears the most findings, among sets that work together."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from packaging.version import Version

from harness.expectations.affected import Answer, AskedVersions, applies, judge
from harness.expectations.bug_history import BugHistory
from harness.expectations.libraries.pairs import JAX
from harness.workflows.audit.compatibility import Compatibility, UsedName
from harness.workflows.audit.findings import Audit


@dataclass(frozen=True)
class Upgrade:
    versions: dict[str, Version] = field(default_factory=dict)
    clears: list[BugHistory] = field(default_factory=list)
    brings: list[BugHistory] = field(default_factory=list)
    # Bugs that these versions are clear of, and the upgrade's are not known to be.
    unsettles: list[BugHistory] = field(default_factory=list)
    # The project's libraries that the table shows to work with the upgrade's JAX.
    checked: list[str] = field(default_factory=list)
    removes: list[UsedName] = field(default_factory=list)


def least_upgrade(found: Audit, fit: Compatibility) -> Upgrade:
    """The oldest releases that clear the most findings, a package at a time and JAX first.

    A library that would not work beside the new JAX moves with it.
    """
    before = setup = found.target.setup
    affected = [entry.history for entry in found.answered(Answer.AFFECTED)]
    packages = {name for history in affected for name in history.packages} & set(setup.versions)
    for package in sorted(packages, key=lambda name: (name != JAX, name)):
        left = [each for each in affected if judge(each, setup).answer is not Answer.CLEAR]
        its = [history for history in left if package in history.packages]
        tried = {run.versions.get(package) for history in its for run in history.observations}
        newer = sorted(each for each in tried if each and each > setup.versions[package])
        sets = (fit.made_to_work({**setup.versions, package: version}) for version in newer)
        options = [replace(setup, versions=versions) for versions in sets if versions]
        setup = max([setup, *options], key=lambda option: len(_with(Answer.CLEAR, its, option)))
    versions = {name: new for name, new in setup.versions.items() if new != before.versions[name]}
    if not versions:
        return Upgrade()
    others = [e.history for e in found.entries if e.judgement.answer is not Answer.AFFECTED]
    others = [history for history in others if applies(history, setup)]
    clear = [e.history for e in found.answered(Answer.CLEAR)]
    is_in_the_table = JAX in setup.versions and fit.table.column(setup.versions[JAX])
    return Upgrade(
        versions,
        clears=_with(Answer.CLEAR, affected, setup),
        brings=_with(Answer.AFFECTED, others, setup),
        unsettles=_with(Answer.UNDECIDED, clear, setup),
        checked=fit.checkable(before.versions) if is_in_the_table else [],
        removes=fit.names_lost_in(versions[JAX]) if JAX in versions else [],
    )


def _with(
    answer: Answer, histories: Sequence[BugHistory], setup: AskedVersions
) -> list[BugHistory]:
    return [history for history in histories if judge(history, setup).answer is answer]
