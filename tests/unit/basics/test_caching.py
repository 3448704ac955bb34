"""A cache entry that another version of the code wrote is a miss, and never a crash."""

from dataclasses import asdict
from pathlib import Path

import pytest

from harness.basics.caching import Shelf
from harness.environments.index import Release
from harness.environments.model import Environment
from harness.verdict.outcome import Ending, Outcome, StackFrame

RELEASE = Release("1.0", yanked=True, wheel_pythons=("3.11",))


def renamed(old, new):
    return {new if name == old else name: value for name, value in asdict(RELEASE).items()}


@pytest.mark.parametrize(
    "value",
    [
        RELEASE,
        Environment(Path("/env/bin/python"), "3.11.9", {"jax": "0.5.0"}, roots=("/env/lib",)),
        Outcome(
            Ending.RAISED, "E", "\udc80", causes=[], tests=[], traceback=(StackFrame("a", 3, "f"),)
        ),
    ],
)
def test_a_value_comes_back_with_its_types(tmp_path, value):
    Shelf(tmp_path).put("key", value)
    assert repr(Shelf(tmp_path).get("key", type(value))) == repr(value)


@pytest.mark.parametrize(
    "stored",
    [
        renamed("version", "number"),
        # It has a default, which would else pass for what the index said.
        renamed("yanked", "withdrawn"),
        asdict(RELEASE) | {"size": "large"},
        [asdict(RELEASE)],
    ],
)
def test_an_entry_of_another_shape_is_a_miss(tmp_path, stored):
    Shelf(tmp_path).put("key", stored)
    assert Shelf(tmp_path).get("key", Release) is None
