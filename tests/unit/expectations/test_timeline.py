"""A bug's bar says what the runs showed, and what the audit says."""

import pytest
from packaging.version import Version

from harness.corpus.case import Role
from harness.expectations.affected import Answer, AskedVersions, judge
from harness.expectations.bug_history import history_of
from harness.expectations.timeline import timeline_of
from harness.results.model import CaseInfo, KeptRun
from harness.verdict.status import Status

from support.snapshot import HISTORIES

RELEASES = [Version(f"0.{minor}") for minor in range(1, 8)]
STATUSES = {"r": Status.REPRODUCED, "p": Status.PASSED, "m": Status.MASKED}


def timeline(when, **runs):
    """Each string of `runs` is one backend's statuses, a letter for each release."""
    evidence = [
        KeptRun({"jax": str(release), "lib": str(release)}, "3.12", on, {"test": STATUSES[letter]})
        for on, letters in runs.items()
        for release, letter in zip(RELEASES, letters, strict=True)
        if letter != "."
    ]
    rules = {"test": [{"when": each} for each in when.split(" or ")]}
    info = CaseInfo("a", known_failures=rules, roles={"test": Role.BUG}, evidence=evidence)
    return timeline_of(history_of(info), "jax", RELEASES, {RELEASES[1]})


@pytest.mark.parametrize(
    ("when", "runs", "answers", "edges"),
    [
        ("jax<0.5", {"cpu": ".r.r.p."}, "uaaaucu", [("0.4", "0.6", True)]),
        ("jax>=0.3", {"cpu": "p.rmr.."}, "cuauauu", [("0.1", "0.3", False)]),
        # The rules leave out a release between two runs, so it is not inferred.
        ("jax<0.2 or jax>0.2", {"cpu": "r..r..."}, "auaauuu", []),
        ("backend==gpu", {"cpu": "ppppppp", "gpu": "r.r...."}, "aaauuuu", []),
        # The library moved too, and the rules give the fix to it.
        ("lib<0.2 and jax<9", {"cpu": "rp....."}, "acuuuuu", []),
    ],
)
def test_only_what_lies_between_runs_that_agree_is_inferred(when, runs, answers, edges):
    found = timeline(when, **runs)
    assert "".join(point.answer[0] for point in found.points) == answers
    assert [(str(e.before), str(e.after), e.is_fix) for e in found.edges] == edges


def test_a_point_says_what_it_rests_on():
    sources = [point.source for point in timeline("jax<9", cpu=".r.r...").points[:4]]
    assert sources == ["not run", "run here", "inferred", "kept"]


def test_no_bar_of_the_snapshot_contradicts_the_audit():
    seen = {o.versions.get("jax") for each in HISTORIES.values() for o in each.observations}
    releases = sorted(filter(None, seen))
    for history in [each for each in HISTORIES.values() if each.axes == ["jax"]][::4]:
        for point in timeline_of(history, "jax", releases, ()).points:
            answer = judge(history, AskedVersions({"jax": point.release})).answer
            assert {answer, point.answer} != {Answer.AFFECTED, Answer.CLEAR}, history.info.id
