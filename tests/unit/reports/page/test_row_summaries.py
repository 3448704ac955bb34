"""A case's cell and its sentence say what the bug scenarios showed, and no more."""

import pytest

from harness.reports.page.row_summaries import summarize_case, summarize_scenario
from harness.reports.run.grid import tables_of
from harness.results.model import Result

from support.made_up_runs import result, run_of

COLUMNS = ["0.4.34", "0.5.3", "0.7.2", "0.10.2", "0.12.1", "latest"]
LETTERS = {"R": "reproduced", "P": "passed", "M": "masked", "S": "skipped", "F": "failed"}


def across(letters: str, **fields: str) -> list[Result]:
    pairs = zip(letters, COLUMNS, strict=False)
    return [result(LETTERS[letter], column=column, **fields) for letter, column in pairs]


@pytest.mark.parametrize(
    ("letters", "sentence"),
    [
        ("RRPPM", "seen on 0.4.34 and 0.5.3; passes from 0.7.2 (2 tested); masked on 0.12.1"),
        ("RRRRRR", "seen on all 6 columns tested"),
        ("RRRP", "seen on 0.4.34 to 0.7.2 (3 tested); passes on 0.10.2"),
        ("RPPPPP", "seen on 0.4.34; passes from 0.5.3 (4 tested) and on latest"),
        ("RPPR", "seen on 0.4.34 and 0.10.2; passes on 0.5.3 and 0.7.2"),
        ("RPPSSF", "seen on 0.4.34; passes on 0.5.3 and 0.7.2; fails on latest"),
        ("RPSP", "seen on 0.4.34; passes on 0.5.3 and 0.10.2"),
        ("MPP", "masked on 0.4.34; passes on 0.5.3 and 0.7.2"),
        ("SS", "not tested"),
    ],
)
def test_sentence(letters: str, sentence: str) -> None:
    [table] = tables_of(run_of(*reversed(across(letters))))
    assert summarize_case(table.rows[0], table.lanes) == sentence


@pytest.mark.parametrize(
    ("jax", "passes"),
    [
        ("0.3.25", "passes from 0.4.34 (3 tested)"),
        ("0.4.34", "passes on 0.4.34 to 0.7.2 (3 tested)"),
        ("0.6.0", "passes on 0.4.34 to 0.7.2 (3 tested)"),
    ],
)
def test_a_fix_is_claimed_only_after_the_reported_release(jax: str, passes: str) -> None:
    reported = result("reproduced", column="reported", packages={"jax": jax})
    [table] = tables_of(run_of(reported, *across("PPP")))
    assert summarize_case(table.rows[0], table.lanes) == f"seen on reported; {passes}"


def test_backends_are_told_apart_only_where_they_differ() -> None:
    sentences = []
    for gpu in "RP":
        [table] = tables_of(run_of(*across("R"), *across(gpu, backend="gpu")))
        sentences.append(summarize_case(table.rows[0], table.lanes))
    assert sentences == ["seen on 0.4.34", "cpu: seen on 0.4.34. gpu: passes on 0.4.34"]


def test_a_workaround_works_only_where_the_bug_was_seen() -> None:
    [table] = tables_of(run_of(*across("RRP"), *across("PRP", scenario="test_workaround")))
    [row] = table.rows
    sentence = summarize_scenario(row.scenarios[1], row, table.lanes)
    assert sentence == "works on 0.4.34; fails on 0.5.3; passes on 0.7.2"
