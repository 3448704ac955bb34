"""The least change to a scenario's rules that makes them agree with a run."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from packaging.version import Version

from harness.authoring.evidence import Sighting, signature_in
from harness.authoring.regions import BACKEND, Bound, Range, Region
from harness.authoring.separating import Point, Separator
from harness.corpus.case import Case, Rule, Scenario
from harness.corpus.conditions import Facts, parse_when
from harness.corpus.requirements import name_of, versions_of
from harness.verdict.judging import expected_failure

# A rule that is expected nowhere still names the bug when it returns.
NEVER = parse_when("python<0")
_GPU, _CPU = Region(backends=frozenset(["gpu"])), Region(backends=frozenset(["cpu"]))


def revised_rules(
    case: Case, scenario: Scenario, sightings: Sequence[Sighting], newest: Collection[str] = ()
) -> list[Rule]:
    """`newest` names the columns that follow the newest releases."""
    # A run on the GPU alone says nothing of the CPU.
    scope = _GPU if all(each.facts.backend == "gpu" for each in sightings) else Region()
    kept = [
        narrowed
        for rule in scenario.known_failures
        for narrowed in _narrowed(case, scenario, rule, sightings, scope)
    ]
    # The first rule that holds applies: a changed failure must come before the rule it replaces.
    changed: list[Rule] = []
    regressed: list[Rule] = []
    groups: dict[tuple[Rule, bool], list[Sighting]] = {}
    for each in sightings:
        expected = expected_failure(scenario, each.facts)
        if each.signature and each.signature != signature_in(expected):
            groups.setdefault((each.signature, expected is None), []).append(each)
    for (signature, is_regression), group in groups.items():
        others = [each.point for each in sightings if each.signature != signature]
        separator = Separator(_axes(case, [r for r in kept if signature_in(r) == signature]))
        for region in separator.regions([each.point for each in group], others):
            when = (_closed(region, group, newest) & scope).when
            (regressed if is_regression else changed).append(replace(signature, when=when))
    return _tidied([*changed, *kept, *regressed], scenario.known_failures)


def _axes(case: Case, rules: Sequence[Rule]) -> list[str]:
    named = [name for rule in rules for name in sorted(rule.when.packages)]
    own = [requirement for column in case.columns for requirement in column.requirements]
    project = [case.project] if case.project else []
    companions = [*project, *map(name_of, (*case.reported, *own))]
    declared = map(name_of, case.dependencies)
    return list(dict.fromkeys([*named, "jax", BACKEND, *companions, "python", *declared]))


def _narrowed(
    case: Case, scenario: Scenario, rule: Rule, sightings: Sequence[Sighting], scope: Region
) -> list[Rule]:
    held = [each for each in sightings if rule.when.holds(each.facts)]
    passes = [each.point for each in held if each.signature is None]
    if not passes:
        return [rule]
    failures = [
        each.point
        for each in held
        if expected_failure(scenario, each.facts) is rule and each.signature == signature_in(rule)
    ]
    # The report is evidence too, where this run did not repeat it.
    reported = Point.of(Facts(versions_of(case.reported))).versions
    separator = Separator(_axes(case, [rule]), reported if scenario.role == "bug" else {})
    pieces = [piece & scope for piece in separator.regions(failures, passes)]
    regions = [Region.of(rule.when) & piece for piece in pieces + [_CPU] * (scope == _GPU)]
    whens = [region.when for region in regions if not region.is_empty]
    return [replace(rule, when=when) for when in whens or [NEVER]]


def _closed(region: Region, group: Sequence[Sighting], newest: Collection[str]) -> Region:
    """Keeps a new failure from reaching into releases that the run says nothing about."""
    covered = [each for each in group if region.when.holds(each.facts)]
    axis = next((name for name in region.ranges if name != "python"), "jax")
    if not all(axis in each.point.versions for each in covered):
        return region
    versions: list[Version] = [each.point.versions[axis] for each in covered]
    found = region.ranges.get(axis, Range())
    # A failure that the run saw begin, or that the newest release has, is expected to stay.
    stays = found.low or found.high or any(each.result.column in newest for each in covered)
    limits = Range(Bound(min(versions)), None if stays else Bound(max(versions)))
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
