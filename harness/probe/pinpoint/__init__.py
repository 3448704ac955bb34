"""Watches a program's computations for `jaxbugs pinpoint`. Only this is imported before JAX."""

from __future__ import annotations

import contextlib
import importlib
import os
import sys
from collections.abc import Callable
from typing import Any

from ..leaks.hooks import AfterImport
from .chance import Unseeded

# By task, the module whose `Watcher` does it.
WATCHERS = {
    "record": "recording",
    "lead": "leading",
    "follow": "following",
    "nudge": "nudging",
    "gradients": "gradients",
    "capture": "capturing",
    "time": "timing",
    "try": "reproducing",
}


def watch(program: Callable[[], None], job: dict[str, Any], report: Callable[..., None]) -> None:
    """Runs the program, and hands its computations to the task's watcher once JAX is imported."""
    # A whole program starts where the user stands, and its files are named from there.
    root = os.getcwd() if "root" in job else os.path.dirname(job["path"])
    task: dict[str, Any] = {**job["task"], "root": root}
    if "pipes" in task:
        # First of all, since the other side waits until both ends are open.
        task["pipes"] = [open(path, mode) for path, mode in task["pipes"]]  # noqa: SIM115
    unseeded = Unseeded(task["root"])
    watchers = []

    def tell(**found: Any) -> None:
        report(watched={**found, "unseeded": unseeded.found})

    def attach(_: object) -> None:
        # On a release that lacks a private name, the program runs unwatched, and no call is told.
        with contextlib.suppress(ImportError, AttributeError):
            module = importlib.import_module(f"{__name__}.{WATCHERS[task['name']]}")
            watchers.append(module.Watcher(task, tell))

    sys.meta_path.insert(0, AfterImport("jax", attach))
    if task["name"] == "record":
        unseeded.watch()
    try:
        if task["name"] == "try":
            importlib.import_module("jax")
        else:
            program()
    finally:
        for watcher in watchers:
            watcher.finish()
