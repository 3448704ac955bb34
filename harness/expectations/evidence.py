"""evidence/CASE.toml: the versions that a case has run on, and what each scenario did there.

format = 1
code = "5f1c..."
scenarios = ["test_at_zero", "test_away_from_zero"]

[seen]
"jax==0.11.2 python==3.12 backend==cpu" = ["reproduced", "passed"]
"jax==0.12.0 python==3.12 backend==cpu" = ["passed", ""]
"""

import ast
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from packaging.version import Version

from harness.basics.errors import InputError, suggest
from harness.basics.files import digest, read_input, refuse_long_keys
from harness.basics.scrubbing import is_secret, scrub
from harness.corpus.case import Case, Scenario
from harness.corpus.conditions import (
    BACKEND,
    THIS_SYSTEM,
    Coordinates,
    System,
    WordClause,
    parse_backend,
    parse_word,
)
from harness.corpus.fields import Fields, Keys
from harness.corpus.metadata import find_block
from harness.corpus.script import parse_source
from harness.corpus.toml_text import value_text
from harness.expectations.admissible_results import axes_of
from harness.expectations.observation import Observation
from harness.results.from_findings import case_info
from harness.results.model import CaseInfo, Result, ScenarioInfo
from harness.verdict.judging import expected_failure
from harness.verdict.status import Status

FORMAT = 1
# Of a row that names no platform and no machine.
USUAL_SYSTEM = System("linux", "x86_64")
_REMEDY = "restore the file, or delete it."
_STATUSES = [status.value for status in Status if status.ran]


@dataclass(frozen=True)
class Evidence:
    """A case's kept observations. Each names the case's own packages and Python, and no others."""

    seen: Sequence[Observation] = ()

    def with_results(self, case: Case, results: Iterable[Result], anchor: str) -> "Evidence":
        """A new result takes the place of what was seen in the same environment."""
        rows = {each.where: dict(each.statuses) for each in self.seen}
        names = list(dict.fromkeys([*axes_of(case), anchor, case.project]))
        for result in results:
            new = _narrowed(result.where, names)
            for old in rows:
                if new.includes(old) and set(exact_pins(old)) <= set(exact_pins(new)):
                    rows[old].pop(result.scenario, None)
            rows.setdefault(new, {})[result.scenario] = result.status
        return Evidence(tuple(Observation(where, row) for where, row in rows.items() if row))

    def for_rules(self, scenario: Scenario, anchor: str) -> Iterator[Observation]:
        """The rows that new rules must not contradict, with their signatures.

        Only a status is kept, so a failure counts where a rule still gives its signature.
        """
        needed = {name for rule in scenario.known_failures for name in rule.when.packages}
        for each in self.seen:
            if not needed | {anchor} <= set(each.where.packages):
                continue
            rule, status = expected_failure(scenario, each.where), each.statuses.get(scenario.name)
            if rule and status is Status.REPRODUCED:
                yield replace(each, signatures={scenario.name: rule.signature})
            elif not rule and status is Status.PASSED:
                yield each


def exact_pins(where: Coordinates) -> list[tuple[str, Version]]:
    """A row's versions in full, like 2.1.0+cpu, with Python's last."""
    texts = {**where.packages, "python": where.python}
    return [(name, _version(text)) for name, text in texts.items() if text]


# A corpus names the same few hundred versions thousands of times.
_version = cache(Version)


def evidence_path(case: Case) -> Path | None:
    """A case's evidence file, beside its cases/ folder. A file elsewhere keeps no evidence."""
    folder = case.path.parent
    if folder.absolute().name != "cases":
        return None
    return (folder if folder.name else folder.absolute()).parent / "evidence" / f"{case.id}.toml"


def code_digest(case: Case) -> str:
    """A digest of the case's code and variables, without its rules and its docstring."""
    tree, block = parse_source(case.path, case.source), find_block(case.path, case.source)
    left_out = set(range(block.start, block.end + 1)) if block else set()
    if ast.get_docstring(tree) is not None:
        left_out |= set(range(tree.body[0].lineno - 1, tree.body[0].end_lineno or 0))
    lines = [line.rstrip() for n, line in enumerate(case.source.split("\n")) if n not in left_out]
    variables = {each.name: each.env for each in case.scenarios if each.env}
    return digest([line for line in lines if line], variables, [c.env for c in case.columns])[:12]


def read_evidence(case: Case) -> Evidence:
    """A case's kept evidence. Empty where there is none, or where it is of other code."""
    path = evidence_path(case)
    if path is None or not path.exists():
        return Evidence()
    text = read_input(path)
    refuse_long_keys(path, text.split("\n"))
    try:
        top = Fields(tomllib.loads(text), path, lambda keys: _line_of(text, keys))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: is not valid TOML ({error}); {_REMEDY}") from None
    if top["format"].value != FORMAT:
        top.fail(f"is not evidence of format {FORMAT}; upgrade jaxbugs, or {_REMEDY}")
    if top["code"].text() != code_digest(case):
        return Evidence()
    names = top["scenarios"].each(str)
    return Evidence(tuple(_read_row(*row, names) for row in top["seen"].entries().items()))


