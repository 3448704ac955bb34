"""Runs one scenario, or describes its environment, and reports through a file.

Usage: python main.py JOB.json. The report has one JSON object a line, written as things happen,
so that a process that dies still shows how far it came.
"""

from __future__ import annotations

import faulthandler
import json
import os
import signal
import sys
import traceback
import types

# typing is slow to import, and this file runs before every scenario.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_TEXT = 200_000
FOLDER = os.path.dirname(os.path.abspath(__file__))
PACKAGE = "_jaxbugs_probe"
CANNOT_REPORT = "jaxbugs: the probe cannot write its report"


class ProbeReport:
    def __init__(self, path: str) -> None:
        self.path = path
        self.pid = os.getpid()

    def add(self, **fields: object) -> None:
        # A forked child that runs on past the scenario must not speak for its parent.
        if os.getpid() != self.pid:
            return
        try:
            with open(self.path, "a") as file:
                file.write(json.dumps(fields) + "\n")
        except OSError as error:
            os.write(2, f"\n{CANNOT_REPORT}: {error}\n".encode())
            os._exit(1)


def part(name: str) -> Any:
    """Another module of the probe, under a private name so that it can shadow nothing."""
    if PACKAGE not in sys.modules:
        sys.modules[PACKAGE] = types.ModuleType(PACKAGE)
        sys.modules[PACKAGE].__path__ = [FOLDER]
    __import__(f"{PACKAGE}.{name}")
    return sys.modules[f"{PACKAGE}.{name}"]


def run_scenario(job: dict[str, Any], report: ProbeReport) -> None:
    sys.argv = [job["path"], *job.get("arguments", ())]
    # Last, so that the column's packages come first.
    sys.path += job.get("search_path", ())
    part("origins").guard_imports(job, report.add)
    if job["pytest"] is not None:
        part("under_pytest").run_test(job, report.add)
    elif job["function"] is not None:
        part("programs").run_function(job, report.add)
    elif "root" in job:
        part("programs").run_in_its_folder(job, report.add, part("written"))
    else:
        part("programs").run_whole(job, report.add)


def describe_exception(error: BaseException) -> dict[str, object]:
    frames = frames_of(error)
    cause, causes = error.__cause__, 0
    all_frames = list(frames)
    chain = []
    while cause is not None and causes < 20:
        chain.append([type(cause).__name__, message_of(cause)[:1000]])
        all_frames += frames_of(cause)
        cause, causes = cause.__cause__, causes + 1
    return {
        "exception": type(error).__name__,
        "message": shorten(message_of(error)),
        "causes": chain,
        "frames": list(dict.fromkeys(f"{f.filename}:{f.name}" for f in all_frames)),
        "traceback": [[f.filename, f.lineno, f.name, (f.line or "")[:200]] for f in frames],
        "errno": error.errno if isinstance(error, OSError) else None,
    }


def message_of(error: BaseException) -> str:
    try:
        return str(error)
    except BaseException:
        return "<its message could not be printed>"


def frames_of(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if not frame.filename.startswith(FOLDER + os.sep)][-2000:]


