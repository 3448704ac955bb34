"""What running a scenario showed, before anyone has judged it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

# Stands for the middle of a long output.
CUT = "[...]"


class Ending(StrEnum):
    PASSED = "passed"
    RAISED = "raised"
    SIGNAL = "signal"
    EXITED = "exited"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    # These two say nothing about the scenario.
    SKIPPED = "skipped"
    ERROR = "error"


class StackFrame(NamedTuple):
    # Relative to site-packages, or to the folder of the case.
    file: str
    line: int
    function: str


@dataclass(frozen=True)
class Outcome:
    ending: Ending
    # The exception's class or the signal's name.
    name: str = ""
    # The exception's message, a dead process's stderr, or the reason that nothing ran.
    message: str = ""
    # Each frame as `path:function`, relative to site-packages.
    frames: tuple[str, ...] = ()
    # The class and message of each exception that it was raised from.
    causes: Sequence[Sequence[str]] = ()
    exit_code: int | None = None
    # How far the process came: loading (the file), running (the scenario) or finished.
    phase: str = "running"
    detail: str = ""
    output: str = ""
    # What it wrote to stdout.
    printed: str = ""
    # A whole program's new files: where they are kept for now, and the values in them, as text.
    written_to: str = ""
    wrote: str = ""
    duration: float = 0.0
    # Where it was measured, the bytes that a pass took at its peak beyond importing JAX.
    memory: int | None = None
    attempts: int = 0
    failures: int = 0
    date: str = ""
    cached: bool = False
    # A second run ended the same way.
    confirmed: bool = False
    unstable: bool = False
    # The tests that pytest collected, and what it had to leave out to do so.
    tests: Sequence[str] = ()
    note: str = ""
    # What the leak watcher recorded, where the scenario ran under it.
    watched: Mapping[str, Any] = field(default_factory=dict)
    # Its whole stack, outermost first, and then any that its message quotes, like a callback's.
    traceback: tuple[StackFrame, ...] = ()

    @property
    def results(self) -> str:
        """All that `--compare output` follows."""
        return f"{self.printed}\n{self.wrote}" if self.wrote else self.printed

    @property
    def ran(self) -> bool:
        return self.ending not in (Ending.SKIPPED, Ending.ERROR)

    @property
    def passed(self) -> bool:
        return self.ending is Ending.PASSED


def skipped(reason: str) -> Outcome:
    return Outcome(Ending.SKIPPED, detail=reason)


def errored(reason: str) -> Outcome:
    return Outcome(Ending.ERROR, detail=reason)


ONLY_ON_THE_CPU = skipped("it sets JAX_PLATFORMS=cpu, so it has no result on a GPU")
