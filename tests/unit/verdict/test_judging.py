import pytest

from harness.corpus.case import Rule, Scenario
from harness.corpus.conditions import Coordinates, parse_when
from harness.verdict.judging import judge
from harness.verdict.outcome import Ending, Outcome, errored, skipped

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
    outcomes, where = {"bug": outcome, "control": control}, Coordinates({"jax": jax})
    verdict = judge(scenario, outcomes, where)
    assert (verdict.status, verdict.news) == (status, news)
    plain = judge(scenario, outcomes, where, plain=True)
    assert (plain.status, plain.news) == (status, None)
