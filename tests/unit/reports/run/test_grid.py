import pytest

from harness.corpus.case import Role
from harness.reports.run.grid import tables_of
from harness.results.model import CaseInfo, ColumnInfo

from support.made_up_runs import result, run_of


@pytest.mark.parametrize(
    ("bugs", "state"),
    [
        (["passed", "passed"], "passed"),
        (["passed", "reproduced"], "reproduced"),
        (["passed", "masked"], "masked"),
        (["passed", "error"], "error"),
        (["passed", "skipped"], "partial"),
        (["passed"], "partial"),
        (["skipped", "skipped"], "skipped"),
        ([], "untested"),
    ],
)
def test_a_cell_is_passed_only_if_every_bug_scenario_passed(bugs: list[str], state: str) -> None:
    case = CaseInfo("lib_1_leak", roles={"test_0": Role.BUG, "test_1": Role.BUG})
    results = [result(status, scenario=f"test_{n}") for n, status in enumerate(bugs)]
    [table] = tables_of(run_of(result(scenario="test_control"), *results, cases=[case]))
    assert table.rows[0].cells[0].state == state


def test_what_an_interrupted_run_lost_shows_as_untested() -> None:
    cases = [CaseInfo("lib_1_leak"), CaseInfo("lib_2_lost")]
    columns = [ColumnInfo("0.7.2"), ColumnInfo("latest")]
    [table] = tables_of(run_of(result(), cases=cases, columns=columns, partial=True))
    states = [[cell.state for cell in row.cells] for row in table.rows]
    assert states == [["passed", "untested"], ["untested", "untested"]]


def test_columns_of_one_name_stay_with_their_owners() -> None:
    columns = [ColumnInfo("0.7.2"), ColumnInfo("0.7.2", owner="native")]
    tables = tables_of(run_of(result(), result(case="native"), columns=columns))
    assert [(table.owner, [row.info.id for row in table.rows]) for table in tables] == [
        ("", ["lib_1_leak"]),
        ("native", ["native"]),
    ]
