"""`pytest cases/`: each scenario in its own process, in the current environment.

pytest loads this wherever jaxbugs is installed, so it leaves all but case files alone, and imports
the harness only once it has met one.
"""

import re
from collections.abc import Generator
from pathlib import Path

import pytest

_HEADER = re.compile(rb"^# \[tool\.jaxbugs", re.MULTILINE)


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    others = yield
    if file_path.suffix != ".py" or file_path.parent.name != "cases":
        return others
    if not _HEADER.search(file_path.read_bytes()):
        return others
    from harness.pytest_items import CaseFile

    # In place of pytest's own collector, which would import the case.
    return [CaseFile.from_parent(parent, path=file_path)]
