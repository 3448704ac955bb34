import math

import pytest

from harness.verdict.outcome import Ending, Outcome
from harness.workflows.pinpoint.sides import behaviour_of, distance


def printing(text):
    return behaviour_of(Outcome(Ending.PASSED, printed=text))


@pytest.mark.parametrize(
    ("other", "apart"),
    [
        ("loss 2.0 steps 10", 0),
        ("loss 1.0 steps 9", 0.5),
        ("loss nan steps 10", math.inf),
        ("gain 2.0 steps 10", math.inf),
        ("loss 2.0", math.inf),
    ],
)
def test_the_distance_is_the_largest_gap_as_a_share(other, apart):
    assert distance(printing("loss 2.0 steps 10"), printing(other)) == apart


def test_a_run_that_fails_is_infinitely_far_from_one_that_passes():
    failed = behaviour_of(Outcome(Ending.RAISED, name="AssertionError", printed="loss 2.0"))
    assert distance(printing("loss 2.0"), failed) == math.inf
