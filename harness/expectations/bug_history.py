"""What is known of one bug: its rules, and the runs that are on record."""

import ast
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from packaging.version import InvalidVersion, Version

from harness.corpus.case import Case, Role
from harness.corpus.conditions import ALWAYS, WORDS, Coordinates, System, When, parse_when
from harness.expectations.admissible_results import facts_of, is_told_by_versions
from harness.expectations.evidence import case_info_with_evidence, read_evidence
from harness.results.model import CaseInfo, Result, ScenarioInfo
from harness.verdict.status import Status, roll_up

# The tag of a bug that gives a wrong result and no error.
SILENT = "silent-wrong"
Versions = Mapping[str, Version]


@dataclass(frozen=True)
class Trial:
    """What a case's scenarios did in one environment. `python` is among its versions."""

    versions: Versions
    backend: str
    statuses: dict[str, Status]
    system: System


@dataclass(frozen=True)
class BugHistory:
    info: CaseInfo
    trials: Sequence[Trial]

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
        had = {name for trial in self.trials for name in trial.versions}
        own = self.info.project.replace("_", "-")
        if own in had or (own and any(own in when.packages for when in self.bug_whens)):
            return own
        return "jax" if "jax" in had or not self.trials else ""

    @cached_property
    def packages(self) -> list[str]:
        """Those whose versions decide: the ones that the rules name, or else the library."""
        clauses = (clause for when in self.bug_whens for clause in when.clauses)
        named = dict.fromkeys(c.name for c in clauses if c.name not in ("python", *WORDS))
        return list(named) or ([self.library] if self.library else [])

    @cached_property
    def axes(self) -> list[str]:
        return self.packages + ["python"] * any("python" in w.names for w in self.bug_whens)

    @property
    def projects(self) -> list[str]:
        """Where it was filed, and whose releases cause or fix it."""
        named = sorted({name for when in self.bug_whens for name in when.packages})
        return list(dict.fromkeys(filter(None, [self.info.project, *named])))

    @property
    def is_silent(self) -> bool:
        return SILENT in self.info.tags

    def state_of(self, trial: Trial) -> Status:
        return roll_up(trial.statuses.get(name) for name in self.named(Role.BUG))

    def trials_that(self, *states: Status) -> list[Trial]:
        return [trial for trial in self.trials if self.state_of(trial) in states]

    @cached_property
    def newest(self) -> list[Trial]:
        """The trials on the newest releases: of the deciding packages first, then of JAX."""
        ran = [t for t in self.trials if self.state_of(t) is not Status.UNTESTED]
        keys = [[t.versions.get(p, Version("0")) for p in (*self.packages, "jax")] for t in ran]
        top = max(keys, default=None)
        return [trial for trial, key in zip(ran, keys, strict=True) if key == top]

    @cached_property
    def fixed_in(self) -> dict[str, Version]:
        """Where the rules end, if the newest runs pass. Each entry is enough by itself."""
        if {self.state_of(trial) for trial in self.newest} != {Status.PASSED}:
            return {}
        fixes = {}
        for package in self.packages:
            ends = [end for when in self.bug_whens if (end := _end_of(when, package))]
            if ends and len(ends) == len(self.bug_whens):
                later = [
                    t for t in self.trials if t.versions.get(package, Version("0")) >= max(ends)
                ]
                states = {self.state_of(trial) for trial in later}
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
        return {
            node.name: textwrap.dedent("\n".join(lines[start - 1 : node.end_lineno]))
            for node in body
            if isinstance(node, ast.FunctionDef)
            for start in [min([node.lineno, *(each.lineno for each in node.decorator_list)])]
        }


def history_of(info: CaseInfo, results: Iterable[Result] = ()) -> BugHistory:
    """A result takes the place of what was kept of the same environment."""
    fresh: dict[object, Trial] = {}
    for result in results:
        if result.status.ran and result.packages and is_told_by_versions(result):
            key = result.column, result.backend, result.python
            if key not in fresh:
                fresh[key] = _trial(facts_of(result), {})
            fresh[key].statuses[result.scenario] = result.status
    kept = [
        _trial(
            Coordinates(run.packages, run.python, run.backend, System(run.platform, run.machine)),
            run.statuses,
        )
        for run in info.evidence
    ]
    trials = list(fresh.values())
    for old in kept:
        again = [new for new in fresh.values() if _repeats(new, old)]
        for new in again:
            new.statuses.update(old.statuses | new.statuses)
        trials += [] if again else [old]
    return BugHistory(info, trials)


def when_from(text: object) -> When:
    """A stored `when`. One that a later release wrote and this one cannot read says nothing."""
    try:
        return parse_when(text) if isinstance(text, str) and text else ALWAYS
    except ValueError:
        return ALWAYS


@cache
def release_in(text: str) -> Version | None:
    """As a `when` reads it: 0.7.0rc1 and 0.7.0+cuda are 0.7.0."""
    try:
        return Version(".".join(map(str, Version(text).release)))
    except InvalidVersion:
        return None


def _trial(facts: Coordinates, statuses: Mapping[str, Status]) -> Trial:
    texts = {**facts.packages, "python": ".".join(facts.python.split(".")[:2])}
    versions = {name: found for name, text in texts.items() if (found := release_in(text))}
    return Trial(versions, facts.backend, dict(statuses), facts.system)


def _repeats(new: Trial, old: Trial) -> bool:
    is_alike = (new.backend, new.system) == (old.backend, old.system)
    return is_alike and old.versions.items() <= new.versions.items()


def _end_of(when: When, package: str) -> Version | None:
    limits = (each for each in when.specifiers(package) if each.operator == "<")
    return min((Version(each.version) for each in limits), default=None)


def histories_of(cases: Iterable[Case]) -> list[BugHistory]:
    return [history_of(case_info_with_evidence(case, read_evidence(case))) for case in cases]
