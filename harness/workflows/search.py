"""The `search` workflow: ranks the cases by how well they fit some words, a link or a log.

reports/page/assets/search.js does the same on the page, and a test holds the two together.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.basics.patterns import SlowPattern, is_found
from harness.corpus.case import Signature
from harness.corpus.workspace import Workspace
from harness.expectations.bug_history import BugHistory, histories_of
from harness.expectations.search_index import Clues, clues_of, frames_in, labels_in, plain, short
from harness.results.model import Result
from harness.results.storage import recorded_results

# Of a longer log, this much of each end is read.
MAX_CHARACTERS = 100_000
MAX_MESSAGES = 20
# A shorter failure, such as "timeout", would be found inside too many logs.
MIN_QUOTED = 20
MAX_WORDS = 12
SIGNALS = {
    "SIGSEGV": r"segmentation fault|segfault|exit (?:code|status) (?:139|-11)",
    "SIGABRT": r"\baborted\b|abort trap|exit (?:code|status) (?:134|-6)",
}
_EXCEPTION = re.compile(r"\b(\w*(?:Error|Exception)):\s*", re.ASCII)
_CRASH = re.compile(r"fatal python error|segmentation fault|\bsig(?:segv|abrt|bus|ill|fpe)\b")
_FILLER = {"a", "an", "and", "in", "is", "of", "on", "the", "to", "with"}
Reason = tuple[float, str]


@dataclass(frozen=True)
class Match:
    history: BugHistory
    why: str


class Query:
    def __init__(self, typed: str) -> None:
        if len(typed) > 2 * MAX_CHARACTERS:
            typed = f"{typed[:MAX_CHARACTERS]}\n{typed[-MAX_CHARACTERS:]}"
        raw = re.sub(r"\x1b\[[\d;]*m|[\r\ufeff]", "", typed).strip()
        exceptions = list(_EXCEPTION.finditer(raw))[-MAX_MESSAGES:]
        self.text = plain(raw)
        self.words = [word for word in self.text.split() if word not in _FILLER]
        self.frames = frames_in(raw)
        self.names = set(re.findall(r"\w+", raw, re.ASCII))
        self.names |= {name for name, words in SIGNALS.items() if re.search(words, self.text)}
        self.labels = labels_in(raw) + re.findall(r"(?<![\w.-])[\w.-]*#\d+", self.text)
        if self.frames or exceptions:
            # In a log, #3 counts threads or frames.
            self.labels = [label for label in self.labels if not label.startswith("#")]
        self.names_an_exception = bool(exceptions)
        # A stack with neither an exception nor a crash.
        self.is_stuck = bool(self.frames) and not exceptions and not _CRASH.search(self.text)
        # A pattern may be anchored to the start of the message, which follows the class's name.
        self.messages = [raw, *(raw[found.end() :][:5000] for found in exceptions)]


def search(workspace: Workspace, text: str) -> tuple[list[Match], int]:
    """The matches, best first, and the number of cases searched."""
    histories = {history.info.id: history for history in histories_of(workspace.select())}
    recorded: dict[str, list[Result]] = defaultdict(list)
    for result in recorded_results(workspace.snapshot):
        recorded[result.case].append(result)
    ranked = rank([clues_of(history.info, recorded[id]) for id, history in histories.items()], text)
    return [Match(histories[id], why) for id, why in ranked], len(histories)


def rank(cases: Sequence[Clues], text: str) -> list[tuple[str, str]]:
    """The id of each case that fits, and why."""
    query = Query(text)
    found = [(clues.id, reasons) for clues in cases if (reasons := _reasons(clues, query))]
    found.sort(key=lambda each: (-round(sum(points for points, _ in each[1]), 6), each[0]))
    return [(id, "; ".join(why for _, why in reasons)) for id, reasons in found]


def _reasons(clues: Clues, query: Query) -> list[Reason]:
    reasons = list(_by_name(clues, query))
    shared = set(map(short, query.frames)) & set(clues.frames)
    fits = [fit for each in clues.signatures if (fit := _by_signature(each, query, len(shared)))]
    reasons += [max(fits, key=lambda fit: fit[0])] if fits else []
    if any(len(line) >= MIN_QUOTED and line in query.text for line in clues.failures):
        reasons.append((8, "a run of it failed with this very line"))
    if reasons and shared:
        share = len(shared) / len({*map(short, query.frames), *clues.frames})
        reasons.append((20 * share, f"frames in common with its tracebacks: {len(shared)}"))
    words = query.words
    if 0 < len(words) <= MAX_WORDS and all(word in clues.text for word in words):
        in_title = sum(word in clues.title for word in words) / len(words)
        reasons.append(
            (2 + 4 * in_title, f"its {'title' if in_title == 1 else 'text'} has these words")
        )
    return reasons


def _by_name(clues: Clues, query: Query) -> Iterator[Reason]:
    for label in clues.labels:
        if label in query.labels or label[label.index("#") :] in query.labels:
            yield 100, f"its report is {label}"
            break
    if clues.id in query.names:
        yield 50, "the text names this case"


def _by_signature(signature: Signature, query: Query, shared_frames: int) -> Reason | None:
    name = next((name for name in signature.names if name in query.names), "")
    has_via = bool(signature.via) and any(_finds(signature.via, frame) for frame in query.frames)
    if signature.hangs:
        is_alike = query.is_stuck and (has_via if signature.via else shared_frames > 0)
        return (6, "it hangs with a stack like this") if is_alike else None
    if signature.names and query.names_an_exception and not name:
        return None
    if signature.match and any(_finds(signature.match, text) for text in query.messages):
        points, why = 10, "the message fits its signature"
    elif name.startswith("SIG"):
        points, why = 4, f"it crashes with {name}"
    elif query.is_stuck and shared_frames and any(n.startswith("SIG") for n in signature.names):
        points, why = 3, "it crashes with a stack like this"
    elif name and not signature.match:
        points, why = 2, f"it raises {name}"
    else:
        return None
    if has_via:
        return points + 10, f"{why}, and a frame fits {signature.via}"
    if signature.via and query.frames:
        return points / 10, f"{why}, but no frame fits {signature.via}"
    return points, why


def _finds(pattern: str, text: str) -> bool:
    try:
        return is_found(pattern, text)
    except SlowPattern:
        return False
