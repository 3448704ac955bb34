"""What counts as a change between runs, and how the folder of records is kept."""

from pathlib import Path
from typing import Any

import pytest

from harness.results.history import RECORDS_COMPARED, add_to_history
from harness.results.model import CaseInfo, ColumnInfo, Result, Run

from support.made_up_runs import result, run_of

OLD, NEW = {"jax": "0.7.1", "numpy": "2.0"}, {"jax": "0.7.2", "numpy": "2.0"}


def night(folder: Path, day: int, *results: Result, **fields: Any) -> Run:
    return add_to_history(run_of(*results, date=f"2026-12-{day:02}T03:00:00Z", **fields), folder)


def test_a_change_names_what_else_differs(tmp_path: Path) -> None:
    night(tmp_path, 1, result("reproduced", packages=OLD | {"gone": "1"}))
    run = night(tmp_path, 2, result("passed", packages=NEW))
    [change] = run.changes
    assert [change.before, change.after, change.since[:10]] == [
        "reproduced",
        "passed",
        "2026-12-01",
    ]
    assert change.differences == ["jax 0.7.1 → 0.7.2", "gone 1 → absent"]
    assert not run.results[0].unstable
    assert run.exit_code == 0, "news is against the header, not against the history"


def test_a_new_case_scenario_or_column_is_not_a_change(tmp_path: Path) -> None:
    night(tmp_path, 1, result())
    new = [result("failed", **{name: "new"}) for name in ("case", "scenario", "column", "backend")]
    assert night(tmp_path, 2, result(), *new).changes == []


def test_a_flip_stays_unstable_until_something_changes(tmp_path: Path) -> None:
    nights = [("passed", OLD), ("failed", OLD), ("failed", OLD), ("failed", NEW)]
    runs = [night(tmp_path, day, result(s, packages=p)) for day, (s, p) in enumerate(nights, 1)]
    assert [run.results[0].unstable for run in runs] == [False, True, True, False]
    assert [len(run.changes) for run in runs] == [0, 1, 0, 0]


@pytest.mark.parametrize(
    ("fields", "digest", "difference"),
    [
        ({"commits": {"lib": "b" * 40}}, "one", "lib @aaaaaaaaaa → @bbbbbbbbbb"),
        ({"python": "3.13.1"}, "one", "python absent → 3.13.1"),
        ({"device": "H100"}, "one", "device absent → H100"),
        ({}, "two", "the case's text"),
    ],
)
def test_a_flip_with_a_cause_is_not_unstable(
    tmp_path: Path, fields: dict[str, Any], digest: str, difference: str
) -> None:
    same: dict[str, Any] = {"commits": {"lib": "a" * 40}}
    night(tmp_path, 1, result(**same), cases=[CaseInfo("lib_1_leak", digest="one")])
    cases = [CaseInfo("lib_1_leak", digest=digest)]
    run = night(tmp_path, 2, result("failed", **same | fields), cases=cases)
    assert run.changes[0].differences == [difference]
    assert not run.results[0].unstable


def test_another_signature_is_a_change(tmp_path: Path) -> None:
    night(tmp_path, 1, result("reproduced", signature={"raises": "KeyError"}, packages=OLD))
    run = night(tmp_path, 2, result("reproduced", signature={"raises": "TypeError"}, packages=NEW))
    assert [(change.before, change.after) for change in run.changes] == [("reproduced",) * 2]


def test_nights_without_a_result_hide_no_change(tmp_path: Path) -> None:
    night(tmp_path, 1, result("reproduced", packages=OLD))
    assert [change.after for change in night(tmp_path, 2, result("error")).changes] == ["error"]
    assert night(tmp_path, 3, result("skipped")).changes == []
    night(tmp_path, 4, result(case="other"))
    [change] = night(tmp_path, 5, result("passed", packages=NEW)).changes
    assert (change.before, change.since[:10]) == ("reproduced", "2026-12-01")


def test_reporting_a_run_again_adds_no_record_and_keeps_its_changes(tmp_path: Path) -> None:
    night(tmp_path, 1, result("failed"))
    assert night(tmp_path, 2, result()) == night(tmp_path, 2, result())
    assert len(list(tmp_path.iterdir())) == 2


def test_runs_of_one_second_keep_their_order(tmp_path: Path) -> None:
    runs = [night(tmp_path, 1, result(s)) for s in ("passed", "masked", "failed", "passed")]
    assert [run.changes[0].before for run in runs[1:]] == ["passed", "masked", "failed"]


def test_an_old_run_is_not_compared_with_its_future(tmp_path: Path) -> None:
    night(tmp_path, 9, result("failed"))
    assert night(tmp_path, 1, result()).changes == []


@pytest.mark.parametrize(
    ("old", "new"), [("]\n}", ""), ('"format": 1', '"format": 9'), ("[[0,", "[[7,")]
)
def test_a_damaged_record_is_reported_and_left_alone(tmp_path: Path, old: str, new: str) -> None:
    night(tmp_path, 1, result("failed"))
    night(tmp_path, 2, result())
    damaged = max(tmp_path.iterdir())
    damaged.write_text(text := damaged.read_text().replace(old, new))
    run = night(tmp_path, 2, result())
    [warning] = run.warnings
    assert damaged.name in warning and str(tmp_path) not in warning
    assert damaged.read_text() == text
    assert run.changes[0].before == "failed"


def test_a_folder_that_cannot_be_written_is_a_warning(tmp_path: Path) -> None:
    (tmp_path / "file").touch()
    assert "was not recorded" in night(tmp_path / "file" / "history", 1, result()).warnings[0]


def test_trails_follow_the_bug_scenarios_on_moving_columns(tmp_path: Path) -> None:
    columns = [ColumnInfo("0.7.2"), ColumnInfo("latest", moving=True)]
    control = result(scenario="test_control", column="latest")
    for day, status in enumerate(["reproduced", "error", "passed"], 1):
        run = night(
            tmp_path, day, result(), result(status, column="latest"), control, columns=columns
        )
    assert [(t.column, t.states) for t in run.trails] == [("latest", ["reproduced", "error"])]
    assert len(run.earlier_runs) == 2


def test_only_recent_records_are_read(tmp_path: Path) -> None:
    (tmp_path / "20200101T000000Z-001-00000000.json").write_text("damaged long ago")
    for second in range(RECORDS_COMPARED + 2):
        run = add_to_history(run_of(result(), date=f"2026-12-01T00:00:{second:02}Z"), tmp_path)
    assert run.warnings == []
