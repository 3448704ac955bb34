"""Has the environment's own pytest collect a file, or run one of its tests."""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Callable, Generator
from importlib.machinery import ModuleSpec
from typing import Any

import pytest

# The probe sees crashes and threads' errors itself.
PLUGINS_OFF = ("faulthandler", "threadexception", "harness.pytest_plugin")
# A project's settings may name plugins and modules that the column lacks. Each try leaves out more.
WITHOUT_OPTIONS = ["addopts=", "required_plugins=", "minversion=0"]
WITHOUT_OPTIONS += ["strict_config=false", "strict=false"]
LEFT_OUT = (
    ("options", WITHOUT_OPTIONS),
    ("options and warning filters", [*WITHOUT_OPTIONS, "filterwarnings="]),
)


def run_test(job: dict[str, Any], report: Callable[..., None]) -> None:
    """Collects the file and runs one test. It raises what the test raised, and reports a skip."""
    # A conftest.py inside a package of the column is imported from there.
    os.environ["PY_IGNORE_IMPORTMISMATCH"] = "1"
    arguments = [job["path"], "-s", *(f"-pno:{name}" for name in PLUGINS_OFF)]
    # Nothing is written into the user's folder.
    arguments += ["-o", f"cache_dir={os.path.abspath('.pytest_cache')}"]
    arguments += ["-W", "ignore::pytest.PytestConfigWarning"]
    watch = _run(job, report, arguments)
    for what, overrides in LEFT_OUT:
        if watch.may_blame_the_settings:
            report(note=f"The project's pytest {what} were left out, since they fail in a column.")
            watch = _run(job, report, [*arguments, *(f"-o{each}" for each in overrides)])
    if watch.error is not None:
        raise watch.error
    if not watch.has_come_to_the_tests:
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
        self.has_come_to_the_tests = self.has_verdict = self.is_conftest_broken = False

    @property
    def may_blame_the_settings(self) -> bool:
        """pytest looks for unknown settings only once it has collected."""
        is_of_the_settings = type(self.error).__name__ in ("PytestConfigWarning", "UsageError")
        return is_of_the_settings or not (self.has_come_to_the_tests or self.is_conftest_broken)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        excinfo = (yield).excinfo
        if excinfo and type(excinfo[1]).__name__ == "ConftestImportFailure":
            self.error, self.is_conftest_broken = excinfo[1].__cause__ or excinfo[1], True

    def pytest_sessionstart(self, session: Any) -> None:
        sys.stdout = self.stdout
        rewriter = session.config.pluginmanager.rewrite_hook
        sys.meta_path.insert(0, _ThisFile(self.job["path"], rewriter))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        named = {item.nodeid.partition("::")[2]: item for item in items}
        helpers = self.job["pytest"]["helpers"]
        self.report(tests=[name for name in named if name.partition("[")[0] not in helpers])
        items[:] = [item for name, item in named.items() if name == self.job["function"]]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> None:
        self.has_come_to_the_tests = True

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
