from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.corpus.case import Role, Signature
from harness.corpus.conditions import Coordinates
from harness.corpus.loading import parse_case
from harness.expectations.admissible_results import gather
from harness.expectations.rule_writing.revision import revised_rules
from harness.reports.answers.rules import rejection_line
from harness.results.from_findings import signature_of
from harness.results.model import Result
from harness.verdict.judging import judge
from harness.verdict.outcome import Ending, Outcome

from support.project import case_text

NARROW = "raises = \"KeyError\", match = 'no [a-z]+ axis'"


def bug(*whens):
    rules = (f'{{ when = "{when}", {NARROW} }}' if when else f"{{ {NARROW} }}" for when in whens)
    return f'role = "bug"\nknown_failures = [{", ".join(rules)}]'


def failing(condition):
    return f"import jax, lib\ndef test_bug():\n    if {condition}: raise KeyError('no such axis')\n"


PASS = Outcome(Ending.PASSED)
FAIL = Outcome(Ending.RAISED, "KeyError", "no such axis", detail="KeyError: no such axis")
OTHER = Outcome(Ending.SIGNAL, "SIGSEGV", detail="SIGSEGV")


def at(jax, lib="1.0", python="3.11.7", backend="cpu"):
    return Coordinates({"jax": jax, **({"lib": lib} if lib else {})}, python, backend)


def revise(whens, cells, table=""):
    """The scenario after accepting these (where, outcome) pairs, and the news left."""
    text = case_text(
        {"test_bug": bug(*whens)}, failing(1), dependencies=["jax", "lib"], table=table
    )
    case = parse_case(Path("lib_1_a.py"), text)
    [scenario] = case.scenarios
    results = []
    for number, (where, outcome) in enumerate(cells):
        verdict = judge(scenario, {"test_bug": outcome}, where)
        cell = Result(case.id, "test_bug", Role.BUG, f"c{number}", where.backend, verdict.status)
        results.append(
            replace(
                cell,
                news=verdict.news,
                detail=outcome.detail,
                python=where.python,
                packages=where.packages,
                signature=signature_of(outcome),
                unstable=outcome.unstable,
            )
        )
    observations, left = gather(case, scenario, results)
    return replace(
        scenario, known_failures=tuple(revised_rules(case, scenario, observations))
    ), left


@pytest.mark.parametrize(
    ("before", "cells", "after"),
    [
        ([""], [(at("1"), PASS), (at("2"), FAIL), (at("3"), PASS)], ["jax>=2,<3"]),
        (["jax<2"], [(at("1"), FAIL), (at("2"), FAIL), (at("3"), PASS)], ["jax<3"]),
        (["jax<2"], [(at("3"), PASS), (at("4"), FAIL)], ["jax<2", "jax>=4"]),
        (["jax<2"], [(at("4"), FAIL)], ["jax<2", "jax==4"]),
        (["lib<3"], [(at("1"), FAIL), (at("2", "2.0"), PASS)], ["lib<2.0"]),
        (["jax==2"], [(at("2"), PASS)], ["python<0"]),
        (["python<0"], [(at("1"), PASS), (at("2"), FAIL)], ["jax>=2"]),
        ([""], [(at("1"), FAIL), (at("1", python="3.13.1"), PASS)], ["python<3.13"]),
        ([""], [(at("1"), PASS), (at("1", backend="gpu"), FAIL)], ["backend==gpu"]),
        ([""], [(at("2", backend="gpu"), PASS)], ["jax<2 and backend==gpu", "backend==cpu"]),
        ([""], [(at("1"), FAIL), (at("2.dev5"), PASS)], ["jax<2"]),
        (["jax<2"], [(at("3"), replace(FAIL, unstable=True)), (at("1"), FAIL)], ["jax<2"]),
    ],
)
def test_bounds_are_the_tested_versions(before, cells, after):
    scenario, left = revise(before, cells)
    assert ([rule.when.text for rule in scenario.known_failures], left) == (after, [])
    assert {rule.match for rule in scenario.known_failures} == {"no [a-z]+ axis"}


def test_a_pass_on_an_older_release_does_not_clear_the_reported_one():
    scenario, _ = revise([""], [(at("1"), PASS)], 'reported = ["jax==2"]')
    assert [rule.when.text for rule in scenario.known_failures] == ["jax>1"]


def test_equal_environments_that_disagree_change_nothing():
    scenario, [rejection] = revise([""], [(at("1"), FAIL), (at("1.dev1"), PASS)])
    assert "no `when` tells them apart" in rejection_line(rejection)
    assert [rule.when.text for rule in scenario.known_failures] == [""]


environments = st.tuples(
    st.sampled_from("1234"),
    st.sampled_from(["1.0", "2.0", "3.0", ""]),
    st.sampled_from(["3.11.7", "3.13.1"]),
    st.sampled_from(["cpu", "gpu"]),
)
conditions = ["", "jax<3", "jax>=2 and lib!=2.0", "backend!=cpu", "python>=3.12", "lib==1.*"]


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(conditions), max_size=3),
    st.dictionaries(environments, st.sampled_from([PASS, FAIL, OTHER]), min_size=1, max_size=9),
)
def test_whatever_was_seen_no_news_is_left_unmentioned(before, seen):
    cells = [(at(*environment), outcome) for environment, outcome in seen.items()]
    scenario, left = revise(before, cells)
    for number, (where, outcome) in enumerate(cells):
        if not any(each.result.column == f"c{number}" for each in left):
            assert judge(scenario, {"test_bug": outcome}, where).news is None
    narrow = Signature(raises=("KeyError",), match="no [a-z]+ axis")
    assert not before or narrow in [rule.signature for rule in scenario.known_failures]
    assert not left or any(not where.packages.get("lib") for where, _ in cells)
