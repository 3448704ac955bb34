"""Has the environment's own pytest collect a file, or run one of its tests."""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Callable, Generator
from importlib.machinery import ModuleSpec
from typing import Any

import pytest

# The probe sees crashes and threads' errors itself, and nothing is written into the user's folder.
PLUGINS_OFF = ("cacheprovider", "faulthandler", "threadexception", "harness.pytest_plugin")
WITHOUT_OPTIONS = ("-o", "addopts=", "-o", "required_plugins=", "-o", "minversion=0")


def run_test(job: dict[str, Any], report: Callable[..., None]) -> None:
    """Collects the file and runs one test. It raises what the test raised, and reports a skip."""
    # A conftest.py inside a package of the column is imported from there.
    os.environ["PY_IGNORE_IMPORTMISMATCH"] = "1"
    arguments = [job["path"], "-s", *(f"-pno:{name}" for name in PLUGINS_OFF)]
    watch = _run(job, report, arguments)
    if not watch.has_started and not watch.is_conftest_broken:
        # The project's options usually name plugins that the column lacks.
        report(note="The project's pytest options were left out, since they fail in a column.")
        watch = _run(job, report, [*arguments, *WITHOUT_OPTIONS])
    if watch.error is not None:
        raise watch.error
    if not watch.has_started:
        report(refused="pytest did not start:")
    elif job["mode"] != "collect" and not watch.has_verdict:
        report(skipped="pytest has no test of this name in this column")


def _run(job: dict[str, Any], report: Callable[..., None], arguments: list[str]) -> _Watch:
    watch = _Watch(job, report)
    # pytest keeps the stream that it starts with for its own chatter.
    sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    try:
        pytest.main(list(arguments), plugins=[watch])
    except Exception as error:
        watch.error = watch.error or error
    finally:
        sys.stdout = watch.stdout
    return watch


class _Watch:
    def __init__(self, job: dict[str, Any], report: Callable[..., None]) -> None:
        self.job, self.report, self.stdout = job, report, sys.stdout
        self.error: BaseException | None = None
        self.has_started = self.has_verdict = self.is_conftest_broken = False

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        excinfo = (yield).excinfo
        if excinfo and type(excinfo[1]).__name__ == "ConftestImportFailure":
            self.error, self.is_conftest_broken = excinfo[1].__cause__ or excinfo[1], True

    def pytest_sessionstart(self, session: Any) -> None:
        self.has_started, sys.stdout = True, self.stdout
        rewriter = session.config.pluginmanager.rewrite_hook
        sys.meta_path.insert(0, _ThisFile(self.job["path"], rewriter))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        named = {item.nodeid.partition("::")[2]: item for item in items}
        helpers = self.job["pytest"]["helpers"]
        self.report(tests=[name for name in named if name.partition("[")[0] not in helpers])
        items[:] = [item for name, item in named.items() if name == self.job["function"]]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: Any) -> None:
        if self.job["pytest"]["setup"]:
            exec(self.job["pytest"]["setup"], vars(item.module))
        flags: Any = getattr(sys.modules.get("absl.flags"), "FLAGS", None)
        if flags is not None:
            # As absltest.main() would.
            flags.mark_as_parsed()
        self.report(phase="running")

    def pytest_exception_interact(self, call: Any) -> None:
        error = call.excinfo.value
        if type(error).__name__ == "FixtureLookupError":
            self.report(
                refused=f"pytest has no fixture {error.argname!r}; name its plugin with --with"
            )
        is_wrapper = type(error).__name__ in ("CollectError", "ConftestImportFailure")
        self.error = self.error or (error.__cause__ or error if is_wrapper else error)

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped:
            self._skip(report)

    def pytest_runtest_logreport(self, report: Any) -> None:
        is_subtest = hasattr(report, "context")
        if report.skipped and not is_subtest:
            self._skip(report)
        elif report.failed and isinstance(report.longrepr, str):
            # No exception stands behind a strict xfail that passed.
            self.error = self.error or AssertionError(report.longrepr)
        self.has_verdict |= report.when == "call"

    def _skip(self, report: Any) -> None:
        self.has_verdict = True
        if hasattr(report, "wasxfail"):
            self.report(skipped=f"it failed, as its xfail mark expects. {report.wasxfail}".strip())
        else:
            self.report(skipped=str(report.longrepr[-1]).replace("Skipped: ", "", 1))


class _ThisFile:
    """Finds the user's test file where it lies inside a package that comes from the column."""

    def __init__(self, path: str, rewriter: Any) -> None:
        self._path, self._loader = path, rewriter if hasattr(rewriter, "exec_module") else None

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if "." not in name or not self._path.endswith(f"/{name.replace('.', '/')}.py"):
            return None
        return importlib.util.spec_from_file_location(name, self._path, loader=self._loader)
