"""Writes what each test of a suite did, as it goes, and ends a process whose test hangs.

Each process appends to a file of its own. A step that has begun and not ended is therefore the one
that its process died in. workflows/upgrade/journal.py reads the files.
"""

from __future__ import annotations

import faulthandler
import json
import os
import sys
import time
from collections.abc import Generator
from typing import Any

import pytest

from . import deprecations, failures

with open(os.environ["JAXBUGS_SUITE"]) as _file:
    JOB = json.load(_file)
# The id of the session itself, as in pytest.
SESSION = ""
# For threads that keep a process from ending.
SECONDS_TO_EXIT = 30
# A limit that suits quick tests may be too short for their imports.
SECONDS_TO_LOAD = max(JOB["timeout"], 120)
Wrapper = Generator[None, Any, None]


class _Journal:
    def __init__(self) -> None:
        stem = os.path.join(JOB["folder"], f"{time.time_ns()}-{os.getpid()}")
        self._events = open(f"{stem}.jsonl", "a")  # noqa: SIM115
        self.stacks = open(f"{stem}.stacks", "a")  # noqa: SIM115
        # The test or the file that is in progress.
        self.current = SESSION

    def write(self, event: str, **fields: object) -> None:
        self._events.write(json.dumps({"event": event, **fields}) + "\n")
        self._events.flush()

    def watch(self, seconds: float) -> None:
        """faulthandler's thread needs no lock of Python's, so it ends a hang in compiled code."""
        faulthandler.enable(self.stacks)
        faulthandler.dump_traceback_later(seconds, exit=True, file=self.stacks)


class _Suite:
    def __init__(self, config: Any) -> None:
        self._config = config
        self._only = None if JOB["only"] is None else {id: n for n, id in enumerate(JOB["only"])}
        self._files = {id.partition("::")[0] for id in JOB["only"] or ()}
        self._done = set(JOB["done"])
        self._ids: dict[int, str] = {}
        self._result: dict[str, Any] | None = None
        self._collecting_workers: set[Any] = set()
        # One name inside a file that does not load would keep pytest from running any other.
        config.args[:] = list(filter(self._is_wanted_argument, config.args)) or config.args

    def _is_wanted_argument(self, argument: str) -> bool:
        path, is_inside, _ = argument.partition("::")
        return not is_inside or self._is_wanted(os.path.relpath(path, str(self._config.rootdir)))

    def _is_wanted(self, file: str) -> bool:
        return file not in self._done and (self._only is None or file in self._files)

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> Any:
        is_file = isinstance(collector, pytest.File) and os.path.isfile(str(collector.fspath))
        is_module = is_file and type(collector).__name__ != "Package"
        if collector.nodeid in self._done or (is_module and not self._is_wanted(collector.nodeid)):
            from _pytest.reports import CollectReport

            return CollectReport(collector.nodeid, "passed", None, [])
        journal.current = collector.nodeid
        journal.write("loading", id=collector.nodeid)
        journal.watch(SECONDS_TO_LOAD)
        return None

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        if report.when == "collect":
            journal.write("unloaded", id=node.nodeid, **failures.describe(call.excinfo.value))

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped:
            journal.write("unloaded", id=report.nodeid, **_skipped(report))

    def pytest_itemcollected(self, item: Any) -> None:
        # Before xdist adds a group's name, and without the folder, which is new in every command.
        self._ids[id(item)] = item.nodeid.replace(JOB["root"], ".")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Wrapper:
        yield
        only = self._only
        if only is not None:
            items[:] = [item for item in items if self._id(item) in only]
            items.sort(key=lambda item: only[self._id(item)])
        journal.write("collected", tests=[self._id(item) for item in items])
        items[:] = [item for item in items if self._id(item) not in self._done]

    def _id(self, item: Any) -> str:
        return self._ids.get(id(item), str(item.nodeid))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> None:
        faulthandler.cancel_dump_traceback_later()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        journal.current = test = self._id(item)
        journal.write("began", id=test)
        journal.watch(JOB["limits"].get(test, JOB["timeout"]))
        self._result = {"ending": "skipped", "message": "it was not called"}
        wall, used = time.monotonic(), time.process_time()
        with failures.watching_comparisons(JOB["measures"]):
            yield
        faulthandler.cancel_dump_traceback_later()
        wall, used = time.monotonic() - wall, time.process_time() - used
        journal.write("ended", id=test, wall=wall, used=used, **self._result)
        self._result = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self) -> None:
        # pytest's own faulthandler plugin cancels the watch when a test fails.
        journal.watch(JOB["limits"].get(journal.current, JOB["timeout"]))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: Any) -> Wrapper:
        report = (yield).get_result()
        if call.excinfo and not report.skipped:
            report.jaxbugs_failure = failures.describe(call.excinfo.value)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if self._result is None or self._result["ending"] == "raised":
            return
        if report.failed:
            # No exception stands behind a strict xfail that passed.
            bare = {"ending": "raised", "name": "Failed", "message": str(report.longrepr)[-2000:]}
            self._result = getattr(report, "jaxbugs_failure", bare)
        elif hasattr(report, "context"):
            # A subtest's pass or skip is not the test's.
            return
        elif report.skipped:
            self._result = _skipped(report)
        elif report.passed and report.when == "call":
            self._result = {"ending": "passed"}

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodeready(self, node: Any) -> None:
        self._collecting_workers.add(node)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, node: Any) -> None:
        self._collecting_workers.discard(node)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        if error and node in self._collecting_workers:
            # Its replacement would die on the same file. The next launch leaves that one out.
            pytest.exit("a worker died while it collected")

    def pytest_sessionfinish(self) -> None:
        values = getattr(getattr(sys.modules.get("jax"), "config", None), "values", {})
        plain = (bool, int, float, str)
        settings = {name: str(value) for name, value in values.items() if type(value) in plain}
        journal.write("finished", settings=settings)

    def pytest_unconfigure(self) -> None:
        journal.watch(SECONDS_TO_EXIT)


def _skipped(report: Any) -> dict[str, Any]:
    if hasattr(report, "wasxfail"):
        return {"ending": "skipped", "message": f"xfail {report.wasxfail}".strip()}
    return {"ending": "skipped", "message": str(report.longrepr[-1]).replace("Skipped: ", "", 1)}


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: Any, args: list[str]) -> Wrapper:
    if early_config.pluginmanager.hasplugin("xdist"):
        # The project's own -n comes later, and so wins, unless this run must have its number.
        args[:0] = [f"-n{JOB['workers']}", "--max-worker-restart=1000"]
        if JOB["insists"]:
            args.append(f"-n{JOB['workers']}")
    args += ["--maxfail=0", "--continue-on-collection-errors"]
    excinfo = (yield).excinfo
    if excinfo and type(excinfo[1]).__name__ == "ConftestImportFailure":
        journal.write("unloaded", id=SESSION, **failures.describe(excinfo[1]))


def pytest_configure(config: Any) -> None:
    journal.write("configured", rootdir=os.path.relpath(str(config.rootdir), JOB["root"]))
    config.pluginmanager.register(_Suite(config), "jaxbugs-suite")


journal = _Journal()
journal.write("loading", id=SESSION)
journal.watch(SECONDS_TO_LOAD)
deprecations.watch(lambda **fields: journal.write("warned", id=journal.current, **fields))
