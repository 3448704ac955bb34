"""A value is called wrong only where another run of the same program gives another."""

import ast
import math

import pytest

from harness.intake.assertions import Basis
from harness.intake.observations import Value, shown_expressions
from harness.intake.oracles import Oracles, OtherRun, Trust

TWO = "print(f(1))\nprint(g(1))"


def values_of(numbers):
    def value(x):
        dtype = "bool" if isinstance(x, bool) else "float32"
        return Value(str(x), "Array", (), dtype, (x,), x != x)

    return {place: [value(x)] for place, x in enumerate(numbers)}


def checks(code, here, there, text="", trust=Trust.IF_THE_WRONG_ONE_IS_SHOWN):
    assert len(shown_expressions(code)) == len(here)
    other = OtherRun("jax 9", values_of(there), trust)
    found = Oracles(code, values_of(here), text).checks_by(other)
    assert all(ast.parse(check.written_into(code)) for check in found)
    return found


def test_two_values_are_twins_only_if_they_agree_in_the_other_run():
    [check] = checks(TWO, [1.0, 2.0], [1.0, 1.0])
    assert (check.shown.text, check.twin.text, check.basis) == ("g(1)", "f(1)", Basis.TWIN)
    assert not checks(TWO, [1.0, 2.0], [1.0, 2.0], "The two should be the same.")
    assert not checks(TWO, [1.0, 2.0], [1.0, 3.0])


def test_twins_may_be_columns_of_a_table():
    def table(*columns):
        return {n: [turns[0] for turns in values_of(c).values()] for n, c in enumerate(columns)}

    oracles = Oracles("for a, b in rows:\n    print(a, b)", table([4.0, 4.0], [4.0, 1.0]), "")
    [check] = oracles.checks_by(OtherRun("jax 9", table([4.0, 4.0], [4.0, 4.0]), Trust.NEVER))
    assert (check.shown.text, check.twin.text) == ("b", "a")


def test_a_difference_within_rounding_is_none():
    assert not checks(TWO, [1.0, 1.0000001], [1.0, 1.0])
    assert not checks(TWO, [0.0, 3e-8], [0.0, 0.0])


def test_a_claim_counts_only_if_the_other_run_gives_that_value():
    code = "print(f(0))  # should be 8"
    assert checks(code, [1.0], [8.0])[0].basis is Basis.CLAIM
    assert not checks(code, [1.0], [1.0])
    assert not checks(code, [1.0], [5.0])
    shown, value, claim = Oracles(code, values_of([1.0]), "").unconfirmed_claim()
    assert (shown.text, value.items, claim.value) == ("f(0)", (1.0,), 8)


def test_a_value_that_the_report_calls_right_is_never_called_wrong():
    assert not checks("print(f(0))  # should be 1", [1.0], [8.0], trust=Trust.ALWAYS)


@pytest.mark.parametrize(
    ("trust", "text", "is_taken"),
    [
        (Trust.ALWAYS, "", True),
        (Trust.IF_THE_WRONG_ONE_IS_SHOWN, "I get 3.25", True),
        (Trust.IF_THE_WRONG_ONE_IS_SHOWN, "It is slow.", False),
        (Trust.NEVER, "I get 3.25", False),
    ],
)
def test_another_runs_value_needs_a_tie_to_the_report(trust, text, is_taken):
    assert bool(checks("print(f(0))", [3.25], [4.0], text, trust)) == is_taken


def test_a_nan_is_wrong_only_if_the_report_names_it_and_another_run_has_none():
    code = "print(f(0))"
    assert "isnan" in checks(code, [math.nan], [1.0], "log gives NaN")[0].code
    assert not checks(code, [math.nan], [math.nan], "log gives NaN")
    assert not checks(code, [math.nan], [1.0], "The result should be nan")
    assert not checks(code, [math.nan], [1.0], "log is slow")


def test_a_subnormal_that_is_flushed_is_no_wrong_value():
    assert checks("print(f(0))", [0.0], [1e-300], "It should be 1e-300")
    assert not checks("print(f(0))", [0.0], [1e-315], "It should be 1e-315")


def test_a_false_comparison_is_wrong_only_where_another_run_makes_it_true():
    assert checks("print(f(1) == f(2))", [False], [True])[0].basis is Basis.COMPARISON
    assert not checks("print(f(1) == f(2))", [False], [False], "f is unsteady")


def test_a_complex_infinity_is_written_as_code():
    code, text = "print(f())", "The expected result is `infj`."
    check = checks(code, [1j], [complex(0, math.inf)], text)[0]
    assert "complex(0.0, math.inf)" in check.written_into(code)


@pytest.mark.parametrize("call", ['"%s %s" % (a, b)', '"{} {}".format(a, b)', 'f"{a} {b!r}"'])
def test_values_are_found_in_any_way_of_formatting(call):
    assert [shown.text for shown in shown_expressions(f"print({call})")] == ["a", "b"]
