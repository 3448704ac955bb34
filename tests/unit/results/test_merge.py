"""Joining shards, and CPU and GPU runs."""

from itertools import permutations

import pytest

from harness.basics.errors import InputError
from harness.reports.run.overview import overview_of
from harness.results.merge import merge_runs, require_backend
from harness.results.model import CaseInfo, Run, Shard

from support.made_up_runs import result, run_of


def shard(index: int, count: int, plan: str = "plan") -> Run:
    return run_of(result(case=f"case_{index}"), shards=[Shard(index, count, plan)])


@pytest.mark.parametrize(
    ("statuses", "winner"),
    [
        (["skipped", "error", "reproduced"], "reproduced"),
        (["skipped", "error"], "error"),
        (["passed", "masked"], "masked"),
    ],
)
def test_the_winner_does_not_depend_on_the_order(statuses: list[str], winner: str) -> None:
    for order in permutations(statuses):
        [merged] = merge_runs([run_of(result(status)) for status in order]).results
        assert merged.status == winner


def test_an_old_real_result_beats_a_new_skip() -> None:
    runs = [run_of(result(date="2026-01-01T00:00:00Z")), run_of(result("skipped"))]
    assert merge_runs(runs).results[0].status == "passed"


def test_disagreements_are_warned_of_and_the_later_result_wins() -> None:
    old = run_of(result("failed", date="2026-01-01T00:00:00Z"), cases=[CaseInfo("a", digest="1")])
    merged = merge_runs([run_of(result(), cases=[CaseInfo("a", digest="2")]), old])
    assert merged.results[0].status == "passed"
    assert "different texts" in merged.warnings[0]
    assert "disagree (failed and passed)" in merged.warnings[1]


def test_a_missing_shard_is_named_until_it_arrives() -> None:
    merged = merge_runs([shard(1, 4), shard(3, 4), shard(3, 4)])
    assert overview_of(merged).gaps[0].startswith("Shards 2/4 and 4/4 are missing")
    assert merged.exit_code == 3
    assert merge_runs([merged, shard(2, 4), shard(4, 4)]).exit_code == 0


def test_shards_of_different_plans_do_not_complete_each_other() -> None:
    merged = merge_runs([shard(1, 2, "monday"), shard(2, 2, "tuesday")])
    assert merged.exit_code == 3
    assert "different plans" in overview_of(merged).gaps[1]


def test_a_shard_is_a_success_as_a_run_but_not_as_a_report() -> None:
    assert (shard(1, 2).exit_code, merge_runs([shard(1, 2)]).exit_code) == (0, 3)


def test_an_interrupted_part_makes_the_whole_incomplete() -> None:
    assert merge_runs([run_of(result()), run_of(partial=True)]).exit_code == 3


def test_a_required_backend_that_never_ran_is_an_error() -> None:
    cpu = run_of(result(), result("skipped", backend="gpu"))
    assert require_backend(cpu, "gpu").exit_code == 3
    assert require_backend(merge_runs([cpu, run_of(result(backend="gpu"))]), "gpu").exit_code == 0
    with pytest.raises(InputError, match="no result is for 'gpu'"):
        require_backend(run_of(result()), "gpu")


def test_an_older_result_does_not_hide_a_newer_error_of_a_moving_column() -> None:
    def merged(column: str) -> Run:
        old = run_of(result(column=column), date="2026-12-24T09:00:00Z")
        return merge_runs([run_of(result("error", column=column)), old])

    assert (merged("latest").exit_code, merged("0.7.2").exit_code) == (3, 0)


def test_parts_from_before_an_edit_or_from_long_ago_do_not_make_a_whole() -> None:
    new = run_of(result(), cases=[CaseInfo("lib_1_leak", digest="2")])
    edited = run_of(result(column="0.5.3"), cases=[CaseInfo("lib_1_leak", digest="1")])
    aged = run_of(result(column="0.5.3"), date="2026-12-01T00:00:00Z")
    for part, told in ((edited, "before an edit of lib_1_leak"), (aged, "is from 2026-12-01")):
        merged = merge_runs([merge_runs([part, new]), new])
        assert merged.exit_code == 3 and told in overview_of(merged).gaps[0]
