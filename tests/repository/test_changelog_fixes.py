"""The list of upstream's fixes names real cases, and its share leaves out what cannot be shown."""

import pytest

from bench.changelog_fixes import LIST, Fix, read_fixes, report
from harness.basics.errors import InputError

from support.corpus import HISTORIES


def test_each_case_of_the_list_is_one_that_the_runs_show_fixed():
    cases = [fix.case for its in read_fixes(LIST, HISTORIES).values() for fix in its if fix.case]
    assert cases and [case for case in cases if not HISTORIES[case].fixed_in] == []


def test_the_share_is_of_what_a_cpu_may_show():
    rows = [Fix("1", "A.", "a", case="x"), Fix("1", "B.", "b"), Fix("2", "C.", "c", cannot="GPU")]
    lines = list(report({"jax": rows}))
    assert {"  jax 2: C. (GPU)", "  jax 1: B. b", "  jax: 1 of 2 (50%)"} <= set(lines)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ('case = "y"', "no case y"),
        ('case = "x"\ncannot = "GPU"', "keep one"),
        ('cas = "x"', "unknown field `cas`"),
    ],
)
def test_a_wrong_row_is_refused(tmp_path, more, words):
    (tmp_path / "a.toml").write_text(f'[[jax]]\nrelease = "1"\nwhat = "A."\nlink = "a"\n{more}')
    with pytest.raises(InputError, match=words):
        read_fixes(tmp_path / "a.toml", ["x"])
