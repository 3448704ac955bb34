"""What the gate concludes from a scenario's runs, over several gates of the same code."""

from hypothesis import given
from hypothesis import strategies as st

from harness.corpus.case import Role
from harness.verdict.behaviour import Behaviour
from harness.verdict.status import Status
from harness.workflows.check.breaks import first_look, second_look
from harness.workflows.check.conclusion import Pair, conclude_gate


def pair(before, after):
    return Pair("a_1", "test_a", Role.BUG, Behaviour(Status(before)), Behaviour(Status(after)))


def verdicts(*gates):
    """Each gate is its first run after the change, and then the second run of both sides."""
    found, earlier = [], None
    for first, *second in gates:
        now = pair("passed", first)
        seen = first_look(now, earlier)
        if seen and first != "passed":
            seen = second_look(seen, pair(*second))
        earlier = seen and seen.sighting
        found.append(conclude_gate([now], [seen] if seen else [], []).verdict)
    return found


def test_a_confirmed_break_stays_a_regression():
    broken, lucky, mixed = ("failed", "passed", "failed"), ("passed",), ("failed", *["passed"] * 2)
    assert verdicts(lucky, mixed, lucky, broken, lucky, mixed) == [
        "no regression",
        *["inconclusive"] * 2,
        *["regressed"] * 3,
    ]


def test_a_base_that_fails_too_neither_blames_the_change_nor_clears_it():
    assert verdicts(("failed", "failed", "failed")) == ["inconclusive"]


def test_a_second_run_that_did_not_happen_clears_nothing():
    assert verdicts(("failed", "error", "skipped"), ("passed",)) == ["inconclusive"] * 2


ANY = st.sampled_from(["passed", "failed", "masked", "skipped", "error"])


@given(st.lists(st.tuples(st.sampled_from(["passed", "failed", "masked"]), ANY, ANY), max_size=5))
def test_a_gate_is_green_only_while_no_run_has_failed(gates):
    for number, verdict in enumerate(verdicts(*gates), 1):
        assert (verdict == "no regression") == all(gate[0] == "passed" for gate in gates[:number])
