"""A case and its parts."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from harness.corpus.conditions import ALWAYS, When
from harness.corpus.marks import Mark
from harness.corpus.rating import Rating
from harness.corpus.toml_text import value_text

DEFAULT_TIMEOUT = 300.0
# The scenario that is the whole file, run as `__main__`.
WHOLE_FILE = "main"


class Role(StrEnum):
    """What a scenario is for. Reports list them in this order."""

    BUG = "bug"
    CONTROL = "control"
    WORKAROUND = "workaround"


@dataclass(frozen=True, kw_only=True)
class Signature:
    """What a failure looks like: how the process ended, words of its message, and a frame."""

    raises: tuple[str, ...] = ()
    signal: tuple[str, ...] = ()
    exit: int | None = None
    hangs: bool = False
    match: str = ""
    via: str = ""

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> "Signature":
        """Reads one from results.json, where a single name may stand without its list."""

        def names(key: str) -> tuple[str, ...]:
            found = table.get(key) or []
            return tuple(map(str, found if isinstance(found, list) else [found]))

        return Signature(
            raises=names("raises"),
            signal=names("signal"),
            exit=table.get("exit"),
            hangs="hangs" in table,
            match=str(table.get("match", "")),
            via=str(table.get("via", "")),
        )

    @property
    def names(self) -> list[str]:
        """The exceptions' classes, without their modules, or the signals."""
        return [name.rpartition(".")[2] for name in self.raises or self.signal]

    def expected(self, when: When) -> "Rule":
        """The rule that expects this failure there."""
        return Rule(when, **{each.name: getattr(self, each.name) for each in fields(Signature)})

    def as_table(self) -> dict[str, object]:
        table: dict[str, object] = {
            "raises": list(self.raises),
            "signal": list(self.signal),
            "exit": self.exit,
            "hangs": self.hangs,
            "match": self.match,
            "via": self.via,
        }
        return {k: v for k, v in table.items() if v or (k == "exit" and v is not None)}


@dataclass(frozen=True)
class Rule(Signature):
    """A known failure: a signature, and where it is expected."""

    when: When = ALWAYS

    @property
    def signature(self) -> Signature:
        return Signature(**{each.name: getattr(self, each.name) for each in fields(Signature)})

    def as_table(self) -> dict[str, object]:
        when: dict[str, object] = {"when": self.when.text} if self.when.text else {}
        return when | super().as_table()

    def as_written(self) -> dict[str, object]:
        """As `as_table`, but a list of one is that one."""
        table = self.as_table()
        return {k: v[0] if isinstance(v, list) and len(v) == 1 else v for k, v in table.items()}

    def __str__(self) -> str:
        """The rule as it is written in a header."""
        return value_text(self.as_written())


@dataclass(frozen=True)
class Scenario:
    name: str
    role: Role = Role.BUG
    controls: tuple[str, ...] = ()
    requires: When = ALWAYS
    known_failures: tuple[Rule, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    timeout: float = DEFAULT_TIMEOUT
    repeat: int = 1
    # Those that its trigger has beyond the case's.
    marks: tuple[Mark, ...] = ()
    # From --expect: it fails unless it prints each of these.
    must_print: tuple[str, ...] = ()
    # Why it cannot be run at all, like a test that a later one of its name replaces.
    unreachable: str = ""
    # Why a pass would show nothing, like a script that never calls its one function.
    hollow: str = ""

    @property
    def selects_the_cpu(self) -> bool:
        """As one does that splits the CPU into several devices. JAX takes the first named."""
        chosen = self.env.get("JAX_PLATFORMS") or self.env.get("JAX_PLATFORM_NAME", "")
        return chosen.partition(",")[0].strip().lower() == "cpu"


@dataclass(frozen=True)
class Pin:
    when: When = ALWAYS
    require: tuple[str, ...] = ()
    python: str = ""


@dataclass(frozen=True)
class OwnColumn:
    """A column of a case that is not about JAX."""

    name: str
    requirements: tuple[str, ...] = ()
    python: str = ""
    era: str = ""
    env: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class PytestFile:
    """How pytest runs a user's test file. Until it has collected, the scenarios are a guess."""

    # Functions named like tests that the file itself uses.
    helpers: tuple[str, ...] = ()
    # What the `__main__` block does before it starts the tests.
    setup: str = ""
    # The tests, classes or unparametrised names that were asked for; empty for all.
    selection: tuple[str, ...] = ()
    is_collected: bool = False


@dataclass(frozen=True)
class Program:
    """How a user's whole program runs: in a copy of its folder."""

    folder: Path
    # The files and folders in it, each by its path from there.
    entries: tuple[str, ...]
    # The folder in it where the program starts.
    start: Path
    module: str = ""
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Case:
    path: Path
    source: str
    title: str
    description: str
    scenarios: tuple[Scenario, ...]
    dependencies: tuple[str, ...] = ()
    # False where the dependencies were inferred from the imports.
    declares_dependencies: bool = False
    requires_python: str = ""
    # A script with no [tool.jaxbugs] table has no expectations, so it carries no news.
    plain: bool = False
    # It imports a file beside it.
    imports_neighbours: bool = False
    # How a user's own file was read, in sentences.
    reading: tuple[str, ...] = ()
    # A notebook's code cells. `source` has them all in one text.
    cells: tuple[str, ...] = ()
    pytest: PytestFile | None = None
    program: Program | None = None
    # What to install where the dependencies do not fit a column, the best first.
    other_dependencies: tuple[tuple[str, ...], ...] = ()
    # Of a project's test: the folders that it imports from, and the files there that it needs.
    search_path: tuple[Path, ...] = ()
    project_files: tuple[Path, ...] = ()
    # From [tool.uv.sources]: by package, a path or URL that takes its place.
    sources: Mapping[str, str] = field(default_factory=dict)
    issue: str = ""
    tags: tuple[str, ...] = ()
    # The public names through which a user meets the bug.
    apis: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    rating: Rating = field(default_factory=Rating)
    reported: tuple[str, ...] = ()
    pins: tuple[Pin, ...] = ()
    columns: tuple[OwnColumn, ...] = ()
    programs: tuple[str, ...] = ()
    build: str = ""

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def project(self) -> str:
        found = re.match(r"(.+?)_\d+(_|$)", self.id)
        return found[1] if found else ""

    @property
    def packages_in_conditions(self) -> set[str]:
        """The packages that any `when` or `requires` of its scenarios names."""
        whens = [
            w for s in self.scenarios for w in (s.requires, *(r.when for r in s.known_failures))
        ]
        return {name for when in whens for name in when.packages}

    def selecting(self, names: Sequence[str]) -> "Case":
        """The case with only these scenarios. Of a pytest file, collecting will tell which."""
        if self.pytest and not self.pytest.is_collected:
            return replace(self, pytest=replace(self.pytest, selection=tuple(names)))
        return replace(self, scenarios=self.with_controls(names))

    def with_controls(self, names: Iterable[str]) -> tuple[Scenario, ...]:
        """The named scenarios, and the controls that vouch for them."""
        wanted = set(names)
        wanted |= {c for s in self.scenarios if s.name in wanted for c in s.controls}
        return tuple(scenario for scenario in self.scenarios if scenario.name in wanted)
