import json

from packaging.version import Version

from harness.expectations.affected import Answer, AskedVersions, judge

from support.corpus import HISTORIES
from support.paths import DATA


def test_the_audit_agrees_with_real_runs_that_it_has_no_record_of():
    """The rows are from `jaxbugs run --jax 0.5.1,0.9.1`, releases outside every profile."""
    rows = json.loads((DATA / "unseen_releases.json").read_text())
    wrong = {"reproduced": Answer.CLEAR, "passed": Answer.AFFECTED}
    decided = 0
    for case, versions, state in rows:
        assert all(
            t.versions["jax"] != Version(versions["jax"]) for t in HISTORIES[case].observations
        )
        answer = judge(
            HISTORIES[case], AskedVersions({n: Version(v) for n, v in versions.items()})
        ).answer
        assert answer is not wrong.get(state), (case, versions)
        decided += answer is not Answer.UNDECIDED
    assert decided > 0.9 * len(rows)
