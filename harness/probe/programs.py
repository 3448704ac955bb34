"""Runs a function of a file, a whole script, or a notebook's cells."""

from __future__ import annotations

import os
import sys
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# These end a program with sys.exit(0) once its main function has returned.
RUNNERS = ("_sitebuiltins", "absl", "click", "typer", "fire", "unittest", "pytest", "_pytest")


def run_function(job: dict[str, Any], report: Callable[..., None]) -> None:
    # Under its own name, a worker that multiprocessing spawns can import it too.
    name = os.path.splitext(os.path.basename(job["path"]))[0]
    is_free = "." not in name and name not in sys.modules and name not in job["guarded"]
    module = _module(name if is_free else "jaxbugs_case", job)
    exec(_compiled(job), module.__dict__)
    report(phase="running")
    returned = getattr(module, job["function"])()
    if isinstance(returned, (types.GeneratorType, types.CoroutineType)):
        raise TypeError("the scenario returned a generator or coroutine, so its body never ran")


def run_in_its_folder(job: dict[str, Any], report: Callable[..., None], written: Any) -> None:
    """Runs a whole program in the copy of its folder, and reports the values that it wrote."""
    written.copy_links_on_write(job["root"])
    before = written.stamps(job["root"])
    try:
        run_whole(job, report)
    finally:
        report(wrote=written.as_text(job["root"], before))


def run_whole(job: dict[str, Any], report: Callable[..., None]) -> None:
    namespace = _module("__main__", job).__dict__
    code = None if job["cells"] else _compiled(job)
    report(phase="running")
    try:
        if job.get("module"):
            _run_module(job["module"])
        elif code:
            exec(code, namespace)
        else:
            _run_cells(job, namespace, report)
    except SystemExit as stop:
        if stop.code not in (0, None):
            raise
        culprit = _library_that_exited(stop, job)
        if culprit:
            report(cut_short_by=culprit)
            raise


def _run_module(name: str) -> None:
    import runpy

    sys.path[:1] = [os.getcwd(), os.path.join(os.getcwd(), "src")]
    runpy.run_module(name, run_name="__main__", alter_sys=True)


def _module(name: str, job: dict[str, Any]) -> types.ModuleType:
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = job["path"]
    sys.path.insert(0, os.path.dirname(job["path"]))
    return module


def _compiled(job: dict[str, Any]) -> types.CodeType:
    # The text comes with the job, so an edit during the run cannot be taken for what was read.
    code: types.CodeType = compile(job["source"], job["path"], "exec", dont_inherit=True)
    return code


def _library_that_exited(stop: SystemExit, job: dict[str, Any]) -> str:
    """Empty where the script ended itself. A library's exit leaves the rest of it unrun."""
    last = stop.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    names = last.tb_frame.f_globals if last else {}
    package = str(names.get("__name__")).partition(".")[0]
    file = str(names.get("__file__"))
    is_own = file.startswith(os.path.dirname(job["path"])) and "-packages" not in file
    is_importing = last is not None and last.tb_frame.f_code.co_name == "<module>"
    is_fine = package == "__main__" or package in RUNNERS or (is_own and not is_importing)
    return "" if is_fine else package


def _run_cells(job: dict[str, Any], namespace: dict[str, Any], report: Callable[..., None]) -> None:
    import ast
    import linecache

    # A cell may write a module into the working folder.
    sys.path.insert(0, os.getcwd())
    namespace["display"] = lambda *values, **_: print(*map(repr, values), sep="\n")
    flags = getattr(ast, "PyCF_ALLOW_TOP_LEVEL_AWAIT", 0)
    for number, cell in enumerate(job["cells"], 1):
        report(cell=number)
        name = f"{job['path']}, cell {number}"
        linecache.cache[name] = (len(cell), None, cell.splitlines(True), name)
        tree = ast.parse(cell, name)
        last = tree.body[-1] if tree.body else None
        # Jupyter shows the value of a cell's last expression, which also waits for an array.
        if isinstance(last, ast.Expr) and not cell.rstrip().endswith(";"):
            target = ast.Name("_", ast.Store())
            tree.body[-1] = ast.copy_location(ast.Assign([target], last.value), last)
        namespace["_"] = None
        pending = eval(
            compile(ast.fix_missing_locations(tree), name, "exec", flags, True), namespace
        )
        if pending is not None:
            import asyncio

            asyncio.run(pending)
        if last is not None and last is not tree.body[-1] and namespace["_"] is not None:
            print(repr(namespace["_"]))
    report(cell=0)
