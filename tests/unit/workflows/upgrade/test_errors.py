import pytest

from harness.verdict.outcome import Ending, Outcome
from harness.workflows.upgrade.errors import gap_of
from harness.workflows.upgrade.journal import Result
from harness.workflows.upgrade.model import Gap


@pytest.mark.parametrize(
    ("message", "gap"),
    [
        ("assert Array(1.5, dtype=float32) == 1.0 ± 1.0e-06", Gap(0.5, 1e-6)),
        ("assert np.float32(0.5) < 0.001", Gap(0.5, 0.001)),
        ("1.5 != 1.0 within 1 places (0.5 difference)", Gap(0.5, 0.05)),
        ("1.5 != 1.0 within 0.25 delta (0.5 difference)", Gap(0.5, 0.25)),
        ("assert nan == 1.0", Gap(None, 0.0)),
        ("assert 3 == 4", None),
        ("assert 0.5 < 0", None),
    ],
)
def test_a_message_gives_the_difference_and_the_tolerance(message, gap):
    assert gap_of(Result(Outcome(Ending.RAISED, "AssertionError", message))) == gap
