"""The scheduler, with scenarios that run in the tests' own interpreter and log their turns."""

import itertools
import sys
from collections import Counter
from pathlib import Path

import pytest

from harness.basics.caching import Shelf
from harness.basics.errors import HarnessError, Interrupted, Unavailable
from harness.corpus.loading import load_case
from harness.environments.provider import Provider
from harness.execution.attempts import Executor
from harness.execution.findings import Observer
from harness.execution.result_cache import ResultCache
from harness.execution.schedule import Resources, Schedule, guarded
from harness.plan.columns import Column
from harness.plan.costs import Costs
from harness.plan.jobs import Job
from harness.processes.supervisor import Supervisor
from harness.verdict.outcome import errored, skipped

from support.project import case_text

LOGGING = """
import time
def logged(): return open({log!r}).read().split()
def note(word):
    with open({log!r}, "a") as log: log.write(word + " ")
def wait_for(word):
    while word not in logged(): time.sleep(0.01)
"""


class Progress(Observer):
    def __init__(self):
        self.updates = []

    def update(self, done, total, running, seconds_left):
        self.updates.append((done, total))


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.log = folder / "log"
        self.log.touch()
        self.supervisor = Supervisor(folder / "scratch")
        self.costs = Costs(folder / "no snapshot", Shelf(folder))
        self.progress = Progress()

    def job(self, id, bodies, tables=None, **fields):
        """Each scenario logs its name and runs its body. It is a bug unless `tables` differs."""
        code = LOGGING.format(log=str(self.log))
        for name, body in bodies.items():
            code += f"def {name}(): note({name!r}); {body}\n"
        scenarios = dict.fromkeys(bodies, 'role = "bug"\ntimeout = 60') | (tables or {})
        path = self.folder / f"{id}.py"
        path.write_text(case_text(scenarios, code, dependencies=()))
        fields = {"wanted": Path(sys.executable)} | fields
        return Job(load_case(path), Column("env"), "cpu", **fields)

    def run(self, *jobs, workers=1, confirm_news=False):
        resources = Resources(
            environments=Provider(self.supervisor, self.folder),
            executor=Executor(self.supervisor, self.folder),
            cache=ResultCache(self.folder / "results"),
            costs=self.costs,
            workers=workers,
            observer=self.progress,
            stop=self.supervisor.stop,
        )
        return Schedule(resources, jobs, fresh=False, confirm_news=confirm_news).run()

    def turns(self):
        return self.log.read_text().split()


@pytest.fixture
def bench(tmp_path):
    made = Bench(tmp_path)
    yield made
    made.supervisor.close()


def statuses(finding):
    return {scenario.name: finding.verdict(scenario).status for scenario in finding.judged}


def test_what_starts_first_goes_quickest_first_and_the_rest_slowest_first(bench):
    early = bench.job("a_1", {"test_a": "", "test_b": ""}, starts_first=True)
    late = bench.job("b_2", {"test_c": "", "test_d": ""})
    for case, scenario, seconds in (("a_1", "a", 9), ("a_1", "b", 8), ("b_2", "d", 99)):
        bench.costs.record(case, f"test_{scenario}", "env", seconds)
    assert [finding.job for finding in bench.run(late, early)] == [early, late]
    assert bench.turns() == ["test_b", "test_a", "test_d", "test_c"]


def test_every_worker_is_used_and_no_more(bench):
    # The first two wait for each other, so they end only if they run together.
    bodies = {"test_a": "wait_for('test_b')", "test_b": "wait_for('test_a')", "test_c": "pass"}
    bodies = {name: f"{body}; time.sleep(0.1); note('end')" for name, body in bodies.items()}
    [finding] = bench.run(bench.job("a_1", bodies), workers=2)
    assert set(statuses(finding).values()) == {"passed"}
    running = itertools.accumulate(-1 if word == "end" else 1 for word in bench.turns())
    assert max(running) == 2


def test_a_job_that_cannot_run_ends_without_holding_up_the_others(bench):
    refused = bench.job("a_1", {"test_a": ""}, wanted=None, refusal=skipped("no GPU"))
    broken = bench.job("b_2", {"test_b": ""}, wanted=bench.folder / "no python")
    unmet = bench.job("c_3", {"test_c": ""}, {"test_c": 'role = "bug"\nrequires = "python<3"'})
    sound = bench.job("d_4", {"test_d": ""})
    found = [statuses(finding) for finding in bench.run(refused, broken, unmet, sound)]
    assert sorted(item for each in found for item in each.items()) == [
        ("test_a", "skipped"),
        ("test_b", "error"),
        ("test_c", "skipped"),
        ("test_d", "passed"),
    ]
    assert bench.turns() == ["test_d"]
    done, totals = zip(*bench.progress.updates, strict=True)
    assert list(done) == sorted(done) and max(done) <= 3 and set(totals) == {3}


@pytest.mark.parametrize(("confirm_news", "runs"), [(True, 2), (False, 1)])
def test_only_news_runs_a_second_time(bench, confirm_news, runs):
    job = bench.job("a_1", {"test_calm": "", "test_news": "1 / 0"})
    [finding] = bench.run(job, confirm_news=confirm_news)
    assert Counter(bench.turns()) == {"test_calm": 1, "test_news": runs}
    assert finding.outcomes["test_news"].confirmed is confirm_news


def test_a_controls_news_is_settled_before_the_bugs_that_it_may_mask(bench):
    bodies = {"test_bug": "1 / 0", "test_control": "assert logged().count('test_control') > 1"}
    job = bench.job("a_1", bodies, {"test_control": 'role = "control"'})
    [finding] = bench.run(job, confirm_news=True)
    assert bench.turns() == ["test_bug", "test_control", "test_control"]
    assert statuses(finding) == {"test_bug": "masked", "test_control": "failed"}
    assert finding.outcomes["test_control"].unstable


def test_a_stop_hands_over_what_was_finished_but_no_unconfirmed_news(bench):
    partial = bench.job("a_1", {"test_calm": "", "test_news": "1 / 0", "test_hang": "wait_for('')"})
    whole = bench.job("b_2", {"test_whole": ""})
    bench.costs.record("a_1", "test_hang", "env", 0)
    found = []
    with pytest.raises(Interrupted):
        for finding in bench.run(partial, whole, confirm_news=True):
            found.append(statuses(finding))
            bench.supervisor.stop.set()
    assert found == [{"test_whole": "passed"}, {"test_calm": "passed"}]
    assert "test_news" in bench.turns()


def test_what_ran_sets_the_next_runs_costs(bench):
    [finding] = bench.run(bench.job("a_1", {"test_a": ""}))
    measured = round(finding.outcomes["test_a"].duration, 1)
    assert bench.costs.of("a_1", "test_a", "env") == measured


def raising(error):
    def work():
        raise error

    return work


def test_exceptions_become_statuses_but_an_interrupt_does_not():
    assert guarded(lambda: 7) == 7
    assert guarded(raising(Unavailable("no wheel"))) == skipped("no wheel")
    assert guarded(raising(HarnessError("no index"))) == errored("no index")
    assert guarded(raising(KeyError("ours"))).ending is errored("").ending
    with pytest.raises(Interrupted):
        guarded(raising(Interrupted()))
