"""Keeps tests that need an environment out of the folders that `nox -s quick` runs."""

import pytest

from support.paths import REPOSITORY

FOLDERS = [REPOSITORY / "tests" / name for name in ("unit", "repository")]


def pytest_runtest_setup(item):
    if not any(item.path.is_relative_to(folder) for folder in FOLDERS):
        return
    # `project` uses `index`. A parameter of that name is not the fixture.
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    uses_index = "index" in item.fixturenames and "index" not in parameters
    if uses_index or item.get_closest_marker("real_jax"):
        pytest.fail("a test that needs an environment belongs in tests/commands", pytrace=False)
