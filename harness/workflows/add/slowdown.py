"""Times a report's program on the release that it calls slow, and on one that may be faster."""

from dataclasses import dataclass

from packaging.version import Version

from harness.corpus.case import Case
from harness.corpus.requirements import versions_of
from harness.execution.findings import Finding
from harness.intake.report import BugReport
from harness.verdict.timing import Pace, Ratio, Timing
from harness.workflows.add.candidate_versions import Candidate
from harness.workflows.add.programs import Runner
from harness.workflows.add.witnesses import older_release
from harness.workflows.shared.compare_mode import TIME, Comparing

# Below this, one run of each gives no reason to time them in turns.
WORTH_TURNS = 1.5


@dataclass(frozen=True)
class Slowdown:
    """The times of one program on two releases of JAX."""

    reported: str
    other: str
    # From the other release to the reported one.
    ratio: Ratio
    # False where each ran only once.
    took_turns: bool

    @property
    def is_shown(self) -> bool:
        return self.took_turns and self.ratio.pace is Pace.SLOWER


def newest_named(report: BugReport, first: Candidate) -> Candidate:
    """Of the releases that a report of a slowdown names, the newest is taken as the slow one."""
    own = versions_of(first.pins)["jax"]
    newest = max([own, *report.also_broken], key=Version)
    return first if newest == own else first.with_pin("jax", newest)


def timed(runner: Runner, draft: Case, first: Candidate) -> tuple[Finding, Slowdown | None]:
    """The run on the reported versions, and its time beside the fastest other release's.

    There is no comparison if it fails there, or runs nowhere else.
    """
    comparing, scenario = Comparing(TIME), draft.scenarios[0]

    def once(candidate: Candidate) -> tuple[Finding, Timing | None]:
        [finding] = runner.session.run([runner.job(draft, candidate.pins)], again=True)
        measure = comparing.state(finding, scenario).measure
        return finding, measure if isinstance(measure, Timing) else None

    own, time = once(first)
    if time is None:
        return own, None
    others = [(each, *once(each)) for each in _others(runner, first)]
    usable = [(timing, each, finding) for each, finding, timing in others if timing]
    if not usable:
        return own, None
    fastest, candidate, finding = min(usable, key=lambda each: each[0].median)
    screen, ratio = Ratio(fastest, time), None
    if screen.median >= WORTH_TURNS:
        ratio = comparing.ratio(runner.session, finding.job, own.job, scenario.name)
    versions = (versions_of(each.pins)["jax"] for each in (first, candidate))
    return own, Slowdown(next(versions), next(versions), ratio or screen, ratio is not None)


def _others(runner: Runner, first: Candidate) -> list[Candidate]:
    """The release that the report compares with; without one, an older one and the newest."""
    report = runner.report
    mentioned = {report.versions.get("jax", ""), *report.also_broken}
    mentioned -= {"", versions_of(first.pins)["jax"]}
    named = report.working.get("jax") or min(mentioned, key=Version, default="")
    if named:
        return [first.with_pin("jax", named)]
    others = [*(each.candidate for each in older_release(runner, first)), runner.on_newest(first)]
    return [each for each in others if each.pins[:1] != first.pins[:1]]
