"""The summary of JAX's own message."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.reports.page.leak_summary import summarize_leak

HEADER = "Leaked trace DynamicJaxprTrace. Leaked tracer(s):\n\n"


def leak_held_by(number):
    return (
        "JitTracer(float32[2])\n"
        f"<DynamicJaxprTracer {number}> is referred to by <list 14000{number}>[0]\n"
        f"<list 14000{number}> is referred to by module.LOG{number}\n\n"
    )


def test_a_long_message_that_was_cut_short_fits_one_screen():
    message = HEADER + "".join(map(leak_held_by, range(1000)))
    summary = summarize_leak(f"Exception: {message}"[:16384])
    assert len(summary.splitlines()) <= 25
    assert "held by module.LOG0[0]" in summary
    assert re.search(r"and \d+ more holders$", summary)


def test_the_chain_in_which_a_message_was_cut_is_left_out():
    message = HEADER + leak_held_by(1) + leak_held_by(2)[:-20] + "\n[...]"
    assert re.findall("held by (.*)", summarize_leak(message)) == ["module.LOG1[0]"]


def test_a_local_variable_is_a_holder():
    message = (
        f"{HEADER}JitTracer(float32[])\n<DynamicJaxprTracer 1> is referred to by <list 2>[0]\n"
        "<DynamicJaxprTracer 1> is referred to by the local variable 'seen', a list containing it, "
        "of the frame main.<locals>.train (/home/a/train.py:7)\n"
    )
    assert summarize_leak(message).endswith("held by train() local seen")


@pytest.mark.parametrize(
    "text", ["", "IndexError: list index out of range", f"expected no {HEADER}{leak_held_by(1)}"]
)
def test_other_text_has_no_summary(text):
    assert summarize_leak(text) is None


@given(st.text())
def test_anything_may_follow_the_header(text):
    summary = summarize_leak(HEADER + leak_held_by(1) + text)
    assert "module.LOG1[0]" in summary
