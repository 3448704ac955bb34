"""The search along points that are only indexes."""

import math
import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.corpus.case import Rule
from harness.verdict.behaviour import Behaviour
from harness.verdict.chance import STEADY_RUNS
from harness.verdict.status import Status
from harness.workflows.bisect.search import MAX_FLAKY_POINTS, BisectSearch

GOOD, BAD, MASKED = Behaviour(Status.PASSED), Behaviour(Status.FAILED), Behaviour(Status.MASKED)
OTHER = Behaviour(Status.FAILED, Rule(raises=("KeyError",)))
SKIPPED, ERROR = Behaviour(Status.SKIPPED), Behaviour(Status.ERROR)
# Releases in stretches that behave alike, as real ones do.
HISTORIES = st.lists(
    st.tuples(st.sampled_from([GOOD, BAD, OTHER, MASKED, SKIPPED, ERROR]), st.integers(1, 30)),
    min_size=1,
    max_size=6,
).map(lambda stretches: [state for state, length in stretches for _ in range(length)])


def searched(states, quick=False):
    search = BisectSearch(len(states), [0, len(states) - 1], quick)
    while points := search.to_try() or search.to_confirm():
        for point in points:
            search.record(point, states[point])
    return search


@given(st.integers(1, 300), st.integers(1, 300))
def test_one_change_costs_a_logarithm(good, bad):
    search = searched([GOOD] * good + [BAD] * bad)
    assert search.changes() == [(good - 1, good)]
    assert len(search.states) <= math.log2(good + bad) + 3
    assert search.confirmed == {good - 1, good}


@given(st.integers(1, 40), st.integers(1, 40), st.sets(st.integers(1, 80), max_size=10))
def test_the_sides_are_the_nearest_that_can_be_tested(good, bad, holes):
    states = [GOOD] * good + [BAD] * bad
    states = [MASKED if n in holes and n < len(states) - 1 else s for n, s in enumerate(states)]
    last_good = max(n for n, state in enumerate(states) if state == GOOD)
    assert searched(states).changes() == [(last_good, states.index(BAD))]


@given(st.integers(1, 300), st.integers(1, 3), st.integers(1, 3), st.integers(1, 300))
def test_a_few_testable_releases_are_found_between_too_old_and_too_new(old, good, bad, new):
    too_old = [Behaviour(Status.MASKED, detail="no attribute 'f'")] * old
    too_new = [Behaviour(Status.SKIPPED, detail=f"lib 1.{n} needs another jax") for n in range(new)]
    search = searched([*too_old, *[GOOD] * good, *[BAD] * bad, *too_new])
    assert search.changes() == [(old + good - 1, old + good)]


def test_a_search_of_what_cannot_be_tested_soon_ends():
    reasons = [Behaviour(Status.SKIPPED, detail="x" * n) for n in range(500)]
    assert len(searched(reasons).states) <= 22


@given(HISTORIES)
def test_in_any_history_a_change_is_real_confirmed_and_across_no_point_seen_to_run(states):
    search = searched(states)
    assert search.states == {point: states[point] for point in search.states}
    assert all(0 <= point < len(states) for point in search.states)
    for before, after in search.changes():
        assert states[before] != states[after]
        assert states[before].is_evidence and states[after].is_evidence
        assert min(search.tallies[before].runs, search.tallies[after].runs) >= STEADY_RUNS
        assert {before, after} <= search.confirmed
        if after - before > 1:
            # The sides can come no closer, and no point between them was seen to run.
            assert {before + 1, after - 1} <= set(search.states)
            assert not set(range(before + 1, after)) & set(search.evidence)
    assert not search.is_unsteady


@given(HISTORIES)
def test_ends_that_differ_always_give_a_change(states):
    assert searched([GOOD, *states, BAD]).changes()


@given(st.permutations([GOOD, BAD, OTHER]), st.lists(st.integers(1, 99), min_size=3, max_size=3))
def test_a_failure_that_turns_into_another_is_a_change_too(kinds, lengths):
    states = [kind for kind, length in zip(kinds, lengths, strict=True) for _ in range(length)]
    true = [(a, b) for a, b in pairwise(range(len(states))) if states[a] != states[b]]
    assert searched(states).changes() == true


@given(HISTORIES)
def test_a_quick_search_runs_no_point_twice(states):
    assert {tally.runs for tally in searched(states, quick=True).tallies.values()} == {1}


@given(st.integers(1, 78))
def test_a_bug_in_an_eighth_of_the_points_is_found_between_equal_ends(start):
    states = [GOOD] * start + [BAD] * 11 + [GOOD] * (79 - start)
    assert searched(states).changes() == [(start - 1, start), (start + 10, start + 11)]
    assert set(searched(states, quick=True).states) == {0, 89}


@given(st.integers(1, 99), st.integers(1, 99), st.integers(1, 99))
def test_a_change_is_found_beside_an_end_that_cannot_be_tested(untestable, good, bad):
    states = [SKIPPED] * untestable + [GOOD] * good + [BAD] * bad
    last_good = untestable + good - 1
    assert searched(states).changes() == [(last_good, last_good + 1)]
    assert searched(states[::-1]).changes() == [(bad - 1, bad)]


@pytest.mark.parametrize("runs", [(GOOD, BAD), (BAD, GOOD)])
def test_a_point_that_fails_in_some_runs_counts_as_failing(runs):
    search = BisectSearch(1, [0])
    for state in runs:
        search.record(0, state)
    assert (search.states, search.evidence, search.is_unsteady) == ({0: BAD}, [0], True)


@pytest.mark.parametrize("runs", [(BAD, OTHER), (GOOD, ERROR), (MASKED, GOOD)])
def test_points_whose_runs_disagree_otherwise_are_no_evidence_and_end_the_search(runs):
    search = BisectSearch(20, [0, 19])
    search.record(0, GOOD)
    search.record(19, BAD)
    for point in range(1, MAX_FLAKY_POINTS + 1):
        assert search.changes() == [(0, 19)]
        for state in runs:
            search.record(point, state)
    assert (search.gave_up, search.changes(), search.to_try()) == (True, [], set())


def changes_found(rates, seed):
    rng, search = (
        random.Random(seed),
        BisectSearch(len(rates), [0, len(rates) // 2, len(rates) - 1]),
    )
    while points := search.to_try() or search.to_confirm():
        for point in sorted(points):
            search.record(
                point, Behaviour(Status.FAILED if rng.random() < rates[point] else Status.PASSED)
            )
    return search.changes()


def test_bisect_invents_no_boundary_in_a_coin_toss_and_follows_a_flaky_regression():
    assert sum(bool(changes_found([0.5] * 12, seed)) for seed in range(500)) <= 5
    assert sum(changes_found([0] * 7 + [0.5] * 5, seed) == [(6, 7)] for seed in range(100)) >= 60
    assert all(changes_found([0] * 7 + [0.5] * 5, seed) in ([], [(6, 7)]) for seed in range(100))
