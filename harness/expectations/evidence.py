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
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.version import Version

from harness.basics.errors import InputError, suggest
from harness.basics.files import digest, read_input, refuse_long_keys
from harness.basics.scrubbing import is_secret, scrub
from harness.corpus.case import Case, Scenario
from harness.corpus.conditions import THIS_SYSTEM, Coordinates, System, parse_backend, parse_word
from harness.corpus.editing.toml_text import value_text
from harness.corpus.fields import Fields, Keys
from harness.corpus.metadata import find_block
from harness.corpus.script import parse_source
from harness.expectations.admissible_results import Sighting, axes_of, facts_of, signature_in
from harness.results.from_findings import case_info
from harness.results.model import CaseInfo, KeptRun, Result, ScenarioInfo
from harness.verdict.judging import expected_failure
from harness.verdict.status import Status

FORMAT = 1
# Of a row that names no platform and no machine.
USUAL_SYSTEM = System("linux", "x86_64")
_REMEDY = "restore the file, or delete it."
_STATUSES = [status.value for status in Status if status.ran]


@dataclass(frozen=True)
class Place:
    """An environment, by the packages that a case names and its Python."""

    versions: tuple[tuple[str, Version], ...]
    backend: str
    system: System = USUAL_SYSTEM

    @property
    def facts(self) -> Coordinates:
        packages = {name: str(version) for name, version in self.versions}
        return Coordinates(packages, packages.pop("python", ""), self.backend, self.system)

    def is_covered_by(self, other: "Place") -> bool:
        is_alike = (self.backend, self.system) == (other.backend, other.system)
        return is_alike and set(self.versions) <= set(other.versions)

    def __str__(self) -> str:
        pins = (f"{name}=={version}" for name, version in self.versions)
        system = {} if self.system == USUAL_SYSTEM else self.system._asdict()
        words = (f"{name}=={word}" for name, word in {"backend": self.backend, **system}.items())
        return " ".join([*pins, *words])


@dataclass(frozen=True)
class Evidence:
    # Each scenario's status, wherever it ran.
    seen: Mapping[Place, Mapping[str, Status]] = field(default_factory=dict)

    def with_results(self, case: Case, results: Iterable[Result], anchor: str) -> "Evidence":
        """A new result takes the place of what was seen in the same environment."""
        seen = {place: dict(statuses) for place, statuses in self.seen.items()}
        names = list(dict.fromkeys([*axes_of(case), anchor, case.project]))
        for result in results:
            place = _place_of(result, names)
            for old in seen:
                if old.is_covered_by(place):
                    seen[old].pop(result.scenario, None)
            seen.setdefault(place, {})[result.scenario] = result.status
        return Evidence({place: statuses for place, statuses in seen.items() if statuses})

    def sightings(self, scenario: Scenario, anchor: str) -> Iterator[Sighting]:
        """Only a status is kept, so a failure counts where a rule still gives its signature."""
        needed = {name for rule in scenario.known_failures for name in rule.when.packages}
        for place, statuses in self.seen.items():
            facts, status = place.facts, statuses.get(scenario.name)
            signature = signature_in(expected_failure(scenario, facts))
            agrees = status is (Status.REPRODUCED if signature else Status.PASSED)
            if agrees and needed | {anchor} <= set(facts.packages):
                yield Sighting(facts, signature)


def evidence_path(case: Case) -> Path | None:
    """Beside the cases/ folder that holds the case. A file elsewhere keeps no evidence."""
    folder = case.path.parent
    if folder.absolute().name != "cases":
        return None
    return (folder if folder.name else folder.absolute()).parent / "evidence" / f"{case.id}.toml"


def code_digest(case: Case) -> str:
    """Changes with the code and its variables, but not with the rules or the docstring."""
    tree, block = parse_source(case.path, case.source), find_block(case.path, case.source)
    left_out = set(range(block.start, block.end + 1)) if block else set()
    if ast.get_docstring(tree) is not None:
        left_out |= set(range(tree.body[0].lineno - 1, tree.body[0].end_lineno or 0))
    lines = [line.rstrip() for n, line in enumerate(case.source.split("\n")) if n not in left_out]
    variables = {each.name: each.env for each in case.scenarios if each.env}
    return digest([line for line in lines if line], variables, [c.env for c in case.columns])[:12]


