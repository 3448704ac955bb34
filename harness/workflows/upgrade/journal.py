"""Reads what the plugin (probe/suite/) wrote of one run of a suite.

A run is a folder with a subfolder for each launch of pytest. A launch leaves out what earlier ones
finished, so one mechanism carries a run past a crash, and past Ctrl-C.
"""

import contextlib
import json
import re
import signal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness.verdict.outcome import Ending, Outcome, StackFrame
from harness.workflows.upgrade.model import Gap

# The id of pytest's own start: its plugins, its options and the first conftest.py.
SESSION = ""
# In a launch's folder: what the plugin was told, and how the launch ended unless it was stopped.
JOB, END = "job.json", "end.json"
_FRAME = re.compile(r'File "([^"\n]+)", line (\d+),? in (\S+)')
_LAST_ERROR = re.compile(r"^(?:E +)?(?:\w+\.)*(\w*(?:Error|Exception|Warning)): (.*)", re.MULTILINE)
_SIGNALS = {"Segmentation fault": "SIGSEGV", "Aborted": "SIGABRT", "Bus error": "SIGBUS"}
_SIGNALS |= {"Illegal instruction": "SIGILL", "Floating": "SIGFPE"}


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    # Processor time, which a busy machine changes little; for a test that mostly waits, the wait.
    seconds: float = 0.0
    gap: Gap | None = None

    @property
    def passed(self) -> bool:
        return self.outcome.passed

    @property
    def failed(self) -> bool:
        return self.outcome.ran and not self.outcome.passed


@dataclass(frozen=True)
class Warned:
    message: str
    file: str
    line: int


@dataclass
class SuiteRun:
    """Files in it are paths from the project's folder, or start with `site-packages/`."""

    collected: dict[str, None] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)
    # By the id of a folder, file or class, why its tests could not be collected.
    unloaded: dict[str, Result] = field(default_factory=dict)
    # The tests of each process, in the order in which they ran.
    orders: list[list[str]] = field(default_factory=list)
    warnings: dict[Warned, None] = field(default_factory=dict)
    # jax.config.values, at the end.
    settings: dict[str, str] = field(default_factory=dict)
    # The folder from which pytest's ids count, as a path from the project's.
    rootdir: str = "."
    # Whether a launch got through collecting.
    has_collected: bool = False

    @property
    def is_finished(self) -> bool:
        is_through = self.has_collected and self.collected.keys() <= self.results.keys()
        return is_through or SESSION in self.unloaded

    def of(self, test: str) -> Result | None:
        """The test's own result, or that of loading what holds it."""
        if test in self.results:
            return self.results[test]
        holders = (id for id in self.unloaded if test.startswith((f"{id}::", f"{id}/")))
        return self.unloaded.get(max(holders, key=len, default=SESSION))

    def passed(self, test: str) -> bool:
        return test in self.results and self.results[test].passed

    def failed(self, test: str) -> bool:
        result = self.of(test)
        return result is not None and result.failed

    def before(self, test: str) -> list[str]:
        """The tests that ran before it in its process."""
        return next((order[: order.index(test)] for order in self.orders if test in order), [])


def read_run(folder: Path) -> SuiteRun:
    run = SuiteRun()
    for launch in sorted(folder.glob("launch-*")):
        _read_launch(run, launch)
    return run


def _read_launch(run: SuiteRun, launch: Path) -> None:
    root = json.loads((launch / JOB).read_text())["root"]
    end = json.loads((launch / END).read_text()) if (launch / END).exists() else None
    known = len(run.results), len(run.unloaded)
    files = sorted(launch.glob("*.jsonl"))
    unfinished = [(file, _read_process(run, file, root)) for file in files]
    if end is None:
        return
    for file, step in unfinished:
        stacks = file.with_suffix(".stacks").read_text(errors="replace")
        if step and step["event"] == "began":
            run.results.setdefault(step["id"], Result(_death(stacks, end, root)))
        elif step and (stacks or step["id"] not in (SESSION, ".")):
            run.unloaded.setdefault(step["id"], Result(_death(stacks, end, root)))
    if not run.has_collected and known == (len(run.results), len(run.unloaded)):
        run.unloaded.setdefault(SESSION, Result(_refusal(end, root)))


