"""The rating that `lint` wants of a case, and only in a corpus that has ratings."""

import pytest

from harness.basics.errors import InputError
from harness.corpus.loading import load_case
from harness.corpus.rating_lint import rating_problems

RATED = ['trigger = "ordinary"', 'upstream = "open"']


@pytest.fixture
def problems_of_last(tmp_path):
    def problems(*headers):
        paths = {f"lib_{n}_a": tmp_path / f"lib_{n}_a.py" for n in range(len(headers))}
        for path, keys in zip(paths.values(), headers, strict=True):
            lines = ["/// script", "[tool.jaxbugs]", *keys]
            lines += ["[tool.jaxbugs.scenarios.test_a]", 'role = "bug"', "///"]
            path.write_text("".join(f"# {line}\n" for line in lines) + "def test_a(): pass\n")
        return rating_problems(load_case(path), paths)

    return problems


def test_only_a_corpus_with_a_rating_needs_one_of_each_case(problems_of_last):
    assert problems_of_last([], []) == []
    trigger, upstream = problems_of_last(RATED, [])
    assert "lib_1_a.py:2: has no `trigger`" in trigger and '"known limit"' in upstream


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ([RATED[0], 'upstream = "Fix Merged"'], "names no fix"),
        ([*RATED, 'same_as = "lib_2_a"'], "itself; take it out"),
        ([*RATED, 'same_as = "lib_0_b"'], "names no case"),
        ([*RATED, 'same_as = "lib_1_a.py"'], "is itself the same as lib_0_a"),
    ],
)
def test_each_flaw_gets_one_sentence(problems_of_last, keys, words):
    [problem] = problems_of_last(RATED, [*RATED, 'same_as = "lib_0_a"'], keys)
    assert words in problem


def test_a_whole_rating_passes_though_its_twin_cannot_be_read(problems_of_last):
    keys = [RATED[0], 'upstream = "fixed"', 'fix_unnamed = "in XLA"', 'same_as = "lib_0_a"']
    assert problems_of_last(["trigger = "], keys) == []


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (['trigger = "ordinery"'], "did you mean 'ordinary'"),
        (['fix = "abc123"'], "is not a link"),
        (['fix = "https://a.example/1"', 'fix_unnamed = "not found"'], "take out `fix_unnamed`"),
    ],
)
def test_a_rating_that_cannot_be_read_is_refused(problems_of_last, keys, words):
    with pytest.raises(InputError, match=words):
        problems_of_last(keys)
