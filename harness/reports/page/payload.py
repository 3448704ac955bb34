"""What the page's script needs for searching and for opening a cell, packed to a fixed size."""

import base64
import gzip
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from harness.expectations.bug_history import BugHistory
from harness.expectations.search_index import clues_of
from harness.reports.output_diff import marked_rows
from harness.reports.page.answer_table import answer_table
from harness.reports.page.leak_summary import summarize_leak
from harness.reports.page.row_summaries import summarize_scenario
from harness.reports.run.grid import CaseRow, Lane, Table
from harness.results.model import Result, Run

MAX_PAYLOAD_BYTES = 4_000_000
MAX_TEXT_CHARACTERS = 12_000
MIN_TEXT_CHARACTERS = 120
# Tracebacks compress about sixfold, so this much text usually fits at the first try.
TEXT_BUDGET = 16_000_000
# The most results that keep their whole text, however large the run, because they are news.
MAX_NEWS_IN_FULL = 100

LEAK_MESSAGE = re.compile(r"^[\w.]+: Leaked (?:trace|sublevel) ", re.MULTILINE)
PLAIN_FIELDS = (
    *("status", "news", "duration", "cached", "date", "expected", "signature"),
    *("attempts", "failures", "masked_by", "unstable", "command"),
)


def pack_payload(run: Run, tables: Sequence[Table], histories: Mapping[str, BugHistory]) -> str:
    """The script's data as gzipped JSON in base64, which no text inside can break out of."""
    texts = {text for result in run.results for text in (result.output, result.detail)}
    limit = MAX_TEXT_CHARACTERS
    while sum(min(len(text), limit) for text in texts) > TEXT_BUDGET:
        limit = limit * 3 // 4
    known = {id: _known(history) for id, history in histories.items()}
    while True:
        document = _Packer(run, max(limit, MIN_TEXT_CHARACTERS), histories, known).document(tables)
        data = json.dumps(document, separators=(",", ":")).encode()
        packed = base64.b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()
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


def _known(history: BugHistory) -> dict[str, object]:
    return {
        "projects": history.projects,
        "library": history.library if history.bug_whens else "",
        "silent": history.is_silent,
        "source": history.info.source,
        "answers": answer_table(history),
    }


def _leak_summary(result: Result) -> str | None:
    """The detail has only the start of the message; the traceback ends with more of it."""
    if not LEAK_MESSAGE.match(result.detail):
        return None
    found = LEAK_MESSAGE.search(result.output)
    return summarize_leak(result.output[found.start() :] if found else result.detail)


class _Packer:
    """Stores each distinct text and environment once; results refer to them by index."""

    def __init__(
        self,
        run: Run,
        text_limit: int,
        histories: Mapping[str, BugHistory],
        known: Mapping[str, dict[str, object]],
    ) -> None:
        self.run = run
        self.histories = histories
        self.known = known
        self.text_limit = text_limit
        self.texts: dict[str, int] = {"": 0}
        self.environments: dict[tuple[object, ...], int] = {}
        self.changes = {change.key: change for change in run.changes}
        self.marked = marked_rows(run)
        self.in_full = set([result.key for result in run.results if result.news][:MAX_NEWS_IN_FULL])

    def document(self, tables: Sequence[Table]) -> dict[str, object]:
        return {
            "tables": [
                {"lanes": table.lanes, "rows": [self._row(row, table.lanes) for row in table.rows]}
                for table in tables
            ],
            "texts": list(self.texts),
            "environments": list(self.environments),
            "earlierRuns": self.run.earlier_runs,
            "trails": [[t.case, t.column, t.backend, t.states] for t in self.run.trails],
        }

    def _row(self, row: CaseRow, lanes: Sequence[Lane]) -> dict[str, object]:
        history = self.histories[row.info.id]
        results = [result for cell in row.cells for result in cell.results]
        clues = clues_of(history.info, results)
        signatures = [asdict(each) | {"names": each.names} for each in clues.signatures]
        return {
            **self.known[row.info.id],
            "clues": asdict(clues) | {"signatures": signatures},
            "id": row.info.id,
            "title": row.info.title,
            "tags": row.info.tags,
            "states": [cell.state for cell in row.cells],
            "scenarios": [
                {
                    "name": scenario.name,
                    "role": scenario.role,
                    "env": history.scenario(scenario.name).env,
                    "code": history.code_of(scenario.name),
                    "story": summarize_scenario(scenario, row, lanes, history),
                    "rules": row.info.known_failures.get(scenario.name, []),
                    "results": [r and dict(self._fields(r)) for r in scenario.results],
                }
                for scenario in row.scenarios
            ],
        }

    def _fields(self, result: Result) -> Iterator[tuple[str, object]]:
        yield from ((name, value) for name in PLAIN_FIELDS if (value := getattr(result, name)))
        limit = MAX_TEXT_CHARACTERS if result.key in self.in_full else self.text_limit
        yield "detail", self._text(result.detail, limit)
        yield "output", self._text(result.output, limit)
        if result.printed:
            # Whole, since the marks count its rows. A result holds at most 16,000 characters of it.
            yield (
                "printed",
                [self._text(result.printed, len(result.printed)), self.marked.get(result.key, [])],
            )
        if leak := _leak_summary(result):
            yield "leak", self._text(leak, limit)
        packages, commits = tuple(result.packages.items()), tuple(result.commits.items())
        environment = result.python, result.device, packages, commits
        yield "environment", self.environments.setdefault(environment, len(self.environments))
        if change := self.changes.get(result.key):
            yield "change", [change.before, change.since, change.differences]

    def _text(self, text: str, limit: int) -> int:
        return self.texts.setdefault(shorten(text, limit), len(self.texts))
