"""Runs the cases before and after a change, and concludes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from harness.basics.errors import InputError
from harness.basics.scrubbing import remember_secrets
from harness.corpus.case import Case
from harness.environments.sources import at_commit, check_source
from harness.plan.columns import JAX, REPORTED, Column
from harness.verdict.status import Status
from harness.workflows.check.base import base_commits
from harness.workflows.check.comparison import Checker, Comparison
from harness.workflows.check.conclusion import CheckReason, Pair, Shift
from harness.workflows.check.gate import Gate, GateFacts
from harness.workflows.check.measuring import Measured, conclude_by_measure, measure
from harness.workflows.check.repeats import Counts
from harness.workflows.shared.compare_mode import Comparing
from harness.workflows.shared.session import Session


@dataclass(frozen=True)
class CheckOptions:
    fixes: tuple[str, ...]
    patterns: tuple[str, ...] = ()
    jax: str = ""
    # Also run the other cases that use the changed package.
    watch_all: bool = False
    # Ask whether anything got worse, rather than whether the bugs are fixed.
    gate: bool = False
    # The commit of the changed checkout to compare with, in place of a release.
    base: str = ""
    backend: str = "cpu"
    comparing: Comparing = field(default_factory=Comparing)


@dataclass(frozen=True)
class Check:
    reason: CheckReason
    # How often each side ran and failed, for the scenarios that seemed fixed.
    counts: Sequence[Counts]
    sources: Sequence[str]
    comparisons: Sequence[Comparison]
    # With --compare, the output or time of each bug scenario.
    measured: Sequence[Measured] = ()
    # With --base, as it was typed, and the commits that it names.
    base: str = ""
    base_commits: Sequence[str] = ()
    is_gate: bool = False
    gate: GateFacts = field(default_factory=GateFacts)

    @property
    def untested(self) -> list[Comparison]:
        """The cases of a gate in which a regression could not have shown."""
        if not self.is_gate:
            return []
        return [
            each
            for each in self.comparisons
            if not any(p.before.status is Status.PASSED and p.after.status.ran for p in each.pairs)
        ]

    @property
    def side_effects(self) -> list[Pair]:
        """What the change fixed or broke without being meant to."""
        pairs = (pair for comparison in self.comparisons for pair in comparison.pairs)
        return [p for p in pairs if p.effect is Shift.BROKEN or (p.effect and not p.targeted)]

    @property
    def shown(self) -> list[Comparison]:
        return [c for c in self.comparisons if c.targeted or any(p.effect for p in c.pairs)]


def check(session: Session, options: CheckOptions) -> Check:
    """Runs the cases before and after a change, and says whether it fixes or breaks them."""
    patterns, comparing = options.patterns, options.comparing
    remember_secrets((), options.fixes)
    cases = session.overridden(session.workspace.select(patterns))
    sources = [check_source(fix, "--fix") for fix in options.fixes]
    column = None
    if options.jax:
        column = session.columns.one_from_flag(options.jax, cases if patterns else [])
    commits = base_commits(session.supervisor, sources, options.base) if options.base else {}
    seeks_a_failure = not comparing.by or bool(session.options.expect)
    base = [at_commit(folder, commit) for folder, commit in commits.items()]
    checker = Checker(session, sources, options.backend, seeks_a_failure, base)
    if options.gate:
        reason, comparisons, facts = Gate(checker, column, patterns, commits).run(cases)
        checked = Check(reason, [], options.fixes, comparisons, is_gate=True, gate=facts)
    else:
        checked = _check_fix(checker, options, cases, column)
    return replace(checked, base=options.base, base_commits=list(commits.values()))


def _check_fix(
    checker: Checker, options: CheckOptions, cases: Sequence[Case], column: Column | None
) -> Check:
    session, patterns, comparing = checker.session, options.patterns, options.comparing
    others = session.workspace.select() if options.watch_all and patterns else []
    if not patterns and not (cases := checker.users(cases, column)):
        raise InputError(f"no case uses {', '.join(options.fixes)}; name a case or a script.")
    comparisons = [checker.compare(case, column) for case in cases]
    ids = {case.id for case in cases}
    others = [case for case in others if case.id not in ids]
    comparisons += checker.watch(others, _shared_column(comparisons[0]))
    targeted = [each for each in comparisons if each.targeted and comparing.by]
    measured = [found for each in targeted for found in measure(session, comparing, each)]
    reason = conclude_by_measure(comparing, comparisons, measured)
    if reason and not session.options.expect:
        return Check(reason, [], options.fixes, comparisons, measured)
    return Check(*checker.verdict(comparisons), options.fixes, comparisons, measured)


def _shared_column(comparison: Comparison) -> Column:
    """`reported` is another release for every case, so name the release itself."""
    column, jax = comparison.before.job.column, comparison.before.where.packages.get(JAX)
    return Column.of(JAX, jax) if column.version == REPORTED and jax else column
