"""Turns what the probe and its process left behind into an Outcome."""

import errno
import re
import signal
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from harness.basics.scrubbing import hide_given_secrets
from harness.probe.main import CANNOT_REPORT
from harness.processes.probe_process import PROBE, Probed, memory_cap
from harness.verdict.outcome import Ending, Outcome, StackFrame, errored, skipped
from harness.verdict.signatures import fatal_line, headline

MAX_MESSAGE = 6000
MAX_FRAMES = 24
_DUMPED_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')
_QUOTED_FRAME = re.compile(r'File "([^"]+)", line (\d+), in (\S+)')
# File, line, function and source text.
Frame = Sequence[str]


def observe(probed: Probed, timeout: float, roots: Sequence[str]) -> Outcome:
    """Reads how a process ended. Its paths are made relative to the folders of `roots`."""
    process, report = probed.process, probed.report
    if "phase" not in report and process.exceeded is None:
        reason = process.stderr.strip()[-300:] or f"exit {process.returncode}"
        return errored(f"the interpreter did not start the probe: {reason}")
    if CANNOT_REPORT in process.stderr or report.get("errno") in (errno.ENOSPC, errno.EDQUOT):
        return errored("the scenario could not write to the disk; free some space")
    if process.exceeded == "load":
        return errored("the machine was too busy to give the scenario its time; run it again")
    if "shadowed" in report:
        name, file = report["shadowed"]
        return errored(f"{name} was imported from {file}, not from the column; move or rename that")
    if "refused" in report:
        return errored(f"{report['refused']} {' '.join(process.stderr.split())[-300:]}".strip())
    probed = _without_secrets(probed)
    folders = sorted({*roots, str(probed.folder)} - {"", "/"}, key=len, reverse=True)
    prefixes = re.compile("|".join(re.escape(f"{folder}/") for folder in folders))
    phase = report.get("phase", "loading")
    if "exception" in report:
        outcome = _raised(probed, prefixes)
    elif phase == "finished" and process.ok and process.exceeded is None:
        outcome = skipped(report["skipped"]) if "skipped" in report else Outcome(Ending.PASSED)
    else:
        outcome = _died(probed, prefixes, timeout, phase)
    return replace(
        outcome,
        phase=phase,
        detail=prefixes.sub("", outcome.detail)[:500] + ("" if outcome.passed else _place(report)),
        printed=prefixes.sub("", probed.process.stdout),
        written_to=str(probed.written_to or ""),
        wrote=prefixes.sub("", report.get("wrote", "")),
        tests=report.get("tests", ()),
        note=report.get("note", ""),
        output=prefixes.sub("", outcome.output),
        duration=process.duration,
        memory=report.get("memory"),
        watched=report.get("watched", {}),
    )


def _without_secrets(probed: Probed) -> Probed:
    """Hidden before a signature is made of them, or the cache keeps them."""
    process, report = probed.process, probed.report
    stdout, stderr = hide_given_secrets(process.stdout), hide_given_secrets(process.stderr)
    message = hide_given_secrets(report.get("message", ""))
    process = replace(process, stdout=stdout, stderr=stderr)
    return replace(probed, process=process, report=report | {"message": message})


def _place(report: Mapping[str, Any]) -> str:
    if report.get("cut_short_by"):
        return f" (from {report['cut_short_by']}, before the script had ended)"
    if report.get("late"):
        return f" ({report['late']})"
    return f" (in cell {report['cell']})" if report.get("cell") else ""


def _raised(probed: Probed, prefixes: re.Pattern[str]) -> Outcome:
    report = probed.report
    name, message = report["exception"], report["message"]
    frames = [(prefixes.sub("", file), *rest) for file, *rest in report["traceback"]]
    frames = [frame for frame in frames if not frame[0].startswith(("_pytest/", "pluggy/"))]
    return Outcome(
        Ending.RAISED,
        name=name,
        message=message,
        frames=tuple(prefixes.sub("", frame) for frame in report["frames"]),
        traceback=_traceback(frames, prefixes.sub("", message[:MAX_MESSAGE])),
        causes=[(cause, hide_given_secrets(text)) for cause, text in report["causes"]],
        exit_code=probed.process.returncode,
        detail=f"{name}: {headline(message)}" if message.strip() else name,
        output=f"{_format_frames(frames)}{name}: {message[:MAX_MESSAGE]}"
        + ("\n[...]" if len(message) > MAX_MESSAGE else ""),
    )


def _died(probed: Probed, prefixes: re.Pattern[str], timeout: float, phase: str) -> Outcome:
    process = probed.process
    name = ""
    if process.exceeded == "time":
        ending, detail = Ending.TIMEOUT, f"timeout after {timeout:g} s"
    elif process.exceeded == "memory":
        ending, detail = Ending.MEMORY, f"memory cap of {memory_cap() / 1e9:.3g} GB exceeded"
    elif process.returncode < 0:
        ending, name = Ending.SIGNAL, _signal_name(-process.returncode)
        detail = name
    else:
        ending, detail = Ending.EXITED, f"exit {process.returncode}"
    if phase == "finished":
        detail += " at interpreter exit, after the scenario ended"
    elif phase == "loading":
        detail += " while the file was loading"
    elif ending is Ending.EXITED:
        detail += " before the scenario ended"
    if process.exceeded is None and (line := fatal_line(process.stderr)):
        detail += f": {line}"
    frames = [
        (prefixes.sub("", file), line, function, "")
        for file, line, function in reversed(_DUMPED_FRAME.findall(probed.stacks))
        if Path(file).parent != PROBE.parent
    ]
    return Outcome(
        ending,
        name=name,
        message=process.stderr,
        frames=tuple(f"{file}:{function}" for file, _, function, _ in frames),
        traceback=_traceback(frames, prefixes.sub("", process.stderr[-MAX_MESSAGE:])),
        exit_code=process.returncode,
        detail=detail,
        output=f"{_format_frames(frames)}{process.stderr[-MAX_MESSAGE:]}".rstrip(),
    )


def _traceback(frames: Sequence[Frame], message: str) -> tuple[StackFrame, ...]:
    found = (*frames, *_QUOTED_FRAME.findall(message))
    return tuple(StackFrame(file, int(line or 0), function) for file, line, function, *_ in found)


def _signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"SIG{number}"


def _format_frames(frames: Sequence[Frame]) -> str:
    """JAX's own machinery is folded, but for the frames where the failure arose."""
    if not frames:
        return ""
    entries: list[str] = []
    for is_jax, group in groupby(frames[:-2], lambda frame: frame[0].startswith("jax/_src/")):
        members = list(group)
        if is_jax and len(members) > 1:
            entries.append(f"  [{len(members)} frames inside JAX]\n")
        else:
            entries += map(_format_frame, members)
    entries += map(_format_frame, frames[-2:])
    if len(entries) > MAX_FRAMES:
        entries[6 : 6 - MAX_FRAMES] = ["  [more frames]\n"]
    return "Traceback (most recent call last):\n" + "".join(entries)


def _format_frame(frame: Frame) -> str:
    file, line, function, text = frame
    return f'  File "{file}", line {line}, in {function}\n' + (f"    {text}\n" if text else "")