def evidence_or_empty(case: Case) -> Evidence:
    """The evidence, or none if its file cannot be read. `lint` says what is wrong with that."""
    try:
        return read_evidence(case)
    except InputError:
        return Evidence()


def is_first_observation(case: Case, evidence: Evidence, backend: str) -> bool:
    """Whether the case's rules rest on no run with this backend on this kind of computer."""
    if evidence.seen:
        return all(
            (o.where.backend, o.where.system) != (backend, THIS_SYSTEM) for o in evidence.seen
        )
    # Without evidence, rules are taken to come from this computer's CPU, unless they say otherwise.
    whens = (rule.when for each in case.scenarios for rule in each.known_failures)
    names_it = WordClause(BACKEND, backend, equal=True)
    return backend != "cpu" and not any(names_it in when.clauses for when in whens)


def format_evidence(case: Case, evidence: Evidence) -> str:
    names = [scenario.name for scenario in case.scenarios]
    lines = [
        "# What runs of this case showed. Written by `jaxbugs add`, `accept` and `bisect --write`.",
        f"format = {FORMAT}",
        f"code = {value_text(code_digest(case))}",
        f"scenarios = {value_text(names)}",
        "",
        "[seen]",
    ]
    for each in sorted(
        evidence.seen, key=lambda o: (o.where.system, o.where.backend, exact_pins(o.where))
    ):
        statuses = [each.statuses.get(name, "") for name in names]
        lines.append(f"{value_text(_row_key(each.where))} = {value_text(statuses)}")
    return "\n".join([*lines, ""])


def _row_key(where: Coordinates) -> str:
    system = {} if where.system == USUAL_SYSTEM else where.system._asdict()
    pairs = [*exact_pins(where), (BACKEND, where.backend), *system.items()]
    return " ".join(f"{name}=={value}" for name, value in pairs)


def _narrowed(where: Coordinates, names: Iterable[str]) -> Coordinates:
    packages = dict(where.packages)
    if packages.get("jaxlib") == packages.get("jax"):
        packages.pop("jaxlib", None)
    named = {name: str(Version(packages[name])) for name in names if name in packages}
    return replace(where, packages=named, python=str(where.versions["python"]))


def _read_row(key: str, row: Fields, names: tuple[str, ...]) -> Observation:
    try:
        pins = dict(word.split("==") for word in key.split())
        backend = parse_backend(pins.pop("backend", "cpu"))
        usual = USUAL_SYSTEM._asdict().items()
        system = System(*(parse_word(name, pins.pop(name, word)) for name, word in usual))
        pins = {name: str(Version(text)) for name, text in pins.items()}
    except ValueError:
        row.fail(f"{key!r} is not a list of name==version; {_REMEDY}")
    statuses = [word.lower() for word in row.each(str)]
    if len(statuses) != len(names):
        row.fail(f"this row has {len(statuses)} statuses for {len(names)} scenarios; {_REMEDY}")
    for word in statuses:
        if word and word not in _STATUSES:
            row.fail(f"unknown status {word!r}; {suggest(word, _STATUSES)}")
    python = pins.pop("python", "")
    found = {name: Status(word) for name, word in zip(names, statuses, strict=True) if word}
    return Observation(Coordinates(pins, python, backend, system), found)


def _line_of(text: str, keys: Keys) -> int:
    last = [key for key in keys if isinstance(key, str)][-1:]
    return text.count("\n", 0, max(text.find(last[0]), 0)) + 1 if last else 1


MAX_SOURCE_CHARACTERS = 40_000


def case_info_with_evidence(case: Case, evidence: Evidence) -> CaseInfo:
    """A case and its evidence as results.json holds them, so that a report needs neither file."""
    info = replace(case_info(case), roles={each.name: each.role for each in case.scenarios})
    if case.plain:
        # A user's own script is not ours to publish.
        return info
    return replace(
        info,
        apis=list(case.apis),
        marks=[mark.text for mark in case.marks],
        rating=case.rating,
        source=scrub(case.source) if len(case.source) <= MAX_SOURCE_CHARACTERS else "",
        scenarios={
            each.name: ScenarioInfo(
                requires=each.requires.text,
                controls=list(each.controls),
                env={k: "<secret>" if is_secret(k, v) else scrub(v) for k, v in each.env.items()},
                marks=[mark.text for mark in each.marks],
            )
            for each in case.scenarios
        },
        evidence=[each.as_stored() for each in evidence.seen],
    )
