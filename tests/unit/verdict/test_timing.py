import random

from harness.verdict.timing import Pace, Ratio, Timing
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
