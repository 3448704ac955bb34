"""The operands of a failing check are recorded, each evaluated once."""

import pytest

from harness.workflows.triage.wrong_values import recorded, recording

OPENING = """from __future__ import annotations
class Array(float):
    dtype, shape = "float16", (2,)
def close(a, b, rtol=0): return a == b
def assert_close(a, b): assert a == b
got, queue = Array(1.5), [3, 2]
"""


@pytest.mark.parametrize(
    ("check", "shown"),
    [
        ("assert got == 2", ["got 1.5 float16", "2 2 int"]),
        ("assert close(got, 2.0, rtol=0), 'wrong'", ["got 1.5 float16", "2.0 2.0 float"]),
        ("assert not close(got, got)", ["got 1.5 float16"] * 2),
        ("assert bool(abs(got - 2) < 1e-6)", ["got 1.5 float16", "2 2 int"]),
        ("assert_close(\n    got, queue.pop())", ["got 1.5 float16", "queue.pop() 2 int"]),
        ("for n in range(9): assert n < got", ["n 2 int", "got 1.5 float16"]),
    ],
)
def test_both_sides_with_their_dtypes(check, shown, capsys):
    with pytest.raises(AssertionError):
        exec(recording(OPENING + check, OPENING.count("\n") + 1), {})
    found = recorded(capsys.readouterr().out)
    assert [f"{each.code} {each.value} {each.dtype}" for each in found] == shown


@pytest.mark.parametrize("source", ["assert flag", "raise AssertionError", "check(*pair)"])
def test_a_check_without_operands_is_not_run_again(source):
    assert recording(source, 1) == ""


def test_a_line_that_only_looks_like_a_record_is_passed_over():
    assert recorded("jaxbugs-value [1, 2]\njaxbugs-value {") == []
