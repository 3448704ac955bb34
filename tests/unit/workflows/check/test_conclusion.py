"""From each scenario's status before and after a change, to the verdict of `check`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.corpus.case import Role
from harness.verdict.behaviour import Behaviour
from harness.verdict.status import Status
from harness.workflows.check.conclusion import CheckVerdict, Pair, conclude


def pair(text, name="test_a"):
    """From "role before after", with "watched" first for a case that the change is not about."""
    *watched, role, before, after = text.split()
    states = Behaviour(Status(before)), Behaviour(Status(after))
    return Pair("b_2" if watched else "a_1", name, Role(role), *states, targeted=not watched)


def pairs(*texts):
    return [pair(text, f"test_{number}") for number, text in enumerate(texts)]


def verdict(given_pairs):
    return conclude(given_pairs).verdict


MENDED = "bug reproduced passed"


@pytest.mark.parametrize(
    ("scenarios", "expected"),
    [
        ([MENDED], "fixed"),
        ([MENDED, "bug passed passed", "control passed passed"], "fixed"),
        ([MENDED, "bug skipped skipped"], "fixed"),
        ([MENDED, "control failed failed"], "fixed"),
        ([MENDED, "workaround passed failed"], "fixed"),
        ([MENDED, "watched bug reproduced reproduced"], "fixed"),
        ([MENDED, "watched control passed skipped"], "fixed"),
        (["bug reproduced reproduced"], "not fixed"),
        ([MENDED, "bug reproduced reproduced"], "not fixed"),
        ([MENDED, "bug passed reproduced"], "not fixed"),
        (["bug reproduced reproduced", "control passed failed"], "not fixed"),
        ([], "inconclusive"),
        (["control passed passed"], "inconclusive"),
        ([f"watched {MENDED}"], "inconclusive"),
        (["bug passed passed"], "inconclusive"),
        (["bug failed passed"], "inconclusive"),
        (["bug masked passed"], "inconclusive"),
        (["bug reproduced failed"], "inconclusive"),
        (["bug reproduced masked"], "inconclusive"),
        (["bug reproduced skipped"], "inconclusive"),
        (["bug reproduced error"], "inconclusive"),
        ([MENDED, "bug error error"], "inconclusive"),
        ([MENDED, "control passed failed"], "inconclusive"),
        ([MENDED, "control passed skipped"], "inconclusive"),
        ([MENDED, "watched control passed failed"], "inconclusive"),
        ([MENDED, "watched bug passed reproduced"], "inconclusive"),
    ],
    ids=str,
)
def test_the_verdict(scenarios, expected):
    assert verdict(pairs(*scenarios)) == expected


@pytest.mark.parametrize(
    ("before", "after", "effect"),
    [
        ("passed", "passed", ""),
        ("reproduced", "reproduced", ""),
        ("reproduced", "passed", "fixed"),
        ("failed", "passed", "changed"),
        ("reproduced", "failed", "changed"),
        ("passed", "failed", "broken"),
        ("passed", "masked", "broken"),
        ("passed", "skipped", "not run"),
        ("reproduced", "error", "not run"),
    ],
)
def test_the_effect_on_one_scenario(before, after, effect):
    assert pair(f"bug {before} {after}").effect == effect


def test_only_a_fix_and_no_regression_exit_with_zero():
    assert {each.value: each.exit_code for each in CheckVerdict} == {
        "fixed": 0,
        "no regression": 0,
        "not fixed": 1,
        "regressed": 1,
        "inconclusive": 3,
    }


# Mostly passes, since otherwise hardly any example would be a fix.
STATUSES = st.sampled_from([*[Status.PASSED] * 5, *Status])
SCENARIOS = st.builds(
    "{} {} {} {}".format,
    st.sampled_from(["", "watched"]),
    st.sampled_from(Role),
    STATUSES,
    STATUSES,
)


@given(st.lists(SCENARIOS, max_size=4), st.sampled_from([MENDED, "bug passed passed"]))
def test_a_fix_is_never_more_than_the_runs_showed(others, first):
    every = pairs(first, *others)
    bugs = [(p.before.status, p.after.status) for p in every if p.targeted and p.role == "bug"]
    controls = [p for p in every if p.targeted and p.role == "control"]
    was_shown = (
        ("reproduced", "passed") in bugs
        and all(bug[1] == "passed" or bug == ("skipped", "skipped") for bug in bugs)
        and all(p.after.status == "passed" for p in controls if p.before.status == "passed")
    )
    assert was_shown or verdict(every) is not CheckVerdict.FIXED


@given(st.lists(SCENARIOS, max_size=4), st.randoms())
def test_the_order_of_the_scenarios_does_not_matter(others, random):
    every = pairs(MENDED, *others)
    assert verdict(random.sample(every, len(every))) is verdict(every)
