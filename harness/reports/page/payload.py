"""What the page's script needs in two parts: for searching, and later for opening a cell."""

import base64
import gzip
import json
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache

from harness.corpus.case import Role
from harness.expectations.ranking import rank
from harness.expectations.search_index import clues_of
from harness.reports.output_diff import marked_rows
from harness.reports.page.answer_table import kept_answer_table
from harness.reports.page.bars import letters_of
from harness.reports.page.catalog import Bug, Catalog
from harness.reports.page.messages import leak_in, tell_expected, whole_message
from harness.reports.page.releases import ReleaseNotes, upgrade_data
from harness.reports.page.row_summaries import summarize_scenario
from harness.reports.run.grid import ScenarioRow
from harness.results.model import Result

MAX_PAYLOAD_BYTES = 4_000_000
MAX_TEXT_CHARACTERS = 12_000
MIN_TEXT_CHARACTERS = 120
# Tracebacks compress about sixfold, so this much text usually fits at the first try.
TEXT_BUDGET = 16_000_000
# The most results that keep their whole text, however large the run, because they are news.
MAX_NEWS_IN_FULL = 100

PLAIN_FIELDS = (
    *("status", "news", "duration", "cached", "date"),
    *("attempts", "failures", "masked_by", "unstable", "command"),
)


def pack_index(catalog: Catalog, notes: dict[str, list[ReleaseNotes]]) -> str:
    """All that the first screen and a search need. The rows are in the order of the list."""
    return _packed(
        {
            "lanes": [table.lanes for table in catalog.tables],
            "order": [[row.info.id for row in table.rows] for table in catalog.tables],
            "rows": [_indexed(bug, catalog) for bug in catalog.bugs],
            "releases": upgrade_data(notes),
        }
    )


def pack_cells(catalog: Catalog) -> str:
    """The scenarios and results of each row, cut to a fixed size."""
    texts = {text for result in catalog.run.results for text in (result.output, result.detail)}
    limit = MAX_TEXT_CHARACTERS
    while sum(min(len(text), limit) for text in texts) > TEXT_BUDGET:
        limit = limit * 3 // 4
    described = {bug: [_described(each, bug) for each in bug.row.scenarios] for bug in catalog.bugs}
    while True:
        packed = _packed(_Packer(catalog, max(limit, MIN_TEXT_CHARACTERS)).document(described))
        if len(packed) <= MAX_PAYLOAD_BYTES or limit <= MIN_TEXT_CHARACTERS:
            return packed
        limit = int(limit * 0.7 * MAX_PAYLOAD_BYTES / len(packed))


def shorten(text: str, limit: int) -> str:
    """Both ends of a text: a traceback ends with its error, and a message starts with it."""
    if len(text) <= limit:
        return text
    half = limit // 2
    cut = f"[{len(text) - 2 * half:,} characters cut; results.json has them]"
    return f"{text[:half]}\n{cut}\n{text[-half:]}"


def _packed(document: object) -> str:
    """Gzipped JSON in base64, which no text inside can break out of."""
    data = json.dumps(document, separators=(",", ":")).encode()
    return base64.b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()


def _indexed(bug: Bug, catalog: Catalog) -> dict[str, object]:
    history, info = bug.history, bug.info
    clues = clues_of(info, bug.results)
    signatures = [asdict(each) | {"names": each.names} for each in clues.signatures]
    news: set[str] = {result.news for result in bug.results if result.news}
    if news:
        news.add("any")
    if any(result.unstable for result in bug.results):
        news.add("unstable")
    if info.id in catalog.moved:
        news.add("moved")
    return {
        "id": info.id,
        "title": info.title,
        "tags": info.tags,
        "projects": history.projects,
        "library": history.library if bug.is_known else "",
        "known": bug.is_known,
        # Cases with one cause count once, and those with none not at all.
        "cause": history.cause if bug.is_known and history.is_defect else "",
        "rank": int("".join(str(int(part)) for part in rank(history))),
        "leads": bug.leads,
        "needsGpu": any(each.backend == "gpu" for each in bug.timelines),
        "answers": kept_answer_table(history),
        "bars": {each.package: [letters_of(each), each.others] for each in bug.timelines},
        "clues": vars(clues) | {"signatures": signatures},
        "table": [table.owner for table in catalog.tables].index(bug.table.owner),
        "states": [cell.state for cell in bug.row.cells],
        "kept": [catalog.kept_in(info.id, lane) for lane in bug.table.lanes],
        "news": sorted(news),
    }


def _described(scenario: ScenarioRow, bug: Bug) -> dict[str, object]:
    name = scenario.name
    change = [] if scenario.role is Role.BUG else bug.programs.change(name)
    return {
        "name": name,
        "role": scenario.role,
        "program": bug.programs.whole(name),
        "change": [[line.sign, line.parts] for line in change],
        "story": summarize_scenario(scenario, bug.row, bug.table.lanes, bug.history),
        "rules": bug.info.known_failures.get(name, []),
    }


class _Packer:
    """Stores each distinct text and environment once; results refer to them by index."""

    def __init__(self, catalog: Catalog, text_limit: int) -> None:
        self.run = run = catalog.run
        self.text_limit = text_limit
        self.texts: dict[str, int] = {"": 0}
        self.environments: dict[tuple[object, ...], int] = {}
        self.changes = {change.key: change for change in run.changes}
        self.marked = marked_rows(run)
        self.in_full = set([result.key for result in run.results if result.news][:MAX_NEWS_IN_FULL])
        self.tell_expected = cache(tell_expected)

    def document(self, described: dict[Bug, list[dict[str, object]]]) -> dict[str, object]:
        return {
            "rows": [self._row(bug, scenarios) for bug, scenarios in described.items()],
            "texts": list(self.texts),
            "environments": list(self.environments),
            "earlierRuns": self.run.earlier_runs,
            "trails": [[t.case, t.column, t.backend, t.states] for t in self.run.trails],
        }

    def _row(self, bug: Bug, described: list[dict[str, object]]) -> dict[str, object]:
        scenarios = [
            about | {"results": [r and dict(self._fields(r)) for r in scenario.results]}
            for about, scenario in zip(described, bug.row.scenarios, strict=True)
        ]
        return {"source": bug.info.source, "scenarios": scenarios}

    def _fields(self, result: Result) -> Iterator[tuple[str, object]]:
        yield from ((name, value) for name in PLAIN_FIELDS if (value := getattr(result, name)))
        limit = MAX_TEXT_CHARACTERS if result.key in self.in_full else self.text_limit
        if result.expected:
            yield "expected", self.tell_expected(result.expected)
        yield "detail", self._text(whole_message(result.detail, result.output), limit)
        yield "output", self._text(result.output or _dump_of(result), limit)
        if result.printed:
            # Whole, since the marks count its rows. A result holds at most 16,000 characters of it.
            yield (
                "printed",
                [self._text(result.printed, len(result.printed)), self.marked.get(result.key, [])],
            )
        packages, commits = tuple(result.packages.items()), tuple(result.commits.items())
        environment = result.python, result.device, packages, commits
        yield "environment", self.environments.setdefault(environment, len(self.environments))
        if change := self.changes.get(result.key):
            yield "change", [change.before, change.since, change.differences]

    def _text(self, text: str, limit: int) -> int:
        return self.texts.setdefault(shorten(text, limit), len(self.texts))


def _dump_of(result: Result) -> str:
    """JAX's own words of a leak, which the panel shows only in summary."""
    return result.detail if leak_in(result.detail, "") else ""
