import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.workflows.pinpoint.model import Recorded
from harness.workflows.pinpoint.remedies import (
    MOST_RUNS,
    changed_settings,
    fewest_settings,
    narrowed,
)


@given(st.integers(1, 200), st.data())
def test_the_one_item_that_helps_is_found_by_halving(count, data):
    culprit, runs = data.draw(st.integers(0, count - 1)), []

    def helps(part):
        runs.append(part)
        return culprit in part

    assert narrowed(range(count), helps) == [culprit]
    assert len(runs) <= 2 * count.bit_length() + 1


def test_an_item_that_breaks_the_run_does_not_hide_the_one_that_helps():
    assert narrowed(range(16), lambda part: None if 2 in part else 3 in part) == [3]


def test_items_that_help_only_together_stay_together():
    assert narrowed(range(8), lambda part: {4, 5} <= set(part)) == [4, 5]


@pytest.mark.parametrize("result", [False, None])
def test_nothing_is_named_that_did_not_help(result):
    runs = []
    assert narrowed(range(500), lambda part: runs.append(part) or result) == []
    assert len(runs) <= MOST_RUNS


def test_a_side_takes_the_others_default_of_the_settings_that_both_have():
    old = Recorded(1, None, [], {"jax_a": False, "jax_b": "x", "jax_gone": 1, "jax_same": 3})
    new = Recorded(1, None, [], {"jax_a": True, "jax_b": "y", "jax_new": 1, "jax_same": 3})
    settings = changed_settings([old, new], 1)
    assert settings == {"JAX_A": "0", "JAX_B": "x"}
    assert fewest_settings(settings, lambda tried: "JAX_A" in tried) == {"JAX_A": "0"}
