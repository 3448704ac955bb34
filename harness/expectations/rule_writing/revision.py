"""The least change to a scenario's rules that makes them agree with what was seen. Pure."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from packaging.version import Version

from harness.corpus.case import Case, Role, Rule, Scenario
from harness.corpus.conditions import Coordinates, System, WordClause, parse_when
from harness.corpus.requirements import name_of, versions_of
from harness.expectations.admissible_results import Sighting, signature_in
from harness.expectations.rule_writing.bounds import BoundaryFinder, Point
from harness.expectations.rule_writing.version_ranges import BACKEND, Bound, Range, Region
from harness.verdict.judging import expected_failure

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
    sightings: Sequence[Sighting],
    survey: Survey | None = None,
    earlier: Sequence[Sighting] = (),
) -> list[Rule]:
    """`earlier` is the kept evidence, which the new rules must not contradict either."""
    known = [
        old
        for old in earlier
        if not old.contradicts(scenario)
        and not any(old.point.resembles(new.point) for new in sightings)
    ]
    # A run on the GPU alone says nothing of the CPU.
    backend = _GPU if all(each.facts.backend == "gpu" for each in sightings) else Region()
    systems = {each.facts.system for each in (*sightings, *earlier)}
    sightings = [replace(e, scope=e.scope & _only(e.facts.system, systems)) for e in sightings]
    scopes = sorted({each.scope.when.text: each.scope for each in sightings}.items())
    for _, scope in scopes:
        known += [each for each in sightings if each.scope == scope]
        inside = [each for each in known if (scope & backend).holds(each.facts)]
        if any(each.contradicts(scenario) for each in inside):
            revision = _Revision(case, scenario, inside, scope & backend, survey or Survey())
            scenario = replace(scenario, known_failures=tuple(revision.rules()))
    return list(scenario.known_failures)


def _only(system: System, all_seen: Collection[System]) -> Region:
    """Once a case has run on two kinds of computer, a run on one says nothing of the other."""
    clauses = (
        WordClause(name, word, equal=True)
        for name, word in system._asdict().items()
        if any(getattr(other, name) != word for other in all_seen)
    )
    return Region(systems=tuple(clauses))


@dataclass(frozen=True)
class _Revision:
    case: Case
    scenario: Scenario
    sightings: Sequence[Sighting]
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
        held = [each for each in self.sightings if rule.when.holds(each.facts)]
        passes = [each.point for each in held if each.signature is None]
        if not passes:
            return [rule]
        failures = [e.point for e in self._expecting(rule) if e.signature == signature_in(rule)]
        # The report is evidence too, where this run did not repeat it.
        reported = Point.of(Coordinates(versions_of(self.case.reported))).versions
        landmarks = reported if self.scenario.role is Role.BUG else {}
        whole = Region.of(rule.when)
        finder = BoundaryFinder(self._axes([rule]), landmarks, self._untried(whole, [rule]))
        pieces = [piece & self.scope for piece in finder.regions(failures, passes)]
        regions = [whole & piece for piece in pieces + self.scope.outside()]
        whens = [region.when for region in regions if not region.is_empty]
        return [replace(rule, when=when) for when in whens or [NEVER]]

    def _new_failures(self, replaced: Rule | None) -> list[Rule]:
        """Rules for the other failures that were seen where `replaced`, or a pass, was expected."""
        groups: dict[Rule, list[Sighting]] = {}
        for each in self._expecting(replaced):
            if each.signature and each.signature != signature_in(replaced):
                groups.setdefault(each.signature, []).append(each)
        within = Region.of(replaced.when) & self.scope if replaced else self.scope
        rules = []
        for signature, group in groups.items():
            others = [each.point for each in self.sightings if each.signature != signature]
            alike = [r for r in self.scenario.known_failures if signature_in(r) == signature]
            finder = BoundaryFinder(self._axes(alike))
            for region in finder.regions([each.point for each in group], others):
                when = (self._closed(region, group) & within).when
                rules.append(replace(signature, when=when))
        return rules

    def _expecting(self, rule: Rule | None) -> list[Sighting]:
        return [e for e in self.sightings if expected_failure(self.scenario, e.facts) is rule]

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
            tried = [each.point.versions.get(axis) for each in self.sightings]
            if axis in survey.oldest_tried and axis not in self.scope.ranges:
                oldest = min(filter(None, [survey.oldest_tried[axis], *tried]))
                # A lower bound that somebody wrote is a claim, even of releases out of reach.
                if whole.ranges.get(axis, Range()).low or survey.has_older(axis, oldest):
                    ranges.append(Range(high=Bound(oldest, False)))
            if axis == survey.anchor and survey.stopped_at:
                ranges.append(Range(Bound(max(filter(None, [survey.stopped_at, *tried])), False)))
        return untried

    def _closed(self, region: Region, group: Sequence[Sighting]) -> Region:
        """Keeps a new failure from reaching into releases that the run says nothing about."""
        if self.scenario.role is Role.BUG and not self.scenario.known_failures:
            # It has no expectation to keep, so a side on which no change was seen stays open.
            return region
        covered = [each for each in group if region.holds(each.facts)]
        axis = next((name for name in region.ranges if name != "python"), self.survey.anchor)
        if not all(axis in each.point.versions for each in covered):
            return region
        versions = [each.point.versions[axis] for each in covered]
        found = region.ranges.get(axis, Range())
        # A failure that the run saw begin, or that the newest release has, is expected to stay.
        stays = found.low or any(each.column in self.survey.newest for each in covered)
        is_cut_short = axis == self.survey.anchor and self.survey.stopped_at
        is_open = found.high or (stays and not is_cut_short)
        # The same failure where it was expected already leaves no gap below it.
        alike = (e for e in self.sightings if e.signature == group[0].signature)
        last = max(e.point.versions.get(axis, versions[0]) for e in alike if region.holds(e.facts))
        limits = Range(Bound(min(versions)), None if is_open else Bound(last))
        return region & Region({axis: limits})


def _tidied(rules: Sequence[Rule], original: Sequence[Rule]) -> list[Rule]:
    """Joins neighbours that meet, and drops a guard whose signature another rule carries."""
    in_use = {signature_in(rule) for rule in rules if rule.when != NEVER}
    tidy: list[Rule] = []
    for rule in rules:
        if rule in tidy or (rule.when == NEVER and signature_in(rule) in in_use):
            continue
        is_alike = tidy and signature_in(tidy[-1]) == signature_in(rule)
        is_new = tidy and not (rule in original and tidy[-1] in original)
        if is_alike and is_new and (both := Region.of(tidy[-1].when).joined(Region.of(rule.when))):
            tidy[-1] = replace(rule, when=both.when)
        else:
            tidy.append(rule)
    return tidy
