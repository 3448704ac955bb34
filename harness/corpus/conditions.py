"""`when`: clauses on package versions, Python, the backend and the system, joined by `and`."""

import platform
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from packaging.specifiers import InvalidSpecifier, Specifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from harness.basics.errors import suggest

BACKENDS = ("cpu", "gpu")
_CLAUSE = re.compile(r"([A-Za-z0-9][\w.-]*)\s*([<>=!~].*)", re.ASCII)


# The words that each name may equal. macOS calls aarch64 arm64.
WORDS = {
    "backend": BACKENDS,
    "platform": ("linux", "darwin"),
    "machine": ("x86_64", "aarch64", "ppc64le", "riscv64", "s390x"),
}
_SYNONYMS = {"arm64": "aarch64", "amd64": "x86_64", "x86-64": "x86_64", "macos": "darwin"}


class System(NamedTuple):
    """A kind of computer."""

    platform: str
    machine: str


THIS_SYSTEM = System(sys.platform, _SYNONYMS.get(platform.machine(), platform.machine()))


@dataclass(frozen=True)
class Coordinates:
    """What a `when` is asked about."""

    packages: Mapping[str, str]
    python: str = ""
    backend: str = "cpu"
    system: System = THIS_SYSTEM


@dataclass(frozen=True)
class WordClause:
    name: str
    word: str
    equal: bool

    def holds(self, facts: Coordinates) -> bool:
        found: str = {"backend": facts.backend, **facts.system._asdict()}[self.name]
        return (found == self.word) == self.equal

    def __str__(self) -> str:
        return f"{self.name}{'==' if self.equal else '!='}{self.word}"


@dataclass(frozen=True)
class _VersionClause:
    name: str
    specifier: SpecifierSet

    def holds(self, facts: Coordinates) -> bool:
        is_python = self.name == "python"
        try:
            version = Version(facts.python if is_python else facts.packages[self.name])
        except (KeyError, InvalidVersion):
            return False
        release = version.release[:2] if is_python else version.release
        return self.specifier.contains(".".join(map(str, release)), prereleases=True)


@dataclass(frozen=True)
class When:
    text: str = ""
    clauses: tuple[WordClause | _VersionClause, ...] = ()

    def holds(self, facts: Coordinates) -> bool:
        return all(clause.holds(facts) for clause in self.clauses)

    def decided_by(self, releases: Mapping[str, Version], backend: str) -> bool | None:
        """None where it depends on a version, or a backend, that is not given."""
        answers: set[bool | None] = set()
        for clause in self.clauses:
            if isinstance(clause, WordClause):
                is_known = backend or clause.name != "backend"
                answers.add(clause.holds(Coordinates({}, backend=backend)) if is_known else None)
            elif clause.name in releases:
                answers.add(clause.specifier.contains(releases[clause.name]))
            else:
                answers.add(None)
        return False if False in answers else None if None in answers else True

    def specifiers(self, name: str) -> list[Specifier]:
        clauses = (each for each in self.clauses if isinstance(each, _VersionClause))
        return [one for clause in clauses if clause.name == name for one in clause.specifier]

    @property
    def names(self) -> set[str]:
        return {clause.name for clause in self.clauses}

    @property
    def packages(self) -> set[str]:
        return self.names - {"python", *WORDS}


ALWAYS = When()


@cache
def parse_when(text: str) -> When:
    """Raises ValueError with the remedy."""
    if re.search(r"\sor\s", text):
        raise ValueError("`or` is not supported; write one rule for each alternative.")
    parts = re.split(r"\s+and\s+", text.strip())
    return When(" and ".join(parts), tuple(map(_parse_clause, parts)))


def parse_backend(text: str) -> str:
    return parse_word("backend", text)


def parse_word(name: str, text: str) -> str:
    word = _SYNONYMS.get(text.strip().lower(), text.strip().lower())
    if word not in WORDS[name]:
        raise ValueError(f"unknown {name} {text!r}; {suggest(word, WORDS[name])}")
    return word


def _parse_clause(text: str) -> WordClause | _VersionClause:
    malformed = ValueError(
        f"{text!r} is not a clause; write one like 'jax<0.5', 'python>=3.12' or 'backend==gpu'."
    )
    found = _CLAUSE.fullmatch(text)
    if not found:
        raise malformed
    name, comparison = canonicalize_name(found[1]), found[2]
    if name in WORDS:
        if not comparison.startswith(("==", "!=")):
            raise malformed
        return WordClause(name, parse_word(name, comparison[2:]), comparison.startswith("=="))
    try:
        specifier = SpecifierSet(comparison)
    except InvalidSpecifier:
        raise malformed from None
    if name == "python" and re.search(r"\d\.\d+\.\d", comparison):
        raise ValueError(f"{text!r} names a patch release; give Python as major.minor.")
    return _VersionClause(name, specifier)
