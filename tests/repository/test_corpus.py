"""The README's account of the corpus, held to the cases and their evidence."""

from packaging.version import Version

from harness.corpus.rating import Upstream
from harness.expectations.defects import defects_among
from harness.reports.bug_history import tell
from harness.verdict.status import Status

from support.corpus import HISTORIES
from support.paths import REPOSITORY

README = " ".join((REPOSITORY / "README.md").read_text().split())


def test_the_counts():
    def jax_of(observations):
        return {observation.versions.get("jax", Version("0")) for observation in observations}

    newest = max(
        version for history in HISTORIES.values() for version in jax_of(history.observations)
    )

    def defects(holds):
        return len(defects_among(filter(holds, HISTORIES.values())))

    alive = defects(lambda each: newest in jax_of(each.observations_that(Status.REPRODUCED)))
    silent = defects(lambda each: each.is_silent)
    libraries = defects(lambda each: each.library not in ("", "jax"))
    devices = defects(lambda each: "multi-device" in each.info.tags)
    counts = (
        f"**{len(defects_among(HISTORIES.values()))} distinct defects**: "
        f"{silent} silent wrong results, {alive} alive on jax {newest}, "
        f"{libraries} in libraries, and {devices} that need several devices."
    )
    assert counts in README, counts


def test_the_bug_on_the_first_screen():
    [history] = [
        history for history in HISTORIES.values() if history.info.id.startswith("jax_37992")
    ]
    assert tell(history) in README, tell(history)


def test_every_case_names_its_apis():
    assert [history.info.id for history in HISTORIES.values() if not history.info.apis] == []


def test_no_case_that_the_runs_show_fixed_is_rated_as_waiting_for_a_fix():
    fixed = [history for history in HISTORIES.values() if history.fixed_in]
    waiting = (Upstream.OPEN, Upstream.FIX_MERGED)
    assert [each.info.id for each in fixed if each.info.rating.upstream in waiting] == []
