import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.corpus.case import Rule
from harness.verdict.outcome import Ending, Outcome
from harness.verdict.signatures import in_words, matches, observed_signature, stable_pattern


def test_a_signature_is_shown_without_its_escapes():
    assert in_words(stable_pattern("f(x) at row 12 differs.")) == "f(x) at row ... differs."


PASS = Outcome(Ending.PASSED)


def raised(name, message="", *frames):
    return Outcome(Ending.RAISED, name, message, frames, exit_code=1)


@pytest.mark.parametrize(
    ("rule", "outcome", "expected"),
    [
        (Rule(raises=("Exception",)), raised("ValueError"), False),
        (Rule(raises=("A", "B")), raised("B"), True),
        (Rule(raises=("jax.errors.A",)), raised("A"), True),
        (Rule(raises=("A",), via="lib/x.py:f$"), raised("A", "", "a.py:g", "lib/x.py:f"), True),
        (Rule(raises=("A",), via="lib/x.py:f$"), raised("A", "lib/x.py:f", "a.py:g"), False),
        (Rule(signal=("SIGABRT",), match="heap"), Outcome(Ending.SIGNAL, "SIGABRT", "heap"), True),
        (Rule(signal=("SIGABRT",), match="heap"), Outcome(Ending.SIGNAL, "SIGABRT"), False),
        (Rule(signal=("SIGKILL",)), Outcome(Ending.MEMORY, exit_code=-9), False),
        (Rule(exit=1), raised("A"), False),
        (Rule(exit=1), raised("SystemExit"), True),
        (Rule(exit=0), Outcome(Ending.EXITED, exit_code=0), True),
        (Rule(exit=0), PASS, False),
        (Rule(hangs=True), Outcome(Ending.TIMEOUT), True),
        (Rule(hangs=True), Outcome(Ending.TIMEOUT, phase="loading"), False),
        (Rule(match="x"), raised("A", "x"), True),
    ],
)
def test_signatures(rule, outcome, expected):
    assert matches(rule, outcome) is expected


@given(st.text())
def test_an_observed_signature_matches_its_own_failure(message):
    outcome = raised("ValueError", message)
    assert matches(observed_signature(outcome), outcome)


@given(st.integers(0, 2**48), st.integers(0, 2**48))
def test_an_observed_signature_ignores_addresses_ids_and_paths(first, second):
    def failure(n):
        return raised("A", f"bad <object at {n:#x}> id {n} in /tmp/x{n}/a.py (twice)")

    rule = observed_signature(failure(first))
    assert rule == observed_signature(failure(second))
    assert not re.search(rule.match, "bad luck")
