"""The commits of a checkout as a line to bisect. The checkout itself is only ever read."""

import re
from pathlib import Path

from packaging.version import Version

from harness.basics.errors import InputError
from harness.environments.sources import at_commit
from harness.plan.columns import Column
from harness.plan.jobs import Job
from harness.workflows.bisect.releases import Subject
from harness.workflows.bisect.repository import Repository

_RELEASE_IN_NAME = re.compile(r"(?:(?:\w+-)?v)?(\d+(?:\.\d+)+)")


class Commits:
    """Unless a column is given, each commit runs among the releases of its own date."""

    package = "commit"

    def __init__(
        self, subject: Subject, repo: Path, first: str, last: str, column: Column | None
    ) -> None:
        self._subject = subject
        self._column = column
        self.repository = repository = Repository(subject.session.supervisor, repo)
        newest = repository.commit("--to", last or "HEAD")
        oldest = [repository.commit("--from", first)] if first else []
        self._first, self._last = (_release_in(name) for name in (first, last))
        if oldest and repository.git("rev-list", "-1", oldest[0], f"^{newest}"):
            fork = repository.answer("merge-base", oldest[0], newest)
            if not self._first or fork in ("", newest):
                raise InputError(
                    f"--from: {first} is not an ancestor of {last or 'HEAD'}; name one."
                )
            subject.session.observer.note(f"{first} lies on a branch, which starts at {fork[:10]}.")
            oldest = [fork]
        # A merged branch counts as one step, since its commits have no order with the others.
        walk = ("rev-list", "--first-parent", "--reverse", newest, *(f"^{c}" for c in oldest))
        self.labels = oldest + repository.git(*walk).split()
        self.samples = self.few_samples = sorted({0, len(self.labels) - 1})

    def job(self, point: int, among: int | None = None) -> Job:
        """The job of a commit, among its own companions or those of the point `among`."""
        project = self.repository.top.resolve() / self.repository.project
        column = self._column or Column.of("jax", self._jax_for(point if among is None else among))
        return self._subject.job(column).with_sources([at_commit(str(project), self.labels[point])])

    def _jax_for(self, point: int) -> str:
        commit = self.labels[point]
        date = self.repository.date_of(commit)
        versions = self.repository.answer("show", f"{commit}:jax/version.py")
        ends = [
            re.search(rf"(?m)^{name} = [\"']([\d.]+)", versions)
            for name in ("_minimum_jaxlib_version", "_version")
        ]
        if ends[0] and ends[1]:
            # A commit of JAX imports only with a jaxlib between these two.
            low, high = Version(ends[0][1]), Version(ends[1][1])
            built = {each.number for each in self._subject.releases("jaxlib") if each.is_regular}
            releases = [
                r for r in self._subject.releases("jax") if r.is_regular and r.number in built
            ]
            accepted = [release for release in releases if low <= release.number <= high]
            # A release's tag is older than its upload.
            tagged = self._last if point == len(self.labels) - 1 and self._last else self._first
            out = [r for r in accepted if r.date <= date or (tagged and r.number <= tagged)]
            if accepted:
                return (out[-1] if out else accepted[0]).version
        return self._subject.session.planner.jax_at(date)


def _release_in(name: str) -> Version | None:
    found = _RELEASE_IN_NAME.fullmatch(name)
    return Version(found[1]) if found else None
