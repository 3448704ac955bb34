"""`nox -s bench_add -- [NAME ...] [--ablate]`: `jaxbugs add` on the reports of bench/reports."""

import argparse
import contextlib
import re
import tempfile
import time
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from unittest.mock import patch

from bench.intake_rules import Switch, switches
from harness.basics.errors import HarnessError, InputError
from harness.corpus.case import Role
from harness.execution.engine import Engine
from harness.plan.options import Options
from harness.reports.answers.add import refusal_text
from harness.workflows.add import search, witnesses
from harness.workflows.add.notes import NoteKind, Reason
from harness.workflows.add.proposal import AddOptions, propose
from harness.workflows.add.validation import Addition
from harness.workflows.add.workflow import draft_case
from harness.workflows.shared.session import open_session

REPORTS = Path(__file__).resolve().with_name("reports")
_PASSES_LATER = {NoteKind.PASSES_ON_NEWEST, NoteKind.PASSES_BEFORE_NEWEST}


class Grade(StrEnum):
    """From the worst to the best."""

    FALSE = "a false case"
    MISSED = "missed"
    BARE = "a true case without a control"
    CONTROLLED = "a true case with a control"
    TIMED = "timed, and slower"
    REFUSED = "no bug, and no case"


@dataclass(frozen=True)
class Label:
    """See labels.toml."""

    name: str
    kind: str
    shows: str = ""
    reported: Sequence[str] = ()


def labels() -> list[Label]:
    tables = tomllib.loads((REPORTS / "labels.toml").read_text())
    return [Label(name, **table) for name, table in tables.items()]


def measure(label: Label) -> tuple[Grade, str]:
    """Drafts a case of the report, and gives its grade and how it ended."""
    try:
        proposal = propose(AddOptions(str(REPORTS / f"{label.name}.md")), Options())
        with open_session(proposal.remaining(Options())) as session:
            return graded(label, draft_case(session, proposal))
    except (InputError, HarnessError) as error:
        return Grade.REFUSED if label.kind == "no bug" else Grade.MISSED, str(error)


def graded(label: Label, addition: Addition) -> tuple[Grade, str]:
    """A true case fails as its label says and, if the bug is fixed, passes on a later release."""
    if refusal := addition.refusal:
        is_slower = refusal.reason is Reason.SLOWER
        if label.kind == "no bug":
            return Grade.FALSE if is_slower else Grade.REFUSED, refusal_text(refusal)
        is_timed = is_slower and label.kind == "slower"
        return Grade.TIMED if is_timed else Grade.MISSED, refusal_text(refusal)
    assert addition.case
    bug = addition.finding.outcomes[addition.case.scenarios[0].name]
    failure = " ".join(f"{bug.detail} {bug.message}".split())
    passes_later = any(note.kind in _PASSES_LATER for note in addition.notes)
    is_true = (
        label.kind in ("fixed", "alive")
        and re.search(label.shows, failure)
        and passes_later == (label.kind == "fixed")
        and set(label.reported) <= set(addition.case.reported)
    )
    if not is_true:
        return Grade.FALSE, bug.detail
    controls = [each.name for each in addition.case.scenarios if each.role is Role.CONTROL]
    return Grade.CONTROLLED if controls else Grade.BARE, "; ".join([*controls, bug.detail])


def first_loss(switch: Switch, reports: Sequence[Label], grades: dict[str, Grade]) -> str:
    """The first report that gets a worse grade without the rule; empty if none does."""
    order = list(Grade)
    for label in reports:
        with switch.off():
            grade, _ = measure(label)
        if order.index(grade) < order.index(grades[label.name]):
            return f"{label.name}: {grade}"
    return ""


@contextlib.contextmanager
def _sparing() -> Iterator[None]:
    """Makes hundreds of measures cheap: nothing runs twice, and no other release is searched."""
    run = Engine.run
    with (
        patch.object(Engine, "run", lambda engine, jobs, **_: run(engine, jobs)),
        patch.object(search, "MAX_CANDIDATES", 0),
        patch.object(witnesses, "MAX_RELEASES_BETWEEN", 0),
    ):
        yield


def main() -> None:
    parser = argparse.ArgumentParser(prog="nox -s bench_add --", description=__doc__)
    parser.add_argument("names", nargs="*", help="only these reports")
    parser.add_argument(
        "--ablate",
        nargs="?",
        const=".",
        metavar="PATTERN",
        help="then switch off each rule of intake/ in turn, or those with such a name",
    )
    arguments = parser.parse_args()
    chosen = [each for each in labels() if each.name in arguments.names or not arguments.names]
    rules = [s for s in switches() if arguments.ablate and re.search(arguments.ablate, s.name)]
    grades, seconds = {}, {}
    # A rule can matter only to the reports on which it acted.
    acted_on: dict[str, list[Label]] = {rule.name: [] for rule in rules}
    sparing = _sparing() if rules else contextlib.nullcontext()
    # An empty folder, so that no case of the corpus has a say.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), sparing:
        print("| report | result | how it ended |\n| --- | --- | --- |")
        for label in chosen:
            started, acted = time.monotonic(), set[str]()
            with contextlib.ExitStack() as stack:
                for rule in rules:
                    stack.enter_context(rule.watched(acted))
                grades[label.name], ending = measure(label)
            seconds[label.name] = time.monotonic() - started
            for name in acted:
                acted_on[name].append(label)
            print(f"| {label.name} | {grades[label.name]} | {ending[:110]} |", flush=True)
        counts = Counter(grades.values())
        print("\n" + "; ".join(f"{grade}: {counts[grade]}" for grade in reversed(Grade)))
        if rules:
            print("\n| rule | acted on | without it |\n| --- | --- | --- |")
        for rule in rules:
            reports = sorted(acted_on[rule.name], key=lambda label: seconds[label.name])
            loss = first_loss(rule, reports, grades) or "**nothing is lost**"
            print(f"| {rule.name} | {len(reports)} | {loss} |", flush=True)


if __name__ == "__main__":
    main()
