"""Holds a failure against a signature, and derives a signature from a failure."""

import re
from collections.abc import Sequence

from harness.basics.patterns import SlowPattern, is_explosive, is_found
from harness.corpus.case import Rule, Signature
from harness.verdict.outcome import Ending, Outcome, errored

MAX_PATTERN = 70
# What differs between two runs of one failure: addresses, ids, paths, times and values.
_VOLATILE = re.compile(
    r"""0x[0-9a-fA-F]+
      | (?<![\w.])(?:~|\.{1,2}|<\w+>)?(?:/[^\s/:'"(),]+){2,}
      | \b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b
      | \b(?=[a-f]*\d)[0-9a-f]{8,}\b
      | (?<![A-Za-z\d])[-+]?\d+(?:[.:]\d+)*(?:e[-+]?\d+)?
      | \d{4,}""",
    re.VERBOSE,
)
_LOG_PREFIX = re.compile(r"^(?:[IWEF]\d{4} |\d{4}-\d\d-\d\d ).*?\] ")
_FATAL_LINE = re.compile(r"check failed|fatal|assert|abort|terminate|corrupt|invalid", re.I)
_NUMPY_PREAMBLE = re.compile(r"(Not equal to tolerance|Arrays are not|Items are not).*")


def matches(rule: Signature, outcome: Outcome) -> bool:
    """Whether the outcome has the signature. A rule's `when` plays no part."""
    return (
        _is_same_kind(rule, outcome)
        and is_found(rule.match, outcome.message)
        and (not rule.via or any(is_found(rule.via, frame) for frame in outcome.frames))
    )


def vetted(rules: Sequence[Rule], outcome: Outcome) -> Outcome:
    """The outcome, or an error where a rule's pattern cannot be held against it in time."""
    try:
        missed = [rule for rule in rules if not matches(rule, outcome)]
    except SlowPattern as error:
        return errored(str(error))
    if len(missed) < len(rules):
        return outcome
    for rule in missed:
        if _is_same_kind(rule, outcome) and is_explosive(rule.match):
            return errored(str(SlowPattern(rule.match)))
    return outcome


def _is_same_kind(rule: Signature, outcome: Outcome) -> bool:
    ending = outcome.ending
    if rule.raises:
        return ending is Ending.RAISED and outcome.name in rule.names
    if rule.signal:
        return ending is Ending.SIGNAL and outcome.name in rule.signal
    if rule.exit is not None:
        exited = ending is Ending.EXITED or outcome.name == "SystemExit"
        return exited and outcome.exit_code == rule.exit
    if rule.hangs:
        # A slow import is not the hang.
        return ending is Ending.TIMEOUT and outcome.phase != "loading"
    # Only `--match` alone makes a rule of no kind.
    return ending in (Ending.RAISED, Ending.SIGNAL, Ending.EXITED)


def observed_signature(outcome: Outcome) -> Signature | None:
    """A signature that this failure and its repeats have; None where no rule could name it."""
    match outcome.ending:
        case Ending.RAISED:
            return Signature(
                raises=(outcome.name,), match=stable_pattern(headline(outcome.message))
            )
        case Ending.SIGNAL:
            return Signature(
                signal=(outcome.name,), match=stable_pattern(fatal_line(outcome.message))
            )
        case Ending.EXITED:
            return Signature(
                exit=outcome.exit_code, match=stable_pattern(fatal_line(outcome.message))
            )
        case Ending.TIMEOUT if outcome.phase != "loading":
            return Signature(hangs=True)
    return None


def same_outcome(first: Outcome, second: Outcome) -> bool:
    same_signature = observed_signature(first) == observed_signature(second)
    return first.ending is second.ending and same_signature


def headline(message: str) -> str:
    """The first line that says what went wrong. NumPy puts its own line before the caller's."""
    lines = [line.strip() for line in message.split("\n", 20)[:20]]
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if line:
            return following if following and _NUMPY_PREAMBLE.fullmatch(line) else line
    return ""


def fatal_line(stderr: str) -> str:
    """The line in which a dying process said why, if it did."""
    lines = (line.strip() for line in stderr.splitlines() if _FATAL_LINE.search(line))
    return _LOG_PREFIX.sub("", next(lines, ""))


def in_words(pattern: str) -> str:
    """A `stable_pattern` as people read it, with dots for what it leaves open."""
    return re.sub(r"\\(.)|\.\*", lambda found: found[1] or " ... ", pattern)


def stable_pattern(line: str) -> str:
    """A regular expression for the start of the line, with what is volatile left open."""
    pieces: list[str] = []
    room = MAX_PATTERN
    for piece in _VOLATILE.split(line[:1000]):
        if len(piece) > room:
            pieces.append(piece[:room].rpartition(" ")[0] or ("" if pieces else piece[:room]))
            break
        # Bare punctuation between two values varies with them.
        if re.search(r"[^\W\d_]", piece) or not pieces:
            pieces.append(piece)
            room -= len(piece) + 2
    # A word that comes again narrows nothing, and multiplies the ways in which a match can fail.
    kept = list(dict.fromkeys(piece.strip() for piece in pieces if piece.strip()))[:5]
    return ".*".join(re.sub(r"([][\\.^$*+?{}|()])", r"\\\1", piece) for piece in kept)
