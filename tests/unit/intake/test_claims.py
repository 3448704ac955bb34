"""The right values that are read from a report's words."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.intake.claims import claims_in, literal_at
from harness.intake.versions import read_versions


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("so both lines should show 8.", [8]),
        ("Expected output:\n\nArray([1. 2.], dtype=float32)", [[1.0, 2.0]]),
        ("it returns 3 instead of `-inf`", [-math.inf]),
        ("should have shape (0,), and the dtype should be jnp.int8", [(0,), "int8"]),
        ("should be 2 times faster; should be 1/2; should be 2 * x; expected 2D", []),
        ("ValueError: expected 3, got 4\nnumpy: 2.0.1", []),
    ],
)
def test_right_values(text, values):
    assert [claim.value for claim in claims_in(text)] == values


NUMBERS = st.floats(allow_nan=False) | st.integers()


@given(NUMBERS | st.lists(NUMBERS, min_size=1, max_size=4), st.text(max_size=20))
def test_a_printed_value_reads_back_and_any_text_is_safe(value, text):
    assert literal_at(f"{value!r}; more")[0] == value
    list(claims_in(f"should be {text}"))
    read_versions(text, text, "")
