"""Holds some versions against every known bug, and looks for the upgrade that clears the most."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from packaging.version import Version

from harness.expectations.affected import (
    Answer,
    AskedVersions,
    Ground,
    Judgement,
    applies,
    judge,
    working_workarounds,
)
from harness.expectations.bug_history import BugHistory
from harness.verdict.status import Status
from harness.workflows.audit.targets import Target
from harness.workflows.audit.usage import Usage, Use


@dataclass(frozen=True)
class AuditEntry:
    history: BugHistory
    judgement: Judgement
    workarounds: list[str]
    uses: list[Use]
    # With --verify, how its bug scenarios ended here, and the first one's detail that did not pass.
    verified: tuple[Status, str] | None = None


@dataclass(frozen=True)
class Upgrade:
    versions: dict[str, Version] = field(default_factory=dict)
    clears: list[BugHistory] = field(default_factory=list)
    brings: list[BugHistory] = field(default_factory=list)
    # Bugs that these versions are clear of, and the upgrade's are not known to be.
    unsettles: list[BugHistory] = field(default_factory=list)


@dataclass(frozen=True)
class Audit:
    target: Target
    # One for each known bug of these packages, the most pressing first.
    entries: list[AuditEntry]
    known: int
    ignored: list[str]
    notes: list[str]

    def answered(self, answer: Answer) -> list[AuditEntry]:
        return [entry for entry in self.entries if entry.judgement.answer is answer]


def audit(
    histories: Sequence[BugHistory], target: Target, usage: Usage, ignored: Sequence[str]
) -> Audit:
    """Holds the target's versions against every known bug. Nothing is run."""
    setup = target.setup
    kept = [history for history in histories if history.info.id not in ignored]
    notes = target.notes + usage.unread
    if not setup.has("jax") and any(applies(history, setup) for history in kept):
        # Every one of these libraries installs some JAX.
        setup = replace(setup, loose={**setup.loose, "jax": "the version of jax is not given"})
    elif not any(applies(history, setup) for history in histories):
        notes.append(
            "No known bug is about these packages: neither jax nor a library of it is here."
        )
    if not setup.backend and all(
        t.where.backend == "cpu" for history in kept for t in history.observations
    ):
        notes.append("These pins have a GPU plugin, but every run on record was on a CPU.")
    entries = [
        AuditEntry(
            history,
            judge(history, setup),
            working_workarounds(history, setup),
            [use for use in usage.uses if use.api in history.info.apis],
        )
        for history in kept
        if applies(history, setup)
    ]
    for history in kept:
        may_apply = target.is_partial and any(map(setup.has, set(history.packages) - {"jax"}))
        if (
            may_apply
            and not applies(history, setup)
            and judge(history, setup).answer is not Answer.CLEAR
        ):
            judgement = Judgement(Ground.NEEDS_LIBRARY, names=[history.library])
            entries.append(AuditEntry(history, judgement, [], []))
    entries.sort(key=lambda entry: (not entry.uses, not entry.history.is_silent))
    return Audit(replace(target, setup=setup), entries, len(histories), list(ignored), notes)


def least_upgrade(found: Audit) -> Upgrade:
    """The oldest releases that clear the most findings, a package at a time and JAX first."""
    before = setup = found.target.setup
    affected = left = [entry.history for entry in found.answered(Answer.AFFECTED)]
    packages = {name for history in affected for name in history.packages} & set(setup.versions)
    for package in sorted(packages, key=lambda name: (name != "jax", name)):
        its = [history for history in left if package in history.packages]
        tried = {
            t.versions[package]
            for history in its
            for t in history.observations
            if package in t.versions
        }
        options = [
            replace(setup, versions={**setup.versions, package: version})
            for version in sorted(tried)
            if version > setup.versions[package]
        ]
        setup = max([setup, *options], key=lambda option: len(_with(Answer.CLEAR, its, option)))
        left = [history for history in left if judge(history, setup).answer is not Answer.CLEAR]
    versions = {name: new for name, new in setup.versions.items() if new != before.versions[name]}
    if not versions:
        return Upgrade()
    others = [e.history for e in found.entries if e.judgement.answer is not Answer.AFFECTED]
    others = [history for history in others if applies(history, setup)]
    clear = [e.history for e in found.answered(Answer.CLEAR)]
    return Upgrade(
        versions,
        clears=_with(Answer.CLEAR, affected, setup),
        brings=_with(Answer.AFFECTED, others, setup),
        unsettles=_with(Answer.UNDECIDED, clear, setup),
    )


def _with(
    answer: Answer, histories: Sequence[BugHistory], setup: AskedVersions
) -> list[BugHistory]:
    return [history for history in histories if judge(history, setup).answer is answer]
