"""Asks `pinpoint` for the line at which a test's numbers part between two setups."""

import os
from collections.abc import Sequence
from dataclasses import replace

from harness.basics.caching import Shelf
from harness.basics.errors import HarnessError, InputError, Unavailable
from harness.basics.files import digest
from harness.plan.columns import Column
from harness.plan.jobs import Job
from harness.workflows.pinpoint.model import Conclusion
from harness.workflows.pinpoint.workflow import pinpoint_jobs
from harness.workflows.shared.pytest_collection import with_tests
from harness.workflows.upgrade.model import Line
from harness.workflows.upgrade.setups import Setup
from harness.workflows.upgrade.suite import Suite

SECONDS_A_LINE = 300


def line_of(suite: Suite, sides: Sequence[Setup], test: str) -> Line:
    """`test` is FILE::NAME, from the project's folder. The answer is kept with the suite's runs."""
    shelf, key = Shelf(suite.folder), digest(test, [side.pins for side in sides])
    line = shelf.get(key, Line)
    if line is None:
        try:
            line = _pinpointed(suite, sides, test)
        except (HarnessError, InputError, Unavailable):
            line = Line(Conclusion.INCONCLUSIVE)
        shelf.put(key, line)
    return line


def _pinpointed(suite: Suite, sides: Sequence[Setup], test: str) -> Line:
    session, root = suite.session, suite.copy.root
    suite.copy.reset()
    [case] = session.overridden([session.workspace.select_one(f"{root}/{test}")])
    # As `python -m pytest` has it.
    variables = {"PYTHONPATH": str(root)}
    case = replace(
        case, scenarios=tuple(replace(s, env={**variables, **s.env}) for s in case.scenarios)
    )
    pythons = {side.name: suite.site(side).python for side in sides}
    jobs = [
        Job(case, Column(name, existing=python), "cpu", python) for name, python in pythons.items()
    ]
    name = test.partition("::")[2]
    jobs = [job.only([name]) for job in with_tests(session, jobs)]
    found = pinpoint_jobs(session, jobs, budget=SECONDS_A_LINE, only_the_place=True)
    frame = found.place.user if found.place else None
    if frame is None:
        return Line(found.conclusion)
    file = os.path.relpath(case.path.parent / frame.file, root)
    operations = tuple(found.cause.operations) if found.cause else ()
    return Line(found.conclusion, file, frame.line, frame.function, operations)
