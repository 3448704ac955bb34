"""Every format gives a run the same verdict."""

import pytest

from harness.reports.run.markdown import render_markdown
from harness.reports.run.terminal import overview_lines, summary
from harness.results.model import RunVerdict
from harness.verdict.status import Status

from support.made_up_runs import result, run_of

OTHER = {"column": "0.8.0"}


@pytest.mark.parametrize(
    ("run", "verdict", "exit_code"),
    [
        (run_of(result()), RunVerdict.NO_NEWS, 0),
        (run_of(result("passed", "fixed")), RunVerdict.NEWS, 1),
        (run_of(result("passed", "fixed"), result("error", **OTHER)), RunVerdict.NEWS, 1),
        (run_of(result(), result("error", **OTHER)), RunVerdict.INCOMPLETE, 3),
        (run_of(result(), partial=True), RunVerdict.INCOMPLETE, 130),
        (run_of(result("skipped")), RunVerdict.NOTHING_RAN, 3),
    ],
)
def test_one_verdict(run, verdict, exit_code):
    assert (run.verdict, run.exit_code) == (verdict, exit_code)
    headline = next(summary(run))
    assert headline == next(overview_lines(run))
    assert render_markdown(run).startswith(f"## jaxbugs: {headline.removesuffix('.')}\n")


@pytest.mark.parametrize("status", [each for each in Status if not each.is_rolled_up])
def test_no_status_is_missing_from_the_totals(status):
    assert list(summary(run_of(result(status))))[-1] == f"Scenarios: {status} 1."