def read_evidence(case: Case) -> Evidence:
    """Empty where there is no record, or where it is of other code and so set aside."""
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
    return Evidence(dict(_read_row(*row, names) for row in top["seen"].entries().items()))


def evidence_or_empty(case: Case) -> Evidence:
    """For a run, which needs none. `lint` says what is wrong with a file that cannot be read."""
    try:
        return read_evidence(case)
    except InputError:
        return Evidence()


def is_first_observation(case: Case, evidence: Evidence, backend: str) -> bool:
    """Whether the case's rules rest on no run with this backend on this kind of computer."""
    if evidence.seen:
        return all((p.backend, p.system) != (backend, THIS_SYSTEM) for p in evidence.seen)
    # Without evidence, rules are taken to come from this computer's CPU, unless they say otherwise.
    whens = (rule.when for each in case.scenarios for rule in each.known_failures)
    return backend != "cpu" and not any(f"=={backend}" in when.text for when in whens)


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
    for place in sorted(
        evidence.seen, key=lambda place: (place.system, place.backend, place.versions)
    ):
        statuses = [evidence.seen[place].get(name, "") for name in names]
        lines.append(f"{value_text(str(place))} = {value_text(statuses)}")
    return "\n".join([*lines, ""])


def _place_of(result: Result, names: Iterable[str]) -> Place:
    packages = dict(result.packages)
    if packages.get("jaxlib") == packages.get("jax"):
        packages.pop("jaxlib", None)
    versions = [(name, Version(packages[name])) for name in names if name in packages]
    python = Version(".".join(result.python.split(".")[:2]))
    return Place((*versions, ("python", python)), result.backend, facts_of(result).system)


def _read_row(key: str, row: Fields, names: tuple[str, ...]) -> tuple[Place, dict[str, Status]]:
    try:
        pins = dict(word.split("==") for word in key.split())
        backend = parse_backend(pins.pop("backend", "cpu"))
        usual = USUAL_SYSTEM._asdict().items()
        system = System(*(parse_word(name, pins.pop(name, word)) for name, word in usual))
        place = Place(tuple((name, Version(text)) for name, text in pins.items()), backend, system)
    except ValueError:
        row.fail(f"{key!r} is not a list of name==version; {_REMEDY}")
    statuses = [word.lower() for word in row.each(str)]
    if len(statuses) != len(names):
        row.fail(f"this row has {len(statuses)} statuses for {len(names)} scenarios; {_REMEDY}")
    for word in statuses:
        if word and word not in _STATUSES:
            row.fail(f"unknown status {word!r}; {suggest(word, _STATUSES)}")
    return place, {name: Status(word) for name, word in zip(names, statuses, strict=True) if word}


def _line_of(text: str, keys: Keys) -> int:
    last = [key for key in keys if isinstance(key, str)][-1:]
    return text.count("\n", 0, max(text.find(last[0]), 0)) + 1 if last else 1


MAX_SOURCE_CHARACTERS = 40_000


def case_info_with_evidence(case: Case, evidence: Evidence) -> CaseInfo:
    info = replace(case_info(case), roles={each.name: each.role for each in case.scenarios})
    if case.plain:
        # A user's own script is not ours to publish.
        return info
    return replace(
        info,
        apis=list(case.apis),
        source=scrub(case.source) if len(case.source) <= MAX_SOURCE_CHARACTERS else "",
        scenarios={
            each.name: ScenarioInfo(
                requires=each.requires.text,
                controls=list(each.controls),
                env={k: "<secret>" if is_secret(k, v) else scrub(v) for k, v in each.env.items()},
            )
            for each in case.scenarios
        },
        evidence=[
            KeptRun(
                dict(place.facts.packages),
                place.facts.python,
                place.backend,
                dict(statuses),
                *place.system,
            )
            for place, statuses in evidence.seen.items()
        ],
    )
