"""A duplicate takes more than a first line."""

import pytest

from harness.verdict.outcome import Ending, Outcome
from harness.workflows.triage.known import is_same_failure

LOWERING = ("bug.py:<module>", "jax/api.py:jit", "jax/mlir.py:lower")


def failure(second_line="", frames=LOWERING):
    return Outcome(Ending.RAISED, "ValueError", f"Cannot lower:\n{second_line}", frames)


@pytest.mark.parametrize(
    ("mine", "theirs", "shares_a_function", "is_same"),
    [
        (failure("call op: type mismatch"), failure("scatter wants an axis"), True, False),
        (failure("axis -1 is below zero"), failure("axis -2 is below zero"), True, True),
        (failure(), failure(frames=("jax/api.py:jit", "jax/core.py:check")), True, False),
        (failure(), failure(frames=("jax/api.py:pmap", "jax/mlir.py:lower")), False, False),
        (failure(), failure(frames=("jax/api.py:pmap", "jax/mlir.py:lower")), True, True),
        (failure(), failure(frames=("case.py:test_a", *LOWERING[1:])), False, True),
    ],
)
def test_the_rest_must_agree(mine, theirs, shares_a_function, is_same):
    assert is_same_failure(mine, theirs, shares_a_function) is is_same
