import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.shrinking.shrinker import shrink


@given(
    st.permutations(
        ["a = [1, 20]", "def f(x, y=3):\n    return x + y", "if 1:\n    g(f(2))", "print(5)"]
    )
)
def test_shrinking_ends_and_offers_only_programs(lines):
    def first_showing(sources):
        return next((s for s in sources if compile(s, "a", "exec") and "g(" in s), None)

    *_, best = shrink("\n".join(lines), first_showing, 2)
    assert best in ("g(1)", "g(1.0)")


@pytest.mark.parametrize("call", ["f(x=start(), unused=3)", "f(start(), unused=3, y=0)"])
def test_a_wrapper_goes_however_its_arguments_are_passed(call):
    def shows_it(source):
        seen = []
        with contextlib.suppress(Exception):
            exec(source, {"g": lambda *arguments: seen.append(arguments)})
        return seen == [("a", 0)]

    source = f"def start():\n    return 'a'\ndef f(x, unused, y=0):\n    g(x, y)\n{call}"
    *_, best = shrink(source, lambda sources: next(filter(shows_it, sources), None), 2)
    assert best == "g('a', 0)"


def test_dead_entries_and_arguments_go_from_behind_a_transformation():
    def shows_it(source):
        try:
            exec(source, {"grad": lambda function: function})
        except Exception as error:
            return isinstance(error, ZeroDivisionError) and "grad(" in source and "['a']" in source
        return False

    source = "def loss(w, labels):\n    return 1 / w['a']\ngrad(loss)({'a': 0, 'b': 2}, [3])"
    *_, best = shrink(source, lambda sources: next(filter(shows_it, sources), None), 2)
    assert "labels" not in best and "'b'" not in best
