"""The least change to a scenario's rules that makes them agree with what was seen. Pure.

Say that the one rule is `{ when = "jax<0.6", raises = "KeyError" }`, and a run shows:

    jax 0.4    0.5     0.6       0.7       0.8
    KeyError   passes  passes    OSError   OSError

1. Each old rule is narrowed to leave out the passes (`_narrowed`): `jax<0.6` becomes `jax<0.5`.
   bounds.py finds the bound, which is always a release that ran. A rule that is left with no
   place keeps its signature under NEVER, so that the bug is known if it comes back.
2. Each failure that no rule expected gets a rule of its own (`_new_failures`): `jax>=0.7`, OSError.
3. That rule reaches no further than the runs did (`_closed`). The run saw the OSError begin, so it
   is expected to stay. Had 0.7 alone been run, the rule would be `jax==0.7`.
4. Neighbours with one signature are joined (`_tidied`).

What no run touched stays as it was: releases before the oldest one tried (`_untried`), the CPU
after a run on the GPU alone, and other Pythons after `--python` (`_scope`).
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from packaging.version import Version

from harness.corpus.case import Case, Role, Rule, Scenario, Signature
from harness.corpus.conditions import BACKEND, Coordinates, System, WordClause, parse_when
from harness.corpus.requirements import name_of, versions_of
from harness.expectations.observation import Observation
from harness.expectations.rule_writing.bounds import BoundaryFinder
from harness.expectations.rule_writing.version_ranges import Bound, Range, Region
from harness.verdict.judging import expected_failure, expected_signature

# A rule that is expected nowhere still names the bug when it returns.
NEVER = parse_when("python<0")
_GPU = Region(backends=frozenset(["gpu"]))


@dataclass(frozen=True)
class Survey:
    """What the runs set out to test, which decides how far their findings reach."""

    # The package whose releases were compared.
    anchor: str = "jax"
    # The columns that follow the newest releases.
    newest: Collection[str] = ()
    # By package, the oldest release that was tried, whatever came of it.
    oldest_tried: Mapping[str, Version] = field(default_factory=dict)
    # Whether a package has installable releases before that one.
    has_older: Callable[[str, Version], bool] = lambda package, version: False
    # The anchor's last release that the user asked about, where later ones exist.
    stopped_at: Version | None = None


def revised_rules(
    case: Case,
    scenario: Scenario,
    new: Sequence[Observation],
    survey: Survey | None = None,
    earlier: Sequence[Observation] = (),
) -> list[Rule]:
    """The scenario's rules, changed to agree with `new` and still with the `earlier` evidence."""
    known = [
        old
        for old in earlier
        if not _contradicts(old, scenario)
        and not any(old.where.resembles(each.where) for each in new)
    ]
    # A run on the GPU alone says nothing of the CPU.
    backend = _GPU if all(each.where.backend == "gpu" for each in new) else Region()
    systems = {each.where.system for each in (*new, *earlier)}
    scoped = [(_scope(each, systems), each) for each in new]
    for _, scope in sorted({scope.when.text: scope for scope, _ in scoped}.items()):
        known += [each for its, each in scoped if its == scope]
        inside = [each for each in known if (scope & backend).holds(each.where)]
        if any(_contradicts(each, scenario) for each in inside):
            revision = _Revision(case, scenario, inside, scope & backend, survey or Survey())
            scenario = replace(scenario, known_failures=tuple(revision.rules()))
    return list(scenario.known_failures)


def _contradicts(seen: Observation, scenario: Scenario) -> bool:
    return seen.signatures.get(scenario.name) != expected_signature(scenario, seen.where)


def _scope(seen: Observation, all_systems: Collection[System]) -> Region:
    """All that an observation speaks of."""
    held = sorted(seen.held & set(seen.versions))
    # Once a case has run on two kinds of computer, a run on one says nothing of the other.
    clauses = tuple(
        WordClause(name, word, equal=True)
        for name, word in seen.where.system._asdict().items()
        if any(getattr(other, name) != word for other in all_systems)
    )
    return Region({axis: Range.exactly(seen.versions[axis]) for axis in held}, systems=clauses)


