"""A smaller program must keep how the numbers in its error relate."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.workflows.reduce.numbers import Relations


@pytest.mark.parametrize(
    ("original", "smaller", "holds"),
    [
        ("lengths 8 and 8 differ", "lengths 1 and 2 differ", False),
        ("lengths 8 and 8 differ", "lengths 2 and 2 differ", True),
        ("shapes (8, 3) and (8, 3)", "shapes (2, 3) and (8, 3)", False),
        ("shapes (8, 3) and (8, 3)", "shapes (8,) and (8, 3)", False),
        ("12 is no multiple of 4", "3 is no multiple of 2", False),
        ("12 is no multiple of 4", "4 is no multiple of 2", True),
        ("index 3 is outside size 9", "index 3 is outside size 1", False),
        ("size 5 is invalid", "size 0 is invalid", False),
        ("rate 0.5 is invalid", "rate -0.5 is invalid", False),
        ("float32[8] at bug.py:40:3", "int8[2] at bug.py:1:7", True),
        ("in a.py, line 40, size 4", "in a.py, line 2, size 3", True),
        ("bad shape", "bad shape 3", True),
    ],
)
def test_a_correct_rejection_is_told_from_the_bug(original, smaller, holds):
    assert Relations.of([original] * 3).hold_in(smaller) is holds


def test_a_number_that_varies_by_itself_is_left_out():
    relations = Relations.of(["id 5: 8 and 8", "id 900: 8 and 8"])
    assert relations.hold_in("id 0: 2 and 2") and not relations.hold_in("id 5: 2 and 3")


@given(st.text("0123456789.-e ,x()py:", max_size=60), st.text(max_size=30))
def test_any_message_keeps_its_own_relations(one, other):
    assert Relations.of([one, other]).hold_in(one)
