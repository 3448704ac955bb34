"""What is known of one bug: its rules, and the runs that are on record."""

import ast
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from packaging.version import Version

from harness.corpus.case import Case, Role
from harness.corpus.conditions import ALWAYS, WORDS, When, parse_when
from harness.expectations.admissible_results import is_told_by_versions
from harness.expectations.evidence import case_info_with_evidence, read_evidence
from harness.expectations.observation import Observation
from harness.results.model import CaseInfo, Result, ScenarioInfo
from harness.verdict.status import Status, roll_up

# The tag of a bug that gives a wrong result and no error.
SILENT = "silent-wrong"
Versions = Mapping[str, Version]


@dataclass(frozen=True)
class BugHistory:
    info: CaseInfo
    observations: Sequence[Observation]

    def named(self, role: Role) -> list[str]:
        return [name for name, its in self.info.roles.items() if its == role]

    def scenario(self, name: str) -> ScenarioInfo:
        return self.info.scenarios.get(name) or ScenarioInfo(controls=self.named(Role.CONTROL))

    @cached_property
    def whens(self) -> dict[str, list[When]]:
        """Where each scenario is expected to fail."""
        rules = self.info.known_failures
        return {
            name: [when_from(rule.get("when")) for rule in rules.get(name, ())]
            for name in self.info.roles
        }

    @cached_property
    def bug_whens(self) -> list[When]:
        return [when for name in self.named(Role.BUG) for when in self.whens[name]]

    @cached_property
    def library(self) -> str:
        """The package that a user must have to meet the bug; empty if no run had one."""
        had = {name for observation in self.observations for name in observation.versions}
        own = self.info.project.replace("_", "-")
        if own in had or (own and any(own in when.packages for when in self.bug_whens)):
            return own
        # As the project orbax has the package orbax-checkpoint.
        if own != "jax" and (parts := sorted(name for name in had if name.startswith(f"{own}-"))):
            return parts[0]
        return "jax" if "jax" in had or not self.observations else ""

    @cached_property
    def packages(self) -> list[str]:
        """The packages whose versions decide: those that the rules name, or else the library."""
        clauses = (clause for when in self.bug_whens for clause in when.clauses)
        named = dict.fromkeys(c.name for c in clauses if c.name not in ("python", *WORDS))
        return list(named) or ([self.library] if self.library else [])

    @cached_property
    def axes(self) -> list[str]:
        if any("python" in when.names for when in self.bug_whens):
            return [*self.packages, "python"]
        return self.packages

    @property
    def projects(self) -> list[str]:
        """Where it was filed, and whose releases cause or fix it."""
        named = sorted({name for when in self.bug_whens for name in when.packages})
        return list(dict.fromkeys(filter(None, [self.info.project, *named])))

    @property
    def is_silent(self) -> bool:
        return SILENT in self.info.tags

    @property
    def cause(self) -> str:
        """The id that it shares with the cases of the same cause."""
        return self.info.rating.same_as or self.info.id

    @property
    def is_defect(self) -> bool:
        """False where upstream calls it intended or a known limit."""
        upstream = self.info.rating.upstream
        return upstream is None or upstream.is_defect

    @cached_property
    def awaits_a_gpu(self) -> bool:
        """Whether only a GPU can show its bug, and none has: it is a report, not yet a fact."""
        needs = {when_from(self.scenario(n).requires).needs_a_gpu for n in self.named(Role.BUG)}
        return needs == {True} and not self.bug_whens

    def status_in(self, observation: Observation) -> Status:
        return roll_up(observation.statuses.get(name) for name in self.named(Role.BUG))

    def observations_that(self, *states: Status) -> list[Observation]:
        return [
            observation
            for observation in self.observations
            if self.status_in(observation) in states
        ]

    @cached_property
    def newest(self) -> list[Observation]:
        """The observations on the newest releases: of the deciding packages first, then of JAX."""
        ran = [t for t in self.observations if self.status_in(t) is not Status.UNTESTED]
        keys = [[t.versions.get(p, Version("0")) for p in (*self.packages, "jax")] for t in ran]
        top = max(keys, default=None)
        return [observation for observation, key in zip(ran, keys, strict=True) if key == top]

    @cached_property
    def fixed_in(self) -> dict[str, Version]:
        """By package, the release that is enough to fix it. Empty unless the newest runs pass."""
        if {self.status_in(observation) for observation in self.newest} != {Status.PASSED}:
            return {}
        fixes = {}
        for package in self.packages:
            ends = [end for when in self.bug_whens if (end := _end_of(when, package))]
            if ends and len(ends) == len(self.bug_whens):
                later = [
                    t
                    for t in self.observations
                    if t.versions.get(package, Version("0")) >= max(ends)
                ]
                states = {self.status_in(observation) for observation in later}
                if Status.PASSED in states and Status.REPRODUCED not in states:
                    fixes[package] = max(ends)
        return fixes

    def code_of(self, name: str) -> str:
        """A scenario's function, as the case's file has it."""
        return self._functions.get(name, "")

    @cached_property
    def _functions(self) -> dict[str, str]:
        try:
            body = ast.parse(self.info.source).body
        except (SyntaxError, ValueError, RecursionError):
            return {}
        lines = self.info.source.split("\n")
        functions = {}
        for node in body:
            if isinstance(node, ast.FunctionDef):
                start = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                functions[node.name] = "\n".join(lines[start - 1 : node.end_lineno])
        return functions


def history_of(info: CaseInfo, results: Iterable[Result] = ()) -> BugHistory:
    """A case's kept evidence and its new results, which replace what was kept of their places."""
    cells: dict[object, list[Result]] = {}
    for result in results:
        if result.status.ran and result.packages and is_told_by_versions(result):
            cells.setdefault((result.column, result.backend, result.python), []).append(result)
    kept = list(map(Observation.from_stored, info.evidence))
    fresh = []
    for cell in cells.values():
        where, statuses = cell[0].where, {result.scenario: result.status for result in cell}
        for old in kept:
            if where.includes(old.where):
                statuses = {**old.statuses, **statuses}
        fresh.append(Observation(where, statuses))
    others = [old for old in kept if not any(new.where.includes(old.where) for new in fresh)]
    return BugHistory(info, fresh + others)


def when_from(text: object) -> When:
    """A stored `when`. One that a later release wrote and this one cannot read says nothing."""
    try:
        return parse_when(text) if isinstance(text, str) and text else ALWAYS
    except ValueError:
        return ALWAYS


def _end_of(when: When, package: str) -> Version | None:
    limits = (each for each in when.specifiers(package) if each.operator == "<")
    return min((Version(each.version) for each in limits), default=None)


def histories_of(cases: Iterable[Case]) -> list[BugHistory]:
    return [history_of(case_info_with_evidence(case, read_evidence(case))) for case in cases]