@dataclass(frozen=True)
class _Revision:
    case: Case
    scenario: Scenario
    observations: Sequence[Observation]
    # Nothing outside it changes.
    scope: Region
    survey: Survey

    def rules(self) -> list[Rule]:
        rules = []
        for rule in self.scenario.known_failures:
            # The first rule that holds applies, so a changed failure comes before the old one.
            rules += [*self._new_failures(rule), *self._narrowed(rule)]
        return _tidied([*rules, *self._new_failures(None)], self.scenario.known_failures)

    def _narrowed(self, rule: Rule) -> list[Rule]:
        """The rule without the places where the scenario passed."""
        held = [each for each in self.observations if rule.when.holds(each.where)]
        passes = [each.where for each in held if self._seen(each) is None]
        if not passes:
            return [rule]
        failures = [e.where for e in self._expecting(rule) if self._seen(e) == rule.signature]
        # The report is evidence too, where this run did not repeat it.
        reported = Coordinates(versions_of(self.case.reported)).versions
        reported = reported if self.scenario.role is Role.BUG else {}
        whole = Region.of(rule.when)
        finder = BoundaryFinder(self._axes([rule]), reported, self._untried(whole, [rule]))
        pieces = [piece & self.scope for piece in finder.regions(failures, passes)]
        regions = [whole & piece for piece in pieces + self.scope.outside()]
        whens = [region.when for region in regions if not region.is_empty]
        return [replace(rule, when=when) for when in whens or [NEVER]]

    def _new_failures(self, replaced: Rule | None) -> list[Rule]:
        """Rules for the other failures that were seen where `replaced`, or a pass, was expected."""
        groups: dict[Signature, list[Observation]] = {}
        for each in self._expecting(replaced):
            signature = self._seen(each)
            if signature and not (replaced and signature == replaced.signature):
                groups.setdefault(signature, []).append(each)
        within = Region.of(replaced.when) & self.scope if replaced else self.scope
        rules = []
        for signature, group in groups.items():
            others = [each.where for each in self.observations if self._seen(each) != signature]
            alike = [r for r in self.scenario.known_failures if r.signature == signature]
            finder = BoundaryFinder(self._axes(alike))
            for region in finder.regions([each.where for each in group], others):
                when = (self._closed(region, group) & within).when
                rules.append(signature.expected(when))
        return rules

    def _seen(self, observation: Observation) -> Signature | None:
        return observation.signatures.get(self.scenario.name)

    def _expecting(self, rule: Rule | None) -> list[Observation]:
        return [e for e in self.observations if expected_failure(self.scenario, e.where) is rule]

    def _axes(self, rules: Sequence[Rule]) -> list[str]:
        """What a bound may name, the likeliest cause first."""
        case, anchor = self.case, self.survey.anchor
        named = [name for rule in rules for name in sorted(rule.when.packages)]
        own = [requirement for column in case.columns for requirement in column.requirements]
        companions = [case.project, *map(name_of, (*case.reported, *own))]
        declared = map(name_of, case.dependencies)
        first = [] if anchor == "jax" else [anchor]
        axes = [*first, *named, "jax", BACKEND, *companions, "python", *declared]
        return list(dict.fromkeys(filter(None, axes)))

    def _untried(self, whole: Region, rules: Sequence[Rule]) -> dict[str, list[Range]]:
        survey = self.survey
        untried: dict[str, list[Range]] = {axis: [] for axis in self._axes(rules)}
        for axis, ranges in untried.items():
            tried = [each.versions.get(axis) for each in self.observations]
            if axis in survey.oldest_tried and axis not in self.scope.ranges:
                oldest = min(filter(None, [survey.oldest_tried[axis], *tried]))
                # A lower bound that somebody wrote is a claim, even of releases out of reach.
                if whole.ranges.get(axis, Range()).low or survey.has_older(axis, oldest):
                    ranges.append(Range(high=Bound(oldest, False)))
            if axis == survey.anchor and survey.stopped_at:
                ranges.append(Range(Bound(max(filter(None, [survey.stopped_at, *tried])), False)))
        return untried

    def _closed(self, region: Region, group: Sequence[Observation]) -> Region:
        """Keeps a new failure from reaching into releases that the run says nothing about."""
        if self.scenario.role is Role.BUG and not self.scenario.known_failures:
            # It has no expectation to keep, so a side on which no change was seen stays open.
            return region
        covered = [each for each in group if region.holds(each.where)]
        axis = next((name for name in region.ranges if name != "python"), self.survey.anchor)
        if not all(axis in each.versions for each in covered):
            return region
        versions = [each.versions[axis] for each in covered]
        found = region.ranges.get(axis, Range())
        # A failure that the run saw begin, or that the newest release has, is expected to stay.
        stays = found.low or any(each.column in self.survey.newest for each in covered)
        is_cut_short = axis == self.survey.anchor and self.survey.stopped_at
        is_open = found.high or (stays and not is_cut_short)
        # The same failure where it was expected already leaves no gap below it.
        alike = (e for e in self.observations if self._seen(e) == self._seen(group[0]))
        last = max(e.versions.get(axis, versions[0]) for e in alike if region.holds(e.where))
        limits = Range(Bound(min(versions)), None if is_open else Bound(last))
        return region & Region({axis: limits})


def _tidied(rules: Sequence[Rule], original: Sequence[Rule]) -> list[Rule]:
    """Joins neighbours that meet, and drops a guard whose signature another rule carries."""
    in_use = {rule.signature for rule in rules if rule.when != NEVER}
    tidy: list[Rule] = []
    for rule in rules:
        if rule in tidy or (rule.when == NEVER and rule.signature in in_use):
            continue
        is_alike = tidy and tidy[-1].signature == rule.signature
        is_new = tidy and not (rule in original and tidy[-1] in original)
        if is_alike and is_new and (both := Region.of(tidy[-1].when).joined(Region.of(rule.when))):
            tidy[-1] = replace(rule, when=both.when)
        else:
            tidy.append(rule)
    return tidy
