"""The README's account of the corpus, held to the cases and their evidence."""

from packaging.version import Version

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
    alive = sum(
        newest in jax_of(history.observations_that(Status.REPRODUCED))
        for history in HISTORIES.values()
    )
    silent = sum(history.is_silent for history in HISTORIES.values())
    libraries = sum(history.library not in ("", "jax") for history in HISTORIES.values())
    devices = sum("multi-device" in history.info.tags for history in HISTORIES.values())
    counts = (
        f"**{len(HISTORIES)} cases**: {silent} silent wrong results, "
        f"{alive} alive on jax {newest}, "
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
