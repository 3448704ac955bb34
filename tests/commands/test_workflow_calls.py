"""Workflows as a caller in Python meets them: they return data and print nothing."""

import os
from pathlib import Path

import pytest

from harness.plan.columns import Column
from harness.workflows.add.proposal import AddOptions, propose
from harness.workflows.add.saving import save
from harness.workflows.add.workflow import draft_case
from harness.workflows.bisect.workflow import BisectOptions, bisect
from harness.workflows.check.workflow import CheckOptions, check
from harness.workflows.shared.session import open_session


@pytest.fixture
def session(project, monkeypatch):
    for name in os.environ.keys() - project.env.keys():
        monkeypatch.delenv(name)
    for name, value in project.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(project.folder)
    with open_session() as opened:
        yield opened


def test_one_session_adds_bisects_and_checks_in_silence(project, session, capfd):
    project.write("repro.py", "import jax\nassert jax.release >= (0, 7), 'too old'")
    added = draft_case(session, propose(AddOptions("repro.py", jax="0.6.0"), session.options))
    save(session, added)
    timeline = bisect(session, BisectOptions(added.case.id))
    checked = check(session, CheckOptions(("jax==0.7.0",), (added.case.id,)))
    assert [timeline.labels[change.after] for change in timeline.changes] == ["0.7.0"]
    assert checked.reason.verdict == "fixed"
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("code", "written"),
    [
        ("assert jax.release >= (0, 7), 'too old'", ["cases/repro.py", "evidence/repro.toml"]),
        ("print(jax.release)", ["reports/drafts/repro.py"]),
    ],
)
def test_drafting_writes_nothing_until_it_is_saved(project, session, code, written):
    def files():
        paths = filter(Path.is_file, project.folder.rglob("*"))
        return {path.relative_to(project.folder).as_posix() for path in paths}

    project.write("repro.py", f"import jax\n{code}")
    before = files()
    drafted = draft_case(session, propose(AddOptions("repro.py", jax="0.6.0"), session.options))
    assert (drafted.case or drafted.draft) and files() == before
    save(session, drafted)
    assert sorted(files() - before) == written


def test_a_column_may_be_anchored_on_any_package(project, session):
    # Its era ends in that of jax 0.7.0, which it refuses.
    project.index.publish("lib", "2.5", "2025-05-01", requires=["jax<0.7"])
    case = session.workspace.select_one(str(project.write("s.py", "import jax, lib")))
    columns = [
        Column.of("lib", "3.0"),
        Column.of("lib", "2.5"),
        Column.of("lib", "3.0", over=Column.of("jax", "0.5.0")),
    ]
    findings = session.run([session.planner.job(case, column) for column in columns])
    ran_on = [(f.where.packages["lib"], f.where.packages["jax"]) for f in findings]
    assert ran_on == [("3.0", "0.7.0"), ("2.5", "0.6.0"), ("3.0", "0.5.0")]
