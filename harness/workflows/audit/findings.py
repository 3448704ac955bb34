"""Holds some versions against every known bug, and looks for the upgrade that clears the most."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from packaging.version import Version

from harness.expectations.affected import (
    Answer,
    AskedVersions,
    Basis,
    Judgement,
    applies,
    judge,
    working_workarounds,
)
from harness.expectations.bug_history import BugHistory
from harness.workflows.audit.targets import Target
from harness.workflows.audit.usage import Usage, Use


@dataclass(frozen=True)
class AuditEntry:
    story: BugHistory
    judgement: Judgement
    workarounds: list[str]
    uses: list[Use]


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
    stories: Sequence[BugHistory], target: Target, usage: Usage, ignored: Sequence[str]
) -> Audit:
    setup = target.setup
    kept = [story for story in stories if story.info.id not in ignored]
    notes = target.notes + usage.unread
    if not setup.has("jax") and any(applies(story, setup) for story in kept):
        # Every one of these libraries installs some JAX.
        setup = replace(setup, loose={**setup.loose, "jax": "the version of jax is not given"})
    elif not any(applies(story, setup) for story in stories):
        notes.append(
            "No known bug is about these packages: neither jax nor a library of it is here."
        )
    if not setup.backend and all(t.where.backend == "cpu" for story in kept for t in story.trials):
        notes.append("These pins have a GPU plugin, but every run on record was on a CPU.")
    entries = [
        AuditEntry(
            story,
            judge(story, setup),
            working_workarounds(story, setup),
            [use for use in usage.uses if use.api in story.info.apis],
        )
        for story in kept
        if applies(story, setup)
    ]
    entries += [
        AuditEntry(story, Judgement(Answer.UNDECIDED, Basis.NONE, reason), [], [])
        for story in (kept if target.is_partial else ())
        if not applies(story, setup) and any(map(setup.has, set(story.packages) - {"jax"}))
        if judge(story, setup).answer is not Answer.CLEAR
        for reason in [f"it needs {story.library}, which is not given"]
    ]
    entries.sort(key=lambda entry: (not entry.uses, not entry.story.is_silent))
    return Audit(replace(target, setup=setup), entries, len(stories), list(ignored), notes)


def with_runs(found: Audit, judgements: Mapping[str, Judgement]) -> Audit:
    """What was just run takes the place of what was inferred."""
    entries = [
        replace(entry, judgement=judgements.get(entry.story.info.id, entry.judgement))
        for entry in found.entries
    ]
    return replace(found, entries=entries)


def least_upgrade(found: Audit) -> Upgrade:
    """A package at a time, JAX first: the oldest release run that clears the most findings."""
    before = setup = found.target.setup
    affected = left = [entry.story for entry in found.answered(Answer.AFFECTED)]
    packages = {name for story in affected for name in story.packages} & set(setup.versions)
    for package in sorted(packages, key=lambda name: (name != "jax", name)):
        its = [story for story in left if package in story.packages]
        tried = {
            t.versions[package] for story in its for t in story.trials if package in t.versions
        }
        options = [
            replace(setup, versions={**setup.versions, package: version})
            for version in sorted(tried)
            if version > setup.versions[package]
        ]
        setup = max([setup, *options], key=lambda option: len(_with(Answer.CLEAR, its, option)))
        left = [story for story in left if judge(story, setup).answer is not Answer.CLEAR]
    versions = {name: new for name, new in setup.versions.items() if new != before.versions[name]}
    if not versions:
        return Upgrade()
    others = [e.story for e in found.entries if e.judgement.answer is not Answer.AFFECTED]
    others = [story for story in others if applies(story, setup)]
    clear = [e.story for e in found.answered(Answer.CLEAR)]
    return Upgrade(
        versions,
        clears=_with(Answer.CLEAR, affected, setup),
        brings=_with(Answer.AFFECTED, others, setup),
        unsettles=_with(Answer.UNDECIDED, clear, setup),
    )


def _with(answer: Answer, stories: Sequence[BugHistory], setup: AskedVersions) -> list[BugHistory]:
    return [story for story in stories if judge(story, setup).answer is answer]
