import math
import random

from hypothesis import given
from hypothesis import strategies as st

from harness.verdict.behaviour import Behaviour
from harness.verdict.status import Status
from harness.workflows.bisect.search import BisectSearch

GOOD, BAD, MASKED = Behaviour(Status.PASSED), Behaviour(Status.FAILED), Behaviour(Status.MASKED)


def searched(states):
    search = BisectSearch(len(states), [0, len(states) - 1])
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
