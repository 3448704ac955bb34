"""The `search` workflow: ranks the cases by how well they fit some words, a link or a log.

reports/page/assets/search.js does the same on the page, and a test holds the two together.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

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
# JAX raises these of many mistakes and many bugs, in much the same words.
_COMMON_ERROR = re.compile(r"leaked (?:trace|sublevel)|tracer\w*error|concretizationtypeerror")
# So many frames of a stack with no error line must be a case's own.
MIN_SHARED_FRAMES = 3


class Reason(NamedTuple):
    points: float
    why: str
    # It tells this bug from others that fail in the same way.
    is_telling: bool = True


class Ranked(NamedTuple):
    id: str
    why: str
    # The log has such an error as the case has, but nothing shows that it comes from there.
    is_only_of_the_kind: bool


@dataclass(frozen=True)
class Match:
    history: BugHistory
    why: str
    is_only_of_the_kind: bool


def readable_part(typed: str) -> str:
    """The text without its colours, and of a long log only the ends."""
    if len(typed) > 2 * MAX_CHARACTERS:
        typed = f"{typed[:MAX_CHARACTERS]}\n{typed[-MAX_CHARACTERS:]}"
    return re.sub(r"\x1b\[[\d;]*m|[\r\ufeff]", "", typed).strip()


class Query:
    def __init__(self, typed: str) -> None:
        raw = readable_part(typed)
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
        self.has_a_common_error = bool(_COMMON_ERROR.search(self.text))
        # A pattern may be anchored to the start of the message, which follows the class's name.
        self.messages = [raw, *(raw[found.end() :][:5000] for found in exceptions)]


def search(workspace: Workspace, text: str) -> tuple[list[Match], int]:
    """The matches, best first, and the number of cases searched."""
    histories = {history.info.id: history for history in histories_of(workspace.select())}
    recorded: dict[str, list[Result]] = defaultdict(list)
    for result in recorded_results(workspace.snapshot):
        recorded[result.case].append(result)
    ranked = rank([clues_of(history.info, recorded[id]) for id, history in histories.items()], text)
    matches = [Match(histories[id], why, is_of_the_kind) for id, why, is_of_the_kind in ranked]
    return matches, len(histories)


def rank(cases: Sequence[Clues], text: str) -> list[Ranked]:
    """Each case that fits, best first."""
    query = Query(text)
    found = []
    for clues in cases:
        if reasons := _reasons(clues, query):
            # Without a stack, nothing could tell one case of a kind from another.
            is_of_the_kind = bool(query.frames) and not any(each.is_telling for each in reasons)
            why = "; ".join(each.why for each in reasons)
            why = f"only of the same kind: {why}" if is_of_the_kind else why
            points = round(sum(each.points for each in reasons), 6)
            found.append((is_of_the_kind, -points, Ranked(clues.id, why, is_of_the_kind)))
    return [ranked for _, _, ranked in sorted(found)]


def _reasons(clues: Clues, query: Query) -> list[Reason]:
    reasons = list(_by_name(clues, query))
    places = set(map(short, query.frames))
    shared = len(places & set(clues.frames))
    fits = [fit for each in clues.signatures if (fit := _by_signature(each, query, shared))]
    reasons += [max(fits, key=lambda fit: fit.points)] if fits else []
    needs_a_frame = any(signature.via for signature in clues.signatures)
    if any(len(line) >= MIN_QUOTED and line in query.text for line in clues.failures):
        is_telling = not needs_a_frame and not query.has_a_common_error
        reasons.append(Reason(8, "a run of it failed with this very line", is_telling))
    is_same_stack = query.is_stuck and shared >= max(MIN_SHARED_FRAMES, len(places) / 2)
    if shared and (reasons or is_same_stack):
        share = shared / len(places | set(clues.frames))
        reasons.append(Reason(20 * share, f"frames in common with its tracebacks: {shared}", False))
    called = next((name for name in clues.functions if name in query.names), "")
    if reasons and query.frames and called and not needs_a_frame:
        reasons.append(Reason(0, f"the log names {called}"))
    words = query.words
    if 0 < len(words) <= MAX_WORDS and all(word in clues.text for word in words):
        in_title = sum(word in clues.title for word in words) / len(words)
        place = "title" if in_title == 1 else "text"
        reasons.append(Reason(2 + 4 * in_title, f"its {place} has these words"))
    return reasons


def _by_name(clues: Clues, query: Query) -> Iterator[Reason]:
    for label in clues.labels:
        if label in query.labels or label[label.index("#") :] in query.labels:
            yield Reason(100, f"its report is {label}")
            break
    if clues.id in query.names:
        yield Reason(50, "the text names this case")


def _by_signature(signature: Signature, query: Query, shared_frames: int) -> Reason | None:
    name = next((name for name in signature.names if name in query.names), "")
    has_via = bool(signature.via) and any(_finds(signature.via, frame) for frame in query.frames)
    if signature.hangs:
        is_alike = query.is_stuck and (has_via if signature.via else shared_frames > 0)
        return Reason(6, "it hangs with a stack like this", has_via) if is_alike else None
    if signature.names and query.names_an_exception and not name:
        return None
    if signature.match and any(_finds(signature.match, text) for text in query.messages):
        fit = Reason(10, "the message fits its signature", not query.has_a_common_error)
    elif name.startswith("SIG"):
        fit = Reason(4, f"it crashes with {name}", False)
    elif query.is_stuck and shared_frames and any(n.startswith("SIG") for n in signature.names):
        fit = Reason(3, "it crashes with a stack like this", False)
    elif name and not signature.match:
        fit = Reason(2, f"it raises {name}", False)
    elif query.is_stuck and has_via:
        fit = Reason(0, "the log has no error line")
    else:
        return None
    if has_via:
        return Reason(fit.points + 10, f"{fit.why}, and a frame fits {signature.via}")
    if signature.via and query.frames:
        return Reason(fit.points / 10, f"{fit.why}, but no frame fits {signature.via}", False)
    return fit


def _finds(pattern: str, text: str) -> bool:
    try:
        return is_found(pattern, text)
    except SlowPattern:
        return False
