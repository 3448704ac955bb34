"""The README's account of the corpus, held to the cases and their evidence."""

from packaging.version import Version

from harness.corpus.workspace import Workspace
from harness.expectations.bug_history import histories_of
from harness.reports.bug_history import tell
from harness.verdict.status import Status

from support.paths import REPOSITORY

README = " ".join((REPOSITORY / "README.md").read_text().split())
STORIES = histories_of(Workspace.find().select([str(REPOSITORY / "cases")]))


def test_the_counts():
    def jax_of(trials):
        return {trial.versions.get("jax", Version("0")) for trial in trials}

    newest = max(version for story in STORIES for version in jax_of(story.trials))
    alive = sum(newest in jax_of(story.trials_that(Status.REPRODUCED)) for story in STORIES)
    silent = sum(story.is_silent for story in STORIES)
    libraries = sum(story.library not in ("", "jax") for story in STORIES)
    devices = sum("multi-device" in story.info.tags for story in STORIES)
    counts = (
        f"**{len(STORIES)} cases**: {silent} silent wrong results, {alive} alive on jax {newest}, "
        f"{libraries} in libraries, and {devices} that need several devices."
    )
    assert counts in README, counts


def test_the_bug_on_the_first_screen():
    [story] = [story for story in STORIES if story.info.id.startswith("jax_37992")]
    assert tell(story) in README, tell(story)


def test_every_case_names_its_apis():
    assert [story.info.id for story in STORIES if not story.info.apis] == []
