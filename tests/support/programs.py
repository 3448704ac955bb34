"""Optional programs. A test marked `needs("bubblewrap")` skips without it, but fails in CI."""

import os
import shutil
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from harness.processes.confinement import why_not_confinable

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
# noxfile.py installs it there, with npm.
AXE_CORE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")


def find(*names):
    """The path of the first of these programs that is on the PATH, or None."""
    return next(filter(None, map(shutil.which, names)), None)


IS_USABLE = {
    "actionlint": lambda: find("actionlint"),
    "axe-core": AXE_CORE.exists,
    # Some systems have it and forbid its namespaces.
    "bubblewrap": lambda: not why_not_confinable(),
    "cc": lambda: find("cc"),
    "chromium": lambda: find(*CHROMIUM_NAMES),
}


def pytest_configure(config):
    names = ", ".join(IS_USABLE)
    config.addinivalue_line("markers", f"needs(program): uses an optional program: {names}")


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        [program] = mark.args
        if IS_USABLE[program]():
            continue
        reason = f"{program} is missing or cannot run here"
        if os.environ.get("CI", "").lower() in ("true", "1"):
            pytest.fail(f"{reason}, and CI must skip no test for that", pytrace=False)
        # These reach the summary from xdist's workers.
        item.user_properties.append(("lacks", program))
        pytest.skip(reason)


def pytest_terminal_summary(terminalreporter):
    skipped = defaultdict(list)
    for report in terminalreporter.stats.get("skipped", []):
        if program := dict(getattr(report, "user_properties", ())).get("lacks"):
            skipped[program].append(report.nodeid)
    for program, tests in sorted(skipped.items()):
        terminalreporter.section(f"{len(tests)} skipped for want of {program}", yellow=True)
        terminalreporter.line("\n".join(sorted(tests)))
