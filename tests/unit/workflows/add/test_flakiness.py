import pytest

from harness.verdict.chance import MOST_RUNS, ODDS, Tally
from harness.verdict.outcome import Ending, Outcome
from harness.workflows.add.flakiness import affordable, repeat_for


@pytest.mark.parametrize("failures", range(1, 20))
def test_a_flaky_case_repeats_until_a_pass_is_more_than_luck(failures):
    repeat = repeat_for(Tally(failures, 20))
    assert (1 - failures / 20) ** repeat < 1 / ODDS or repeat == MOST_RUNS


def test_a_steady_or_uncounted_failure_runs_once():
    assert repeat_for(Tally(20, 20)) == repeat_for(None) == 1


@pytest.mark.parametrize(("seconds", "runs"), [(0, 20), (30, 4), (600, 1)])
def test_a_slow_program_gets_fewer_runs(seconds, runs):
    assert affordable(Outcome(Ending.PASSED, duration=seconds), 20) == runs
