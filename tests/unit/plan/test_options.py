"""All that an option touches follows from its one declaration."""

from pathlib import Path

import pytest

from harness.corpus.case import Case, Scenario
from harness.environments.model import Environment
from harness.execution.findings import Finding
from harness.execution.result_cache import ResultCache
from harness.plan.columns import Column
from harness.plan.jobs import Job
from harness.plan.options import DECLARATIONS, Effect, Options
from harness.plan.overrides import with_expected_output
from harness.results.from_findings import results_of
from harness.verdict.outcome import Ending, Outcome

CASE = Case(Path("lib_1_a.py"), "print(8)", "", "", (Scenario("main"),), plain=True)
ENVIRONMENT = Environment(Path("python"), "3.11.7", {"jax": "1"}, key="built")
PASS = Outcome(Ending.PASSED)


def job(case=CASE, **options):
    return Job(case, Column("1", "1"), "cpu", options=Options(**options), is_self_contained=True)


def is_served_from(first, second, folder):
    cache = ResultCache(folder)
    cache.put(first, first.case.scenarios[0], ENVIRONMENT, PASS)
    return cache.get(second, second.case.scenarios[0], ENVIRONMENT) is not None


@pytest.mark.parametrize("name", DECLARATIONS)
def test_the_command_the_cache_and_the_evidence_follow_the_effect(name, tmp_path):
    effect, flag = DECLARATIONS[name].effect, DECLARATIONS[name].flags.split()[-1]
    value = {bool: True, tuple: ("A=1",)}.get(type(getattr(Options, name)), "1")
    given = job(**{name: value})
    [result] = results_of(Finding(given, ENVIRONMENT, {"main": PASS}))
    [usual] = results_of(Finding(job(), ENVIRONMENT, {"main": PASS}))
    assert (result.command != usual.command) == (effect is not Effect.NONE)
    assert [each for each, _ in result.overrides] == (
        [flag] if effect in (Effect.VERSIONS, Effect.PROGRAM) else []
    )
    is_apart = effect in (Effect.ISOLATION, Effect.PROGRAM)
    assert is_served_from(job(), given, tmp_path) != is_apart


def test_an_outcome_for_one_expected_text_does_not_serve_another(tmp_path):
    eight, nine = (job(*with_expected_output([CASE], (text,))) for text in ("8", "9"))
    assert is_served_from(eight, eight, tmp_path)
    assert not is_served_from(eight, nine, tmp_path)
    assert not is_served_from(eight, job(), tmp_path)


def test_a_variables_value_is_not_stored_as_an_override():
    [result] = results_of(Finding(job(env=("MODE=quick",)), ENVIRONMENT, {"main": PASS}))
    assert result.overrides == [("--env", "MODE")]
