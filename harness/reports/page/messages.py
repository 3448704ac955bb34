"""A failure as its reader meets it: the whole message, and a signature without its pattern."""

import re
import tomllib

from harness.corpus.case import Signature
from harness.reports.page.leak_summary import summarize_leak

LEAK_MESSAGE = re.compile(r"^[\w.]+: Leaked (?:trace|sublevel) ", re.MULTILINE)
# One piece of a pattern: what stands for many texts, or else one character with its count.
_PIECE = re.compile(
    r"(?P<unseen>\(\?[aimsx]+\)|\\[AZbB]|[$^])"
    r"|(?P<space>\\[sn][+*?]?| [+*?])"
    r"|(?P<many>(?:\\[dwDWS]|\[(?:\\.|[^\]])+\]|\.|\((?:\\.|[^()])*\))(?:[+*?]|\{[\d,]+\})*)"
    r"|(?P<one>\\.|.)(?P<times>(?:[+*?]|\{[\d,]+\})*)",
    re.DOTALL,
)


def whole_message(detail: str, output: str) -> str:
    """The detail is one line. NumPy, for one, gives the wrong and the right values below it."""
    if leak := leak_in(detail, output):
        return leak
    name = re.match(r"\w+(?=:)", detail)
    starts = list(re.finditer(rf"^[\w.]*\b{name[0]}:", output, re.MULTILINE)) if name else []
    if not starts:
        return detail
    return output[starts[-1].start() :].partition("\n--------------------\n")[0].strip()


def leak_in(detail: str, output: str) -> str | None:
    """What leaked and who holds it. The traceback has more of that message than the detail."""
    if not LEAK_MESSAGE.match(detail):
        return None
    found = LEAK_MESSAGE.search(output)
    return summarize_leak(output[found.start() :] if found else detail)


def tell_expected(rule: str) -> str:
    """A rule, given as a header has it, like `ValueError: dtype … is not valid`."""
    try:
        signature = Signature.from_table(tomllib.loads(f"rule = {rule}")["rule"])
    except (ValueError, AttributeError):
        return rule
    return tell_signature(signature)


def tell_signature(signature: Signature) -> str:
    ending = " or ".join(signature.names) or "a failure"
    if signature.hangs:
        ending = "a hang"
    elif signature.exit is not None:
        ending = f"exit code {signature.exit}"
    words, frame = _words_of(signature.match), _words_of(signature.via)
    return ending + (f": {words}" if words else "") + (f" (through {frame})" if frame else "")


def _words_of(pattern: str) -> str:
    """What every text that fits has, with … for the rest. Empty where that would mislead."""
    if re.search(r"\(\?[aims]*x|\(\?<?[!=]", pattern):
        return ""
    words = ""
    for piece in _PIECE.finditer(pattern):
        if piece["space"]:
            words += " "
        elif piece["many"] or piece["times"]:
            words += "…"
        elif piece["one"] in ("(", ")"):
            return ""
        elif piece["one"]:
            words += " or " if piece["one"] == "|" else piece["one"][-1]
    return re.sub("…+", "…", words).strip()
