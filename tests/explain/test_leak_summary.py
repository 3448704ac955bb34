"""The summary of JAX's own message, on the messages of real releases."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from releases import RELEASES, python_with, run_each

from harness.reports.leak_summary import summarize_leak

HOLDERS = {
    "jit_dict": "script.LOG[0]",
    "jit_intermediate": "script.LOG[0]",
    "anonymous_tuples": "script.LOG[0]",
    "whole_pytree": "script.LOG[0]['a']",
    "vmap_dataclass": "script.Recorder.shared",
    "while_loop_closure": "script.HOOKS['report'] -> <lambda>() closure count",
}
HEADER = "Leaked trace DynamicJaxprTrace. Leaked tracer(s):\n\n"


@pytest.mark.real_jax
@pytest.mark.parametrize("release", RELEASES)
def test_messages_of_a_real_release(release, tmp_path):
    with python_with(release) as python:
        messages = run_each(python, "checker", "planted.py", list(HOLDERS), tmp_path)
    summaries = {name: summarize_leak(message) for name, message in messages.items()}
    holders = {name: re.findall("held by (.*)", summary) for name, summary in summaries.items()}
    # JAX follows whichever referrer comes first, so it may reach the globals but not their module.
    for name, [holder] in holders.items():
        assert holder.replace("global ", "script.") == HOLDERS[name]
    assert "vmap: float32[3]" in summaries["vmap_dataclass"]
    what = summaries["jit_dict"].splitlines()[1]
    if release == "0.4.13":
        assert re.fullmatch(r"jit or control flow: float32\[2\], made at planted.py:\d+", what)
    else:
        assert what.startswith("jit(step) at planted.py:")
        assert what.endswith("float32[2], from the argument params['layer']['w']")
    whole = messages["whole_pytree"]
    for length in range(len(whole)):
        assert not re.search(r"\d{9}", summarize_leak(whole[:length]) or "")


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