def _read_process(run: SuiteRun, file: Path, root: str) -> dict[str, Any] | None:
    """Takes in one process's events, and gives the step that it never finished."""
    step, order = None, []
    for event in _events(file):
        match event["event"]:
            case "loading":
                step = event
            case "began":
                step = event
                order.append(event["id"])
            case "ended":
                step, run.results[event["id"]] = None, _result(event, root)
            case "unloaded":
                # pytest calls the folder that ids count from ".".
                id = SESSION if event["id"] == "." else event["id"]
                step, run.unloaded[id] = None, _result(event, root)
            case "collected":
                step, run.has_collected = None, True
                run.collected |= dict.fromkeys(event["tests"])
            case "configured":
                run.rootdir = event["rootdir"]
            case "warned":
                place = _short(event["file"], root), event["line"]
                run.warnings[Warned(event["message"], *place)] = None
            case "finished":
                run.settings |= event["settings"]
                step = step if step and step["event"] == "began" else None
    run.orders.append(order)
    return step


def _events(file: Path) -> Iterator[dict[str, Any]]:
    for line in file.read_text().splitlines():
        # A process that is killed may leave half a line.
        with contextlib.suppress(ValueError):
            yield json.loads(line)


def _result(event: dict[str, Any], root: str) -> Result:
    name, message = event.get("name", ""), event.get("message", "").replace(root, ".")
    # An ImportError names its file, which lies elsewhere in every environment.
    message = re.sub(r"/[^\s'\"(]*-packages/", "", message)
    wall, used = event.get("wall", 0.0), event.get("used", 0.0)
    outcome = _outcome(Ending(event["ending"]), name, message, event.get("frames", ()), root, wall)
    gap = Gap.of(**event["gap"]) if event.get("gap") else None
    return Result(outcome, used if used > wall / 20 else wall, gap)


def _death(stacks: str, end: dict[str, Any], root: str) -> Outcome:
    """From faulthandler's dump, whose frames come innermost first."""
    thread = stacks.rpartition("Current thread" if "Current thread" in stacks else "Thread 0x")[2]
    frames = _FRAME.findall(thread.partition("\n\n")[0])[::-1]
    frames = [each for each in frames if not re.search("/(_pytest|pluggy|xdist)/|^<", each[0])]
    if stacks.startswith("Timeout"):
        return _outcome(Ending.TIMEOUT, "", "", frames, root)
    if fatal := re.match(r"Fatal Python error: (.*)", stacks):
        name = next((name for words, name in _SIGNALS.items() if words in fatal[1]), fatal[1])
        return _outcome(Ending.SIGNAL, name, "", frames, root)
    return Outcome(Ending.MEMORY if end["exceeded"] == "memory" else Ending.EXITED)


def _refusal(end: dict[str, Any], root: str) -> Outcome:
    """Why pytest did not start, which only its output tells."""
    output = end["output"].replace(root, ".")
    if end["returncode"] < 0:
        return Outcome(Ending.SIGNAL, signal.Signals(-end["returncode"]).name)
    if errors := _LAST_ERROR.findall(output):
        name, message = errors[-1]
        return _outcome(Ending.RAISED, name, message, _FRAME.findall(output), root)
    complaints = re.findall(r"(?:error|ERROR): (?!usage:)(.*)", output)
    message = complaints[0] if complaints else output.strip()[-500:]
    return Outcome(Ending.RAISED, "UsageError", message)


def _outcome(
    ending: Ending,
    name: str,
    message: str,
    frames: Sequence[Sequence[Any]],
    root: str,
    duration: float = 0.0,
) -> Outcome:
    stack = tuple(
        StackFrame(_short(file, root), int(line), called) for file, line, called in frames
    )
    return Outcome(
        ending,
        name,
        message,
        frames=tuple(f"{frame.file}:{frame.function}" for frame in stack),
        traceback=stack,
        duration=duration,
    )


def _short(file: str, root: str) -> str:
    if "-packages/" in file:
        return "site-packages/" + file.rpartition("-packages/")[2]
    return file.removeprefix(f"{root}/")