def shorten(text: str) -> str:
    if len(text) <= MAX_TEXT:
        return text
    return text[: MAX_TEXT // 2] + "\n[...]\n" + text[-MAX_TEXT // 2 :]


def default_device() -> dict[str, str]:
    """Asks the JAX that the scenario loaded, if any, where it computes."""
    jax = sys.modules.get("jax")
    if jax is None:
        return {"platform": "none"}
    try:
        device = getattr(getattr(jax, "config", None), "jax_default_device", None)
        device = jax.devices(device)[0] if isinstance(device, str) else device or jax.devices()[0]
        return {"platform": device.platform, "device": getattr(device, "device_kind", "gpu")}
    except Exception:
        return {"platform": "unknown"}


def flush_output() -> None:
    # Not contextlib.suppress: the probe imports as little as it can.
    try:  # noqa: SIM105
        sys.stdout.flush()
    except Exception:
        pass


def run(job: dict[str, Any], report: ProbeReport, scenario: Any = run_scenario) -> None:
    """Runs the scenario, and reports how far it came and what it raised."""
    stacks = os.open(job["stacks"], os.O_WRONLY | os.O_CREAT)
    faulthandler.enable(stacks)
    faulthandler.register(signal.SIGUSR2, stacks)
    report.add(phase="loading")

    def record_late(error: BaseException, place: str) -> None:
        report.add(late=place, **describe_exception(error))

    late_errors = part("late_errors").LateErrors(job, record_late)
    growth = part("memory").Growth() if job.get("measures_memory") else None
    try:
        scenario(job, report)
        late_errors.wait()
        if growth:
            report.add(memory=growth.so_far())
    except BaseException as error:
        late_errors.close()
        report.add(late="", **describe_exception(error))
        flush_output()
        if job["check_device"]:
            report.add(**default_device())
        if isinstance(error, SystemExit):
            raise
        # The failure is on record, and a thread left running must not turn it into a timeout.
        os._exit(1)
    if job["check_device"]:
        report.add(**default_device())
    report.add(phase="finished")


def describe_environment(job: dict[str, Any], report: ProbeReport) -> None:
    packages: dict[str, str] = {}
    origins: dict[str, object] = {}
    for folder in filter(os.path.isdir, sys.path):
        for entry in sorted(os.listdir(folder)):
            if not entry.endswith((".dist-info", ".egg-info")):
                continue
            info = os.path.join(folder, entry)
            fields = read_metadata(info)
            if "Name" in fields and fields["Name"] not in packages:
                packages[fields["Name"]] = fields.get("Version", "")
                if os.path.exists(os.path.join(info, "direct_url.json")):
                    with open(os.path.join(info, "direct_url.json")) as file:
                        origins[fields["Name"]] = json.load(file)
    python = ".".join(map(str, sys.version_info[:3]))
    report.add(phase="finished", python=python, packages=packages, origins=origins, path=sys.path)


def read_metadata(info: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    for path in (os.path.join(info, "METADATA"), os.path.join(info, "PKG-INFO"), info):
        if os.path.isfile(path):
            with open(path, encoding="utf-8", errors="replace") as file:
                for line in file:
                    key, _, value = line.partition(":")
                    fields.setdefault(key, value.strip())
                    if not line.strip():
                        break
    return fields


def explain(job: dict[str, Any], report: ProbeReport) -> None:
    """Runs the scenario under the leak detector, and reports what that found."""
    leaks = part("leaks")

    def scenario() -> None:
        try:
            run_scenario(job, report)
        except BaseException as error:
            report.add(**describe_exception(error))
            raise
        report.add(phase="finished")

    def record(watched: dict[str, Any]) -> None:
        report.add(watched={**watched, "variables": dict(os.environ)})

    report.add(phase="loading")
    record(leaks.watch(scenario, job["path"], record))
    # All is on record, and a thread left running must not turn it into a timeout.
    os._exit(0)


def pinpoint(job: dict[str, Any], report: ProbeReport) -> None:
    """Runs the scenario as `run` does, with its computations watched."""

    def watched(job: dict[str, Any], report: ProbeReport) -> None:
        part("pinpoint").watch(lambda: run_scenario(job, report), job, report.add)

    run(job, report, watched)


def describe_jax(job: dict[str, Any], report: ProbeReport) -> None:
    part("jax_names").describe_jax(job, report.add)


MODES = {
    "run": run,
    "collect": run,
    "explain": explain,
    "pinpoint": pinpoint,
    "describe": describe_environment,
    "jax names": describe_jax,
}


def main() -> None:
    with open(sys.argv[1]) as file:
        job = json.load(file)
    # The probe's own folder must not shadow anything that a case imports.
    del sys.path[0]
    MODES[job["mode"]](job, ProbeReport(job["report"]))


if __name__ == "__main__":
    main()
