"""From two whole runs to causes, on suites whose every outcome is known."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.basics.errors import HarnessError
from harness.reports.upgrade.files import render_junit, render_markdown
from harness.reports.upgrade.terminal import upgrade_lines
from harness.workflows.upgrade.causes import known_bugs
from harness.workflows.upgrade.model import Cause, Move, Verdict

from support.paper_suite import SKIP, PaperSuite, upgraded
from support.project import case_text


def since(first, error=None):
    return lambda at: (error or KeyError("k")) if at.n >= first else None


def failing_if(condition):
    return lambda at: KeyError("k") if condition(at) else None


def said(answer):
    assert render_junit(answer) and render_markdown(answer)
    return "\n".join(upgrade_lines(answer))


def firsts(answer):
    return {test: found.first_bad for found in answer.breaks for test in found.tests}


@settings(max_examples=30)
@given(st.lists(st.integers(1, 9), min_size=1, max_size=6))
def test_tests_that_fail_alike_each_get_their_own_release(releases):
    answer = upgraded({f"t{i}": since(n) for i, n in enumerate(releases)})
    assert firsts(answer) == {f"t{i}": f"1.{n}" for i, n in enumerate(releases) if n < 9}
    assert len(answer.breaks) == len(set(releases) - {9})
    assert answer.newest_safe == f"1.{min(releases) - 1}"
    assert answer.whole_runs <= 3


def test_the_error_on_the_target_need_not_be_the_first_break():
    def test(name):
        gone = AttributeError(f"module 'jax' has no attribute '{name}'")
        return lambda at: gone if at.n >= 6 else since(3)(at)

    answer = upgraded({"a": test("one"), "b": test("other")})
    [found] = answer.breaks
    assert (found.tests, found.first_bad, found.cause) == (["a", "b"], "1.3", Cause.UNKNOWN)
    assert [error.fate.name for error in found.later] == ["jax.one", "jax.other"]
    assert "--jax 1.3 --good 1.2" in said(answer)


def test_a_cause_that_breaks_every_test_does_not_run_them_all_again_and_again():
    suite = PaperSuite({f"t{n}": since(1) for n in range(200)})
    answer = upgraded(suite)
    assert len(answer.breaks[0].tests) == 200 and sum(suite.turns.values()) < 3.5 * 200
    assert "(20 were run on both releases)" in said(answer)


def test_the_safe_release_is_one_on_which_the_whole_suite_passed():
    once = failing_if(lambda at: at.n == 5)
    answer = upgraded({"a": since(6), "b": once, "c": lambda at: SKIP if at.n == 4 else None})
    assert (answer.newest_safe, answer.refuted) == ("1.3", ["1.5", "1.4"])
    assert "did not pass on 1.5 and 1.4" in said(answer)


def test_a_release_that_cannot_be_installed_is_not_blamed():
    def pins(n):
        if n == 4:
            raise HarnessError("no wheel")
        return ()

    answer = upgraded({"a": since(4)}, pins)
    assert "It passes on 1.3; 1.4 could not be tested." in said(answer)


@pytest.mark.parametrize(
    ("condition", "verdict"),
    [
        (lambda at: at.n and not at.turn, Verdict.SAFE),
        (lambda at: at.n and at.turn % 2 == 0, Verdict.INCONCLUSIVE),
        (lambda at: at.turn == 1 or (at.n and at.turn < 3), Verdict.SAFE),
        # It never passes on the target, so nothing shows that it can.
        (lambda at: at.turn == 1 or at.n, Verdict.INCONCLUSIVE),
        # Luck carries it as far as the bisection.
        (lambda at: at.n == 8 and at.turn < 3, Verdict.INCONCLUSIVE),
    ],
)
def test_a_flake_is_no_break(condition, verdict):
    answer = upgraded({"calm": since(9), "a": failing_if(condition)})
    assert (answer.verdict, [flake.test for flake in answer.flaky]) == (verdict, ["a"])
    assert "runs, and" in said(answer)


@pytest.mark.parametrize(
    "condition",
    [lambda at: at.n >= 5 and "b" in at.earlier, lambda at: at.n >= 5 or "b" not in at.earlier],
    ids=["fails only after it", "passes only after it"],
)
def test_a_break_that_needs_another_test_is_still_a_break(condition):
    answer = upgraded({**dict.fromkeys("abcd", since(9)), "e": failing_if(condition)})
    assert (firsts(answer), answer.breaks[0].after) == ({"e": "1.5"}, ["b"])


def test_a_test_that_fails_only_after_a_broken_one_is_told_apart():
    after_b = failing_if(lambda at: at.n >= 2 and "b" in at.earlier)
    answer = upgraded({"b": since(6, TypeError("t")), "c": after_b, "d": since(7)})
    assert firsts(answer) == {"b": "1.6", "c": "1.2", "d": "1.7"}


def test_an_order_effect_of_both_releases_is_no_break():
    # As when xdist dealt the tests otherwise in the first run.
    spoilt = failing_if(lambda at: "a" in at.earlier and (at.n or at.turn))
    answer = upgraded({"a": since(9), "b": spoilt})
    assert answer.verdict is Verdict.SAFE and "depends on which tests" in said(answer)


def test_the_companion_that_did_it_is_named_and_only_for_its_own_tests():
    def pins(n):
        return ("numpy==2", "scipy==2", "new==1") if n >= 4 else ("numpy==1", "scipy==1")

    by_scipy = failing_if(lambda at: at.versions["scipy"] == "2")
    answer = upgraded({"a": by_scipy, "b": since(4)}, pins)
    assert {found.tests[0]: (found.package, found.companions) for found in answer.breaks} == {
        "a": ("scipy", [Move("scipy", "1", "2")]),
        "b": ("jax", []),
    }
    assert "It fails on jax 1.3 too, given scipy 1 -> 2" in said(answer)


def test_a_package_that_jax_no_longer_brings_is_to_be_declared():
    def test(at):
        return None if "scipy" in at.versions else ModuleNotFoundError("No module named 'scipy'")

    answer = upgraded({"a": test}, lambda n: ["scipy==1"] * (n < 5))
    assert "Declare scipy as a requirement" in said(answer)


def test_a_newer_release_of_the_library_that_raised_is_tried():
    test = failing_if(lambda at: at.n >= 3 and at.versions["flax"] == "1")
    suite = PaperSuite({"a": test}, frames=["a.py", "site-packages/flax/core.py"])
    answer = upgraded(suite, lambda n: ["flax==1"], newest=["flax==2"])
    assert "Upgrade flax to 2, with which the tests pass." in said(answer)


def test_a_setting_speaks_only_for_the_tests_that_it_mends():
    def by_setting(at):
        is_on = at.n >= 7 or (at.n >= 3 and at.env.get("JAX_NEW") != "false")
        return AssertionError("assert 1.5 == 1.0 ± 0.1") if is_on else None

    tests = {"a": by_setting, "b": since(3, AssertionError("assert 0.5 < 0.25"))}
    answer = upgraded(PaperSuite(tests, settings=lambda n: {"jax_new": str(n >= 3)}))
    assert [found.cause for found in answer.breaks] == ["changed default", "changed numbers"]
    assert "With JAX_NEW=false the tests pass on 1.3, but not on jax 1.8." in said(answer)
    assert "off by 0.5: 2 times the 0.25 allowed" in said(answer)


def test_a_case_is_named_only_if_its_bug_begins_at_the_same_release(tmp_path, monkeypatch, request):
    rule = '{ when = "jax>=1.3", raises = "TypeError", match = "no such carry" }'
    tables = {
        "test_bug": f'role = "bug"\nknown_failures = [{rule}]',
        "test_way": 'role = "workaround"',
    }
    (tmp_path / "cases").mkdir()
    code = "def test_bug(): pass\ndef test_way(): return 'round it'"
    (tmp_path / "cases/jax_1_carry.py").write_text(case_text(tables, code))
    monkeypatch.chdir(tmp_path)
    known_bugs.cache_clear()
    request.addfinalizer(known_bugs.cache_clear)
    error = TypeError("no such carry")
    answer = upgraded({"a": since(3, error), "b": since(5, error)})
    assert [found.cause for found in answer.breaks] == [Cause.KNOWN_BUG, Cause.UNKNOWN]
    assert "jax_1_carry" in said(answer) and "round it" in said(answer)


def test_a_warning_that_is_an_error_is_a_cause_of_its_own():
    answer = upgraded({"a": since(2, DeprecationWarning("Passing None is deprecated"))})
    assert "1. Warning, since jax 1.2" in said(answer)


def test_a_test_is_slower_only_if_it_is_so_again():
    tests = {
        "a": lambda at: 9.0 if at.n else 1.0,
        "b": lambda at: 9.0 if at.n > at.turn * 9 else 1.0,
    }
    answer = upgraded(tests)
    assert [each.test for each in answer.slower] == ["a"] and "a: 1.00 s, now 9.00 s" in said(
        answer
    )


def test_a_test_that_is_now_skipped_keeps_the_release_from_being_safe():
    answer = upgraded({"a": since(9), "b": lambda at: SKIP if at.n else None})
    assert answer.verdict is Verdict.INCONCLUSIVE and "skipped now: b" in said(answer)
