"""Which Python a project has, and which of its pins hold with that Python on this platform."""

import platform
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from packaging.markers import Marker

from harness.corpus.requirements import major_minor
from harness.workflows.audit.pins import Form, Need, Pin

MINORS = range(7, 20)
_EXTRA = re.compile(r'extra [=!]= "[^"]*"|"[^"]*" (?:not )?in (?:extras|dependency_groups)')


@dataclass(frozen=True)
class Python:
    version: str
    # Nothing names this one alone, so it serves to read markers, and decides no bug.
    is_assumed: bool = False
    # None if it was typed or assumed.
    file: Path | None = None
    # If it is assumed, all that the project allows.
    allowed: tuple[str, ...] = ()


def choose_python(statements: Sequence[Sequence[Pin]], jax: Sequence[Pin]) -> Python:
    """The project's Python, from each file's pins of it, the file with the first say first.

    Failing an exact one, it is the oldest that the ranges allow and with which a pin of JAX holds.
    """
    here = platform.python_version()
    ranges: list[Pin] = []
    for statement in statements:
        pins = holding(statement, here)
        pins = [pin for pin in pins if pin.need is Need.REQUIRED] or pins
        exact = [pin for pin in pins if pin.form is Form.EXACT]
        if len({major_minor(pin.text) for pin in exact}) == 1:
            text = exact[0].text
            if not ranges or major_minor(text) in map(major_minor, _allowed_by(ranges)):
                return Python(text, file=exact[0].file)
        limits = [pin for pin in pins if pin.form is Form.RANGE and pin.text]
        if _allowed_by([*ranges, *limits]):
            ranges += limits
    allowed = _allowed_by(ranges)
    if len(allowed) == 1:
        narrowest = min(ranges, key=lambda pin: len(_allowed_by([pin])))
        return Python(major_minor(allowed[0]), file=narrowest.file)
    if not ranges:
        minor = int(here.split(".")[1])
        allowed.sort(key=lambda version: abs(int(version.split(".")[1]) - minor))
    version = next((each for each in allowed if holding(jax, each)), allowed[0])
    return Python(version, is_assumed=True, allowed=tuple(allowed))


def holding(pins: Sequence[Pin], python: str) -> list[Pin]:
    """The pins that hold here. One that holds only with some extra is optional."""
    held = []
    for pin in pins:
        if not pin.marker or _holds(pin.marker, python):
            is_extra = pin.need is Need.REQUIRED and re.search(r"extra|_groups", pin.marker)
            held.append(replace(pin, need=Need.OPTIONAL) if is_extra else pin)
    return held


def may_hold(pin: Pin, python: Python) -> bool:
    """Whether the pin holds here with some Python that the project may have."""
    return any(holding([pin], version) for version in python.allowed or [python.version])


def _allowed_by(ranges: Sequence[Pin]) -> list[str]:
    """Of each minor version of Python, the first release that all the ranges admit."""
    ranges = list({pin.text: pin for pin in ranges}.values())
    allowed = []
    for minor in MINORS:
        releases = (f"3.{minor}.{patch}" for patch in range(25))
        if first := next((r for r in releases if all(pin.admits(r) for pin in ranges)), None):
            allowed.append(first)
    return allowed


@cache
def _holds(marker: str, python: str) -> bool:
    full = python if python.count(".") > 1 else f"{python}.0"
    try:
        # An extra or a group may be installed, so it counts.
        wanted = Marker(_EXTRA.sub('os_name != ""', str(Marker(marker))))
        return wanted.evaluate({"python_version": major_minor(python), "python_full_version": full})
    except (ValueError, KeyError, RecursionError):
        # A marker that cannot be read rules nothing out.
        return True
