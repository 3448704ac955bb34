"""An audit's findings as text: those that matter in full, and the rest as a count."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap

from harness.corpus.workspace import Workspace
from harness.expectations.affected import Answer
from harness.expectations.ranking import Relevance, leads, rank
from harness.reports.answers.audit_notes import tell_unread
from harness.reports.bug_history import tell, tell_ground, tell_rating
from harness.reports.wording import count, first_line, join
from harness.results.storage import RecordedFailure, recorded_failures
from harness.workflows.audit.findings import Audit, AuditEntry
from harness.workflows.audit.relevance.matching import Sighting
from harness.workflows.audit.usage import Use

MAX_UNDECIDED = 12
MAX_USES = 5
# Tags of bugs that the versions alone do not decide.
CAVEATS = {"processor": "It depends on the processor.", "flaky": "It shows in some runs only."}
LESSER = {
    Relevance.POSSIBLE: "possible (your code uses the function, but does not show the trigger)",
    Relevance.UNSEEN: "unseen (your code lacks the function, though a library may call it)",
}


def finding_lines(found: Audit, corpus: Workspace, *, show_all: bool) -> Iterator[str]:
    """The findings, each after a blank line."""
    shown, rest = _split(found.answered(Answer.AFFECTED), show_all)
    failures = recorded_failures(corpus.snapshot) if shown else []
    for entry in shown:
        yield ""
        yield from _in_full(entry, found, failures)
    if not rest:
        return
    yield ""
    if rest[0].relevance:
        kinds = Counter(LESSER[entry.relevance] for entry in rest if entry.relevance)
        if not shown:
            yield "No finding is likely for your code."
    else:
        kinds = Counter(f"with an {entry.history.info.rating.trigger} trigger" for entry in rest)
    yield f"Not shown: {count(len(rest), 'finding')}, which --all lists."
    yield from (f"  {number} {kind}" for kind, number in kinds.items())
    if not rest[0].relevance:
        yield "  --source DIR tells which findings your code is likely to meet."


def undecided_lines(found: Audit, *, show_all: bool) -> Iterator[str]:
    """The undecided bugs by their reason: those that matter by name, and the rest as a count."""
    shown, rest = _split(found.answered(Answer.UNDECIDED), show_all)
    by_reason: dict[str, list[AuditEntry]] = defaultdict(list)
    for entry in shown:
        by_reason[tell_reason(entry, found)].append(entry)
    if shown:
        yield "\nUndecided:"
    for reason, entries in by_reason.items():
        yield f"  {reason}:"
        named = entries if show_all else entries[:MAX_UNDECIDED]
        for entry in named:
            used = f" (used at {_places(entry.uses)})" if entry.uses else ""
            yield f"    {entry.history.info.id}{used}"
        rest += entries[len(named) :]
    if rest:
        start = "  Not shown" if shown else "\nUndecided"
        yield f"{start}: {count(len(rest), 'case')}, which --all lists with the reasons."


def tell_reason(entry: AuditEntry, found: Audit) -> str:
    """The runs that an answer rests on, or why there is no answer."""
    unread = found.target.unread
    loose = {name: tell_unread(unread[name]) for name in entry.judgement.names if name in unread}
    parts = [tell_ground(entry.judgement, loose)]
    if entry.verified:
        status, detail = entry.verified
        parts.append(f"{status} when run here" + (f": {first_line(detail)}" if detail else ""))
    return "; ".join(filter(None, parts))


def _split(
    entries: Iterable[AuditEntry], show_all: bool
) -> tuple[list[AuditEntry], list[AuditEntry]]:
    shown: list[AuditEntry] = []
    rest: list[AuditEntry] = []
    for entry in sorted(entries, key=lambda each: rank(each.history, each.relevance)):
        if show_all or leads(entry.history, entry.relevance):
            shown.append(entry)
        else:
            rest.append(entry)
    return shown, rest


def _in_full(entry: AuditEntry, found: Audit, failures: Sequence[RecordedFailure]) -> Iterator[str]:
    history, info = entry.history, entry.history.info
    yield f"{info.id}{'  (silent wrong result)' if history.is_silent else ''}"
    caveats = [CAVEATS[tag] for tag in info.tags if tag in CAVEATS]
    yield f"  {' '.join([info.title, *caveats])}"
    # The docstring's first paragraph says what is right.
    about = info.description.removeprefix(info.title).strip().partition("\n\n")[0]
    yield from wrap(about, 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
    if entry.sighting and entry.uses:
        yield from _sighting_lines(entry.sighting)
    if example := _example(entry, found, failures):
        yield f"  example:    {example}"
    yield f"  {entry.judgement.basis + ':':11} {tell_reason(entry, found)}"
    yield f"  history:    {tell(history)}"
    yield f"  rating:     {tell_rating(info.rating)}"
    for name in entry.workarounds:
        variables = "".join(f", with {k}={v}" for k, v in history.scenario(name).env.items())
        yield f"  workaround: {name}{variables}"
        yield from (f"  {line}".rstrip() for line in history.code_of(name).split("\n")[1:])
    if info.issue:
        yield f"  report:     {info.issue}"
    if info.rating.fix:
        yield f"  fix:        {info.rating.fix}"


def _sighting_lines(sighting: Sighting) -> Iterator[str]:
    yield f"  used at:    {_places(sighting.marked or sighting.uses)}"
    if sighting.marked:
        marks = "; ".join(mark.text for mark in sighting.seen)
        yield f"  likely:     {marks or 'an ordinary use meets it'}"
    elif sighting.missing:
        yield f"  possible:   not seen: {'; '.join(mark.text for mark in sighting.missing)}"
    else:
        yield "  possible:   its trigger lies in values that the code does not show"


def _example(entry: AuditEntry, found: Audit, failures: Sequence[RecordedFailure]) -> str:
    """What the case said in a recorded run, on the user's versions if there was one."""
    history, versions = entry.history, found.target.versions
    own = [f for f in failures if f.case == history.info.id and f.scenario in entry.scenarios]
    same = [f for f in own if all(f.packages.get(p) == versions.get(p) for p in history.packages)]
    if not own:
        return ""
    failure = (same or own)[-1]
    text = first_line(failure.detail.removeprefix("AssertionError: "))
    ran_on = [f"{p} {failure.packages[p]}" for p in history.packages if p in failure.packages]
    return f"{text} (on {join(ran_on)})" if ran_on else text


def _places(uses: Iterable[Use]) -> str:
    return join(list(dict.fromkeys(map(str, uses))), MAX_USES)
