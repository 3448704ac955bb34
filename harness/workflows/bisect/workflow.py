"""Chooses what to walk along, bisects it, and works out the rules that follow."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.utils import canonicalize_name
from packaging.version import Version

from harness.basics.errors import InputError
from harness.corpus.case import Case, Role, Rule
from harness.corpus.workspace import is_installed
from harness.expectations.admissible_results import Rejection
from harness.expectations.rule_writing.revision import Survey
from harness.expectations.rule_writing.writer import revise
from harness.plan.options import Options
from harness.results.from_findings import result_of
from harness.results.model import Result
from harness.verdict.scope import Scope, scope_of
from harness.workflows.bisect.bisection import Bisection, Doubt, Transition
from harness.workflows.bisect.commits import Commits
from harness.workflows.bisect.releases import Candidates, JaxReleases, PackageReleases, Subject
from harness.workflows.bisect.search import BisectSearch
from harness.workflows.shared.compare_mode import Comparing
from harness.workflows.shared.pytest_collection import with_tests
from harness.workflows.shared.session import Session


@dataclass(frozen=True)
class BisectOptions:
    pattern: str
    # Only this scenario, in place of those of --scenario.
    scenario: str = ""
    package: str = "jax"
    repo: Path | None = None
    first: str = ""
    last: str = ""
    jax: str = ""
    quick: bool = False
    write: bool = False
    backend: str = "cpu"
    comparing: Comparing = field(default_factory=Comparing)


@dataclass(frozen=True)
class Writing:
    """What --write did."""

    path: Path
    diff: str = ""
    # Something else that moved makes a change, so the rules were left as they were.
    has_another_cause: bool = False
    rejections: Sequence[Rejection] = ()
    evidence: Path | None = None
    # False where no result was evidence.
    is_founded: bool = True


@dataclass(frozen=True)
class Timeline:
    """A finished bisection. A point is an index into `labels`."""

    # A package's name, or "commit".
    package: str
    labels: Sequence[str]
    searches: Mapping[str, BisectSearch]
    changes: Sequence[Transition]
    # Each scenario's `known_failures` with these findings taken in; none for commits.
    rules: Mapping[str, Sequence[Rule]]
    doubts: Sequence[Doubt] = ()
    writing: Writing | None = None

    @property
    def tested(self) -> list[int]:
        return sorted({point for search in self.searches.values() for point in search.evidence})

    def scope(self, scenario: str) -> Scope | None:
        """With --compare, what was compared of a scenario and what was not."""
        search = self.searches[scenario]
        return scope_of([search.states[point] for point in search.evidence])

    @property
    def is_conclusive(self) -> bool:
        gave_up = self.doubts or any(search.gave_up for search in self.searches.values())
        return bool(self.tested) and not gave_up and (not self.writing or self.writing.is_founded)


def bisect(session: Session, options: BisectOptions) -> Timeline:
    """Finds where a case's outcomes change, and the rules that follow. Writes them if asked."""
    whole = session.workspace.select_one(options.pattern)
    [case] = session.overridden([whole])
    wanted = [options.scenario] if options.scenario else session.options.scenarios
    if options.scenario:
        case = case.selecting(wanted)
    line = _line(session, case, options)
    if case.pytest and line.labels:
        case = with_tests(session, [line.job(point) for point in line.samples])[0].case
        whole, line = case, _line(session, case, options)
    if case.reading:
        session.observer.note(" ".join(case.reading))
    others = [scenario for scenario in case.scenarios if scenario.role is not Role.CONTROL]
    named = [scenario for scenario in case.scenarios if scenario.name in wanted]
    bisection = Bisection(
        session, line, named or others or case.scenarios, options.quick, options.comparing
    )
    bisection.run()
    timeline = Timeline(
        line.package, line.labels, bisection.searches, bisection.changes, {}, bisection.doubts
    )
    if options.repo:
        return timeline
    survey = _survey(session, line, options)
    results = list(_results(bisection))
    # Controls ran only where their scenario failed, which is too little to bound their rules.
    shown = revision = revise(whole, results, survey, only=bisection.searches)
    if case.plain or not revision.is_founded:
        # What a script, or a run with overrides, showed is still worth printing as rules.
        shown = revise(_without_rules(whole), list(_results(bisection, blank=True)), survey)
    old = {scenario.name: scenario.known_failures for scenario in shown.case.scenarios}
    timeline = replace(timeline, rules={n: shown.rules.get(n, old[n]) for n in bisection.searches})
    if not options.write:
        return timeline
    by_others = any(change.cause == "others" for change in bisection.changes)
    if revision.is_founded and by_others:
        revision = replace(revise(whole, results, survey, only=()), is_founded=True)
    diff, evidence = revision.diff(), revision.save()
    writing = Writing(
        case.path, diff, by_others, revision.rejections, evidence, revision.is_founded
    )
    return replace(timeline, writing=writing)


def _line(session: Session, case: Case, options: BisectOptions) -> Candidates:
    package, first, last = canonicalize_name(options.package), options.first, options.last
    if options.jax and package == "jax" and not options.repo:
        raise InputError("--jax fixes JAX for --package or --repo; use --from and --to instead.")
    if options.write and (options.repo or case.plain):
        raise InputError("--write needs a case with a header, and releases; leave it out.")
    if options.write and is_installed(case.path):
        raise InputError(f"{case.path}: is part of the installed package; use a checkout.")
    if case.columns and not options.jax:
        raise InputError(f"{case.id} is not about JAX; name one of its columns with --jax.")
    subject = Subject(session, case, options.backend)
    column = session.columns.one_from_flag(options.jax, [case]) if options.jax else None
    if options.repo:
        return Commits(subject, options.repo, first, last, column)
    if package == "jax":
        return JaxReleases(subject, first, last)
    return PackageReleases(subject, package, first, last, column)


def _survey(session: Session, line: Candidates, options: BisectOptions) -> Survey:
    releases = [r for r in session.environments.releases(line.package) if r.is_regular]
    if not line.labels:
        return Survey(line.package)
    first, last = Version(line.labels[0]), Version(line.labels[-1])
    is_whole = last >= releases[-1].number
    return Survey(
        anchor=line.package,
        newest=[line.job(len(line.labels) - 1).column.name] if is_whole else [],
        oldest_tried={line.package: first},
        has_older=session.has_older_release,
        stopped_at=None if is_whole else last,
    )


def _results(bisection: Bisection, blank: bool = False) -> Iterator[Result]:
    """A result for each run that may be evidence. `blank`: as if with no rules and no options."""
    # A single pass of a flaky scenario is no evidence, and most points have run only once.
    unsteady = {name for name, search in bisection.searches.items() if search.is_unsteady}
    for finding in (*bisection.findings.values(), *bisection.crossed):
        if blank:
            job = replace(finding.job, case=_without_rules(finding.job.case), options=Options())
            finding = replace(finding, job=job)
        for scenario in finding.job.case.scenarios:
            if scenario.name in finding.outcomes.keys() - unsteady:
                yield result_of(finding, scenario)


def _without_rules(case: Case) -> Case:
    scenarios = tuple(replace(scenario, known_failures=()) for scenario in case.scenarios)
    return replace(case, path=Path(case.path.name), plain=False, scenarios=scenarios)
