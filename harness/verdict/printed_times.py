"""Finds the times that a program printed, in text that cannot be anything else. Pure.

`took 1.5 s` and `5 ms ± 20 µs` each tell one. `max 3.0 min 0.5`, `took 5 steps` and a
simulation's `time 0.5` tell none.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
SECONDS_IN = {
    **dict.fromkeys(("ns", "nsec", "nanoseconds"), 1e-9),
    **dict.fromkeys(("us", "\u00b5s", "\u03bcs", "usec", "microseconds"), 1e-6),
    **dict.fromkeys(("ms", "msec", "milliseconds"), 1e-3),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("minute", "minutes"), 60.0),
}
UNIT = rf"(?:{'|'.join(SECONDS_IN)})\b(?![\^*'-])"
# In `n 5 s 3`, the `s` names the next value.
NAMES_NO_VALUE = r"(?!\s*[:=]|\s+[-+\[]?\.?\d|\s+-?(?:nan|inf)\b)"

_CLOCKED = (
    r"(?i:\b(?:took|elapsed|latency|runtime"
    r"|(?:elapsed|wall|run|cpu|compile|compilation|execution)[ _]time)\b)[\s:=]*"
)
_ENDS = r"(?=\s*(?:$|[,;|)]))"
_DEVIATION = rf"\s*(?:\u00b1|\+/?-)\s*{NUMBER}"
_TIME = re.compile(
    rf"""(?<![\w.])(?P<minutes>\d+)min\ (?P<rest>\d+)s\b
       | {_CLOCKED}(?P<clocked>{NUMBER})(?:\ ?(?P<clocked_unit>{UNIT}|min\b(?!\ \d+s\b))|{_ENDS})
       | (?:\b(?i:time)\ ?[(\[_](?P<named_unit>{UNIT})[)\]]?|^\s*(?i:seconds))
         [\s:=]+(?P<named>{NUMBER}){_ENDS}
       | (?<![\w.:+-])(?!\d+s\b)(?P<plain>{NUMBER})(?:{_DEVIATION})?
         \ ?(?P<plain_unit>{UNIT}){NAMES_NO_VALUE}
       | (?<=[a-z]:)(?P<glued>{NUMBER})\ ?(?P<glued_unit>{UNIT}){NAMES_NO_VALUE}""",
    re.VERBOSE,
)
_IS_A_DEVIATION = re.compile(r"(?:\u00b1|\+/?-|\b(?:std|stdev|stddev|std\. dev\.|sd))[\s:=]*$")


class PrintedTime(NamedTuple):
    seconds: float
    # What one step of its last printed digit is worth, in seconds.
    step: float
    line: str


def printed_times(text: str) -> Iterator[PrintedTime]:
    """Each time that a text tells. Of a mean and its deviation, only the mean."""
    for line in text.split("\n"):
        for found in _TIME.finditer(line):
            if _IS_A_DEVIATION.search(line[max(found.start() - 20, 0) : found.start()]):
                continue
            if found["minutes"]:
                yield PrintedTime(60 * float(found["minutes"]) + float(found["rest"]), 1.0, line)
                continue
            form = next(name for name in ("clocked", "named", "plain", "glued") if found[name])
            unit = found[f"{form}_unit"] or "s"
            scale = SECONDS_IN["minutes" if unit == "min" else unit]
            yield PrintedTime(float(found[form]) * scale, last_step(found[form]) * scale, line)


def last_step(number: str) -> float:
    """What one step of a number's last printed digit is worth: 0.01 for `1.50`."""
    digits, _, exponent = number.strip().lower().partition("e")
    decimals = len(digits.partition(".")[2])
    return float(f"0.{'0' * decimals}1e{exponent or 0}") * 10
