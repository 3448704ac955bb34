import random

import pytest

from harness.verdict.outcome import Ending, Outcome
from harness.verdict.timing import Obstacle, Pace, Ratio, Timing, timing_of
from harness.workflows.shared.compare_mode import TURNS


def test_scattered_timings_give_no_false_ratio():
    rng = random.Random(0)

    def pace(slowdown, scatter):
        sides = ([s * rng.uniform(1, scatter) for _ in range(TURNS)] for s in (1, slowdown))
        return Ratio(*(Timing(tuple(side), 2) for side in sides), was_busy=scatter > 2).pace

    assert {pace(1, 10) for _ in range(2000)} <= {Pace.UNKNOWN, Pace.SAME}
    assert (pace(1, 1.2), pace(3, 1.2), pace(0.02, 10)) == (Pace.SAME, Pace.SLOWER, Pace.FASTER)


def test_closeness_is_no_equality_since_it_is_not_transitive():
    one, two, three = (Timing((seconds,), 2) for seconds in (1, 1.9, 3.5))
    assert one.agrees(two) and two.agrees(three) and not one.agrees(three)
    assert one != two


def ratio_of(before, after, metric=""):
    outcomes = (Outcome(Ending.PASSED, printed=text, duration=1.0) for text in (before, after))
    return Ratio(*(timing_of(outcome, metric, 2) for outcome in outcomes))


@pytest.mark.parametrize(
    ("before", "after", "answer"),
    [
        ("5 ms ± 20 µs per loop", "500 ms ± 20 µs per loop", Pace.SLOWER),
        ("took 2.0 s\nmax 3.0 min 0.5", "took 0.1 s\nmax 3.0 min 0.5", Pace.FASTER),
        ("4.9 ms", "5.1 ms", Pace.SAME),
        ("0.00 s", "3.00 s", Pace.SLOWER),
        ("0.00 s", "0.01 s", Obstacle.COARSE),
        ("0.01 s", "0.02 s", Obstacle.COARSE),
        ("0.00 s", "0.00 s", Obstacle.COARSE),
        ("done", "took 5.0 ms", Obstacle.TWO_CLOCKS),
    ],
)
def test_a_pace_says_no_more_than_the_printed_digits(before, after, answer):
    ratio = ratio_of(before, after)
    assert (ratio.obstacle if ratio.pace is Pace.UNKNOWN else ratio.pace) is answer


def test_a_metric_has_its_resolution_too():
    assert ratio_of("cost 0", "cost 1", r"cost (\S+)").pace is Pace.UNKNOWN
    for number in ("nan", "inf", "-1", "many", "0e999"):
        assert timing_of(Outcome(Ending.PASSED, printed=number), "(.+)", 2) is None
