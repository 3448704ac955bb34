"""The summary of JAX's own message, on the messages of real releases."""

import re

import pytest

from harness.reports.page.leak_summary import summarize_leak

from support.releases import RELEASES, python_with, run_each

HOLDERS = {
    "jit_dict": "script.LOG[0]",
    "jit_intermediate": "script.LOG[0]",
    "anonymous_tuples": "script.LOG[0]",
    "whole_pytree": "script.LOG[0]['a']",
    "vmap_dataclass": "script.Recorder.shared",
    "while_loop_closure": "script.HOOKS['report'] -> <lambda>() closure count",
}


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
