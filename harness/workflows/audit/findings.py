"""Holds some versions against every known bug."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.corpus.yanked import Yanks
from harness.expectations.affected import (
    Answer,
    AskedVersions,
    Ground,
    Judgement,
    applies,
    judge,
    scenarios_not_clear,
    working_workarounds,
)
from harness.expectations.bug_history import BugHistory
from harness.expectations.defects import defects_among
from harness.expectations.ranking import Relevance
from harness.verdict.status import Status
from harness.workflows.audit.notes import NoKnownPackage, Note, OnlyCpuRuns, Yanked, leaves_doubt
from harness.workflows.audit.relevance.matching import Code, Sighting
from harness.workflows.audit.targets import Target
from harness.workflows.audit.usage import Usage, Use


@dataclass(frozen=True)
class AuditEntry:
    history: BugHistory
    judgement: Judgement
    workarounds: list[str]
    # Its bug scenarios that these versions have, or may have.
    scenarios: list[str]
    # None where no code was given.
    sighting: Sighting | None
    # With --verify, how its bug scenarios ended here, and the first one's detail that did not pass.
    verified: tuple[Status, str] | None = None

    @property
    def uses(self) -> list[Use]:
        return self.sighting.uses if self.sighting else []

    @property
    def relevance(self) -> Relevance | None:
        return self.sighting.relevance if self.sighting else None


@dataclass(frozen=True)
class Audit:
    target: Target
    # One for each known bug of these packages, the most pressing first.
    entries: list[AuditEntry]
    # The number of cases, and that of the distinct defects that are not ignored.
    known: int
    known_defects: int
    ignored: list[str]
    notes: list[Note]

    @property
    def cannot_tell(self) -> bool:
        """Whether something may be installed that was not audited, which bars an all-clear."""
        return bool(self.target.doubts) or any(map(leaves_doubt, self.notes))

    @property
    def verdict(self) -> Answer:
        """The answer as a whole. Undecided bugs of versions that were read do not change it."""
        if self.answered(Answer.AFFECTED):
            return Answer.AFFECTED
        return Answer.UNDECIDED if self.cannot_tell else Answer.CLEAR

    def answered(self, answer: Answer) -> list[AuditEntry]:
        return [entry for entry in self.entries if entry.judgement.answer is answer]


def libraries_of(histories: Sequence[BugHistory]) -> set[str]:
    """The packages that have known bugs."""
    libraries = {history.library for history in histories if history.library}
    for history in histories:
        # A project may publish under a longer name, as orbax does orbax-checkpoint.
        libraries |= {p for p in history.packages if p.startswith(f"{history.info.project}-")}
    return libraries


def audit(
    histories: Sequence[BugHistory],
    target: Target,
    usage: Usage,
    ignored: Sequence[str],
    yanks: Yanks | None = None,
) -> Audit:
    """Holds the target's versions against every known bug. Nothing is run."""
    setup = target.setup
    histories = [history for history in histories if not history.awaits_a_gpu]
    kept = [history for history in histories if history.info.id not in ignored]
    notes = [*_yanked(target, yanks or {}), *target.notes, *usage.unread]
    is_in_doubt = target.doubts or any(map(leaves_doubt, notes))
    if not (is_in_doubt or any(applies(history, setup) for history in histories)):
        notes.append(NoKnownPackage())
    backends = {each.where.backend for history in kept for each in history.observations}
    if setup.backend != "cpu" and backends <= {"cpu"}:
        notes.append(OnlyCpuRuns(setup.backend))
    judged = [(history, judge(history, setup)) for history in kept if applies(history, setup)]
    for history in kept:
        may_apply = target.is_partial and any(map(setup.has, set(history.packages) - {"jax"}))
        if (
            may_apply
            and not applies(history, setup)
            and judge(history, setup).answer is not Answer.CLEAR
        ):
            judged.append((history, Judgement(Ground.NEEDS_LIBRARY, names=[history.library])))
    entries = _entries(judged, setup, usage)
    return Audit(target, entries, len(histories), len(defects_among(kept)), list(ignored), notes)


def _entries(
    judged: Sequence[tuple[BugHistory, Judgement]], setup: AskedVersions, usage: Usage
) -> list[AuditEntry]:
    not_clear = [history for history, its in judged if its.answer is not Answer.CLEAR]
    apis = {api for history in not_clear for api in history.info.apis}
    code = None if usage.files is None else Code(usage.files, apis)
    entries = []
    for history, judgement in judged:
        is_clear = judgement.answer is Answer.CLEAR
        scenarios = [] if is_clear else scenarios_not_clear(history, setup)
        workarounds = working_workarounds(history, setup) if applies(history, setup) else []
        sighting = code.sighting(history, scenarios) if code else None
        entries.append(AuditEntry(history, judgement, workarounds, scenarios, sighting))
    # The order of --json, which is older than the ratings. The terminal goes by `rank`.
    entries.sort(
        key=lambda e: (e.relevance is not Relevance.LIKELY, not e.uses, not e.history.is_silent)
    )
    return entries


def _yanked(target: Target, yanks: Yanks) -> Iterator[Note]:
    for package, releases in yanks.items():
        for version, reason in releases.items():
            # A local part, like +cuda12, is a build of the same release.
            if target.versions.get(package, "").partition("+")[0] == version:
                yield Yanked(package, version, reason)
