import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.corpus.case import Rule, Scenario
from harness.corpus.conditions import Facts, parse_when
from harness.verdict.judging import judge
from harness.verdict.outcome import Ending, Outcome, errored, skipped
from harness.verdict.signatures import matches, observed_signature

PASS = Outcome(Ending.PASSED)


def raised(name, message="", *frames):
    return Outcome(Ending.RAISED, name, message, frames, exit_code=1)


OLD, NEW, OTHER = raised("KeyError", "float0"), raised("ValueError", "dtype"), raised("OSError")
RULES = (
    Rule(parse_when("jax<0.5"), raises=("KeyError",), match="float0"),
    Rule(parse_when("jax<0.7"), raises=("ValueError",)),
)


@pytest.mark.parametrize(
    ("jax", "outcome", "control", "status", "news"),
    [
        ("0.4", OLD, PASS, "reproduced", None),
        ("0.6", NEW, PASS, "reproduced", None),
        ("0.4", NEW, PASS, "reproduced", "changed"),
        ("0.6", OLD, PASS, "reproduced", "changed"),
        ("0.7", OLD, PASS, "reproduced", "regressed"),
        ("0.4", OTHER, PASS, "failed", "changed"),
        ("0.4", raised("KeyError", "another"), PASS, "failed", "changed"),
        ("0.7", OTHER, PASS, "failed", "regressed"),
        ("0.7", PASS, PASS, "passed", None),
        ("0.4", PASS, PASS, "passed", "fixed"),
        ("0.4", PASS, OTHER, "passed", "fixed"),
        ("0.4", OLD, OLD, "masked", None),
        ("0.7", OTHER, OTHER, "masked", None),
        ("0.4", OLD, skipped("why"), "masked", None),
        ("0.4", OLD, errored("why"), "masked", None),
        ("0.4", skipped("why"), OTHER, "skipped", None),
        ("0.4", errored("why"), OTHER, "error", None),
    ],
)
def test_status_and_news(jax, outcome, control, status, news):
    scenario = Scenario("bug", controls=("control",), known_failures=RULES)
    outcomes, facts = {"bug": outcome, "control": control}, Facts({"jax": jax})
    verdict = judge(scenario, outcomes, facts)
    assert (verdict.status, verdict.news) == (status, news)
    plain = judge(scenario, outcomes, facts, plain=True)
    assert (plain.status, plain.news) == (status, None)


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


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("jax>=0.4.36", True),
        ("jax==0.4.36", True),
        ("jax<0.4.36", False),
        ("jax<0.4.100 and jax>0.4.9", True),
        ("jax>=0.4,<0.4.36", False),
        ("Some_Lib==1.0", True),
        ("absent!=1", False),
        ("python==3.11", True),
        ("python>3.11", False),
        ("backend==GPU", False),
        ("backend != gpu and python<=3.11", True),
    ],
)
def test_when(when, expected):
    facts = Facts({"jax": "0.4.36.dev20241201", "some-lib": "1.0+local"}, "3.11.7", "cpu")
    assert parse_when(when).holds(facts) is expected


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
