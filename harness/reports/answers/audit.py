"""An audit, as text and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from harness.corpus.workspace import Workspace
from harness.expectations.affected import Answer
from harness.expectations.bug_history import BugHistory
from harness.expectations.defects import defects_among
from harness.reports.answers.audit_compatibility import (
    broken_lines,
    broken_summary,
    compatibility_json,
    compatibility_notes,
    deprecated_lines,
    name_lines,
    names_json,
)
from harness.reports.answers.audit_findings import finding_lines, tell_reason, undecided_lines
from harness.reports.answers.audit_notes import tell_corpus, tell_note, tell_unread
from harness.reports.bug_history import rating_as_json, tell, tell_uncounted
from harness.reports.wording import count, join
from harness.workflows.audit.compatibility import Compatibility
from harness.workflows.audit.findings import Audit, AuditEntry
from harness.workflows.audit.notes import Why, Yanked
from harness.workflows.audit.relevance.matching import Sighting
from harness.workflows.audit.upgrade import Upgrade

VERDICTS = {
    Answer.AFFECTED: "findings",
    Answer.UNDECIDED: "cannot tell",
    Answer.CLEAR: "none found",
}


def audit_lines(
    found: Audit, fit: Compatibility, upgrade: Upgrade, corpus: Workspace, *, show_all: bool = False
) -> Iterator[str]:
    """What cannot work, the findings that matter, a count of the rest, and the way out."""
    if fit.is_broken:
        yield from broken_lines(fit)
        yield ""
    yield from _opening_lines(found)
    yield tell_corpus(corpus)
    if deprecated := list(deprecated_lines(fit)):
        yield ""
        yield from deprecated
    yield from finding_lines(found, corpus, show_all=show_all)
    yield from undecided_lines(found, show_all=show_all)
    yield ""
    if fit.is_broken:
        yield broken_summary(fit)
    yield headline(found)
    if found.ignored:
        yield f"Ignored: {join(found.ignored)}."
    yield from _upgrade_lines(upgrade)
    yield from _notes(found)
    yield from compatibility_notes(fit)


def _opening_lines(found: Audit) -> Iterator[str]:
    """What was audited, and where that was read."""
    target = found.target
    named = {
        name for entry in found.entries for name in (entry.history.library, *entry.history.axes)
    }
    versions = [f"{n} {v}" for n, v in sorted(target.versions.items()) if n in named]
    if named & set(target.versions) - {"python"}:
        backend = target.setup.backend
        yield f"Audited {join(versions)}{f', on a {backend.upper()}' if backend else ''}."
    if target.files:
        python = target.python
        origin = f"; Python {python.version} is from {python.file}" if python.file else ""
        yield f"Read {join(list(map(str, target.files)))}{origin}."


def _notes(found: Audit) -> Iterator[str]:
    doubts = found.target.doubts
    yield from (f"Not audited: {tell_unread(each)}." for each in doubts)
    if pins := [f"{each.package}==VERSION" for each in doubts if each.why is not Why.OWN]:
        yield f"To audit more, name a lock file or a venv, or add {' '.join(pins)}."
    yield from map(tell_note, found.notes)


def headline(found: Audit) -> str:
    """The answer in a sentence or two. It counts distinct defects."""
    findings = [entry.history for entry in found.answered(Answer.AFFECTED)]
    defects = defects_among(findings)
    silent = len(defects_among(history for history in findings if history.is_silent))
    undecided = defects_among(entry.history for entry in found.answered(Answer.UNDECIDED)) - defects
    known = count(found.known_defects, "known bug")
    if found.verdict is Answer.UNDECIDED:
        why = "not all that may be installed was audited"
        if names := [each.package for each in found.target.doubts]:
            why = f"no one version of {join(names)} was read"
        return f"Cannot tell which of the {known} you have: {why}."
    text = f"Found {len(defects) or 'none'} of the {known}"
    text += f", {silent} of them silent wrong results" if silent else ""
    text += f"; {len(undecided)} undecided." if undecided else "."
    return f"{text} {tell_uncounted(len(findings) - len(defects))}".strip()


def audit_json(
    found: Audit, fit: Compatibility, upgrade: Upgrade, corpus: Workspace
) -> dict[str, object]:
    def ids(histories: Sequence[BugHistory]) -> list[str]:
        return [history.info.id for history in histories]

    return {
        "summary": f"{broken_summary(fit)} {headline(found)}".strip(),
        "verdict": VERDICTS[Answer.AFFECTED if fit.is_broken else found.verdict],
        **compatibility_json(fit),
        "findings": [_entry_json(entry, found) for entry in found.answered(Answer.AFFECTED)],
        "undecided": [_entry_json(entry, found) for entry in found.answered(Answer.UNDECIDED)],
        "clear": ids([entry.history for entry in found.answered(Answer.CLEAR)]),
        "ignored": found.ignored,
        "known": found.known,
        "upgrade": {name: str(version) for name, version in upgrade.versions.items()},
        "upgrade_clears": ids(upgrade.clears),
        "upgrade_brings": ids(upgrade.brings),
        "upgrade_leaves_undecided": ids(upgrade.unsettles),
        "upgrade_checked": upgrade.checked,
        "upgrade_removes": names_json(upgrade.removes),
        "packages": found.target.versions,
        "backend": found.target.setup.backend or None,
        "files": list(map(str, found.target.files)),
        "corpus": {
            "bundled": corpus.is_bundled or corpus.with_bundled,
            "folder": None if corpus.is_bundled else str(corpus.cases),
        },
        "unread": [
            {"package": each.package, "why": each.why, "reason": tell_unread(each)}
            for each in found.target.doubts
        ],
        "yanked": [asdict(note) for note in found.notes if isinstance(note, Yanked)],
        "notes": [*_notes(found), *compatibility_notes(fit)],
    }


def _entry_json(entry: AuditEntry, found: Audit) -> dict[str, object]:
    history, info, sighting = entry.history, entry.history.info, entry.sighting or Sighting()
    return {
        "case": info.id,
        "title": info.title,
        "issue": info.issue,
        "tags": info.tags,
        "evidence": entry.judgement.basis or None,
        "reason": tell_reason(entry, found),
        "story": tell(history),
        "fixed_in": {name: str(version) for name, version in history.fixed_in.items()},
        "workarounds": [
            {"scenario": name, "env": history.scenario(name).env, "code": history.code_of(name)}
            for name in entry.workarounds
        ],
        **rating_as_json(info.rating),
        "used_at": list(dict.fromkeys(map(str, entry.uses))),
        "relevance": entry.relevance,
        "marked_at": list(dict.fromkeys(map(str, sighting.marked))),
        "missing_marks": [mark.text for mark in sighting.missing],
    }


def _upgrade_lines(upgrade: Upgrade) -> Iterator[str]:
    def names(histories: Sequence[BugHistory]) -> str:
        return join([history.info.id for history in histories])

    if not upgrade.versions:
        return
    pins = " ".join(f"{name}=={version}" for name, version in upgrade.versions.items())
    yield f"The least upgrade that clears the most, {len(upgrade.clears)}: {pins}"
    yield f"  It brings in {names(upgrade.brings) or 'none of the known bugs'}."
    if upgrade.unsettles:
        yield f"  It leaves undecided {names(upgrade.unsettles)}."
    if upgrade.removes:
        yield "  It removes names that your code uses:"
        yield from (f"    {line}" for used in upgrade.removes for line in name_lines(used))
    if upgrade.checked:
        yield f"  The table of libraries shows it to work for {join(upgrade.checked)}."
    yield "  Whether your other packages accept these versions was not checked."
