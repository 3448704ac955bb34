"""A case's scenarios as pytest items, with known failures as strict xfails."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pytest
from filelock import FileLock

from harness.basics.errors import InputError
from harness.basics.files import digest
from harness.corpus.loading import load_case
from harness.expectations.evidence import evidence_or_empty, is_first_observation
from harness.results.from_findings import results_of
from harness.results.model import Result, Run
from harness.results.storage import read_run, write_run
from harness.verdict.status import News, Status
from harness.workflows.shared.session import open_session


class CaseFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            self.case = load_case(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for scenario in self.case.scenarios:
            yield ScenarioItem.from_parent(self, name=scenario.name)

    @cached_property
    def results(self) -> dict[str, Result]:
        """The file's results. Under xdist, the first worker to need them runs it for all."""
        folder = getattr(self.config, "workerinput", {}).get("jaxbugs_folder")
        if folder is None:
            return {result.scenario: result for result in self._run()}
        stored = Path(folder, f"{digest(self.path)}.json")
        stored.parent.mkdir(mode=0o700, exist_ok=True)
        with FileLock(stored.with_suffix(".lock")):
            if not stored.exists():
                write_run(Run(self._run()), stored)
        return {result.scenario: result for result in read_run(stored).results}

    def _run(self) -> list[Result]:
        """The selected scenarios and their controls, run together over the cores."""
        names = [item.name for item in self.session.items if item.path == self.path]
        case = replace(self.case, scenarios=self.case.with_controls(names))
        with open_session() as session:
            job = session.planner.job(case, session.existing_column(sys.executable))
            is_first = is_first_observation(case, evidence_or_empty(self.case), job.backend)
            job = replace(job, is_first_observation=is_first)
            [finding] = session.engine.run([job], confirm_news=True)
        return results_of(finding)


class ScenarioItem(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, CaseFile)
        result = self.parent.results[self.name]
        if result.status is Status.SKIPPED:
            pytest.skip(result.detail)
        if result.status is Status.MASKED:
            pytest.skip(
                f"masked, since {', '.join(result.masked_by)} did not pass: {result.detail}"
            )
        if result.news is News.FIXED or (result.status is Status.REPRODUCED and not result.news):
            self.add_marker(pytest.mark.xfail(reason=result.expected, strict=True))
        if result.status is not Status.PASSED:
            heading = f"{result.news or result.status}: {result.detail}"
            pytest.fail(f"{heading}\n{result.output}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
