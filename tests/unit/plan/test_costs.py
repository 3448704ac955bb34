"""The order in which work starts, and the estimate of the time left."""

import json
import time
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.basics.caching import Shelf
from harness.corpus.loading import parse_case
from harness.environments.model import Request
from harness.plan import costs
from harness.plan.columns import Column
from harness.plan.costs import UNKNOWN_SECONDS, Costs, by_environment
from harness.plan.jobs import Job
from harness.verdict.outcome import skipped

from support.project import case_text

CASE = parse_case(Path("a_1.py"), case_text({"test_a": 'role = "bug"'}, "def test_a(): pass"))


@pytest.fixture(scope="module")
def order(tmp_path_factory):
    """Gives the jobs of each environment, in order, from (release, library, seconds, is first)."""
    folder = tmp_path_factory.mktemp("costs")

    def ordered(*rows):
        known, jobs = Costs(folder / "absent.json", Shelf(folder)), []
        for number, (release, library, seconds, starts_first) in enumerate(rows):
            case = replace(CASE, path=Path(f"a_{number}.py"))
            known.record(case.id, "test_a", release, seconds)
            wanted = Request((library,), jax=release)
            jobs.append(Job(case, Column(release), "cpu", wanted, starts_first=starts_first))
        groups = by_environment(jobs, known).values()
        return [[jobs.index(job) for job in group] for group in groups]

    return ordered


def test_the_slowest_release_goes_first_and_is_finished_before_the_next(order):
    rows = [("0.5", "a", 5, False), ("0.6", "a", 1, False), ("0.6", "b", 9, False)]
    assert order(*rows) == [[2], [1], [0]]


def test_what_starts_first_goes_quickest_first(order):
    rows = [("0.5", "a", 99, False), ("0.6", "a", 9, True), ("0.7", "a", 2, True)]
    assert order(*rows) == [[2], [1], [0]]


ROWS = st.tuples(
    st.sampled_from(["0.5", "0.6", "0.7"]), st.sampled_from("abc"), st.integers(1, 9), st.booleans()
)


@given(st.lists(ROWS, max_size=12))
def test_any_jobs_are_grouped_by_environment_and_then_by_release(order, rows):
    groups = order(*rows)
    assert sorted(job for group in groups for job in group) == list(range(len(rows)))
    assert len(groups) == len({row[:2] for row in rows})
    assert all(len({rows[job][:2] for job in group}) == 1 for group in groups)
    later = [group for group in groups if not any(rows[job][3] for job in group)]
    assert groups[len(groups) - len(later) :] == later
    releases = [release for release, _ in groupby(rows[group[0]][0] for group in later)]
    assert len(releases) == len(set(releases))


def test_a_refused_job_needs_no_environment(tmp_path):
    refused = Job(CASE, Column("0.5"), "gpu", refusal=skipped("no GPU"))
    assert by_environment([refused], Costs(tmp_path / "absent.json", Shelf(tmp_path))) == {}


def test_own_timings_outlast_a_command_and_beat_the_snapshots(tmp_path):
    snapshot = tmp_path / "results.json"
    row = {"case": "a_1", "scenario": "test_a", "duration": 7, "status": "passed", "backend": "cpu"}
    snapshot.write_text(json.dumps({"results": [row | {"column": c} for c in ("0.5", "0.6")]}))
    first = Costs(snapshot, Shelf(tmp_path))
    first.record("a_1", "test_a", "0.6", 2.0)
    first.save()
    later = Costs(snapshot, Shelf(tmp_path))
    assert [later.of("a_1", "test_a", column) for column in ("0.5", "0.6", "0.7")] == [7, 2, 2]


@pytest.mark.parametrize("text", ["", "[]", '{"results": [{}]}'])
def test_a_damaged_snapshot_leaves_the_costs_unknown(tmp_path, text):
    (tmp_path / "results.json").write_text(text)
    known = Costs(tmp_path / "results.json", Shelf(tmp_path))
    assert known.of("a_1", "test_a", "0.5") == UNKNOWN_SECONDS


def test_the_time_left_follows_the_pace_once_enough_has_run(monkeypatch):
    monkeypatch.setattr(costs, "LEAST_SECONDS", 0)
    left = costs.Estimate()
    left.ahead = 1000
    left.ran(100, 80)
    assert left.seconds_left() is None
    time.sleep(0.2)
    left.ran(400, 500)
    assert 0.2 <= left.seconds_left() < 10


def test_one_overrated_scenario_does_not_bring_on_an_estimate(monkeypatch):
    monkeypatch.setattr(costs, "LEAST_SECONDS", 0)
    left = costs.Estimate()
    left.ahead = 5000
    left.ran(1700, 3)
    assert left.seconds_left() is None
