"""`when`: clauses on package versions, Python, the backend and the system, joined by `and`."""

import platform
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from packaging.specifiers import InvalidSpecifier, Specifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from harness.basics.errors import suggest
from harness.corpus.requirements import major_minor

BACKEND = "backend"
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
    """Where something ran: all that a `when` can be asked about."""

    packages: Mapping[str, str]
    python: str = ""
    backend: str = "cpu"
    system: System = THIS_SYSTEM

    @cached_property
    def versions(self) -> dict[str, Version]:
        """Each package's release, and Python's minor one, as a `when` reads them."""
        texts = {**self.packages, "python": major_minor(self.python)}
        return {name: found for name, text in texts.items() if (found := release_in(text))}

    def at(self, axis: str) -> Version | str | None:
        """Its place along one axis: a package, `python` or `backend`."""
        return self.backend if axis == BACKEND else self.versions.get(axis)

    def includes(self, other: "Coordinates") -> bool:
        """Whether it is the other one, but for further packages."""
        is_alike = (self.backend, self.system) == (other.backend, other.system)
        return is_alike and other.versions.items() <= self.versions.items()

    def resembles(self, other: "Coordinates") -> bool:
        """Whether no `when` tells the two apart. None can say that a package is absent."""
        return self.includes(other) or other.includes(self)

    def __hash__(self) -> int:
        return hash((frozenset(self.packages.items()), self.python, self.backend))


@cache
def release_in(text: str) -> Version | None:
    """A version as a `when` reads it: 0.7.0rc1 and 0.7.0+cuda are 0.7.0."""
    try:
        return Version(".".join(map(str, Version(text).release)))
    except InvalidVersion:
        return None


@dataclass(frozen=True)
class WordClause:
    name: str
    word: str
    equal: bool

    def holds(self, where: Coordinates) -> bool:
        found: str = {"backend": where.backend, **where.system._asdict()}[self.name]
        return (found == self.word) == self.equal

    def __str__(self) -> str:
        return f"{self.name}{'==' if self.equal else '!='}{self.word}"


@dataclass(frozen=True)
class VersionClause:
    name: str
    specifier: SpecifierSet
    # Its parts in the order of the text, like (">=0.5", "<0.6").
    comparisons: tuple[str, ...]

    def holds(self, where: Coordinates) -> bool:
        return self.name in where.versions and self.specifier.contains(where.versions[self.name])


@dataclass(frozen=True)
class When:
    text: str = ""
    clauses: tuple[WordClause | VersionClause, ...] = ()

    def holds(self, where: Coordinates) -> bool:
        return all(clause.holds(where) for clause in self.clauses)

    def decided_by(self, releases: Mapping[str, Version], backend: str) -> bool | None:
        """Whether it holds; None where that depends on a version, or a backend, not given."""
        answer: bool | None = True
        for clause in self.clauses:
            if isinstance(clause, WordClause) and (backend or clause.name != BACKEND):
                if not clause.holds(Coordinates({}, backend=backend)):
                    return False
            elif isinstance(clause, VersionClause) and clause.name in releases:
                if not clause.specifier.contains(releases[clause.name]):
                    return False
            else:
                answer = None
        return answer

    def specifiers(self, name: str) -> list[Specifier]:
        clauses = (each for each in self.clauses if isinstance(each, VersionClause))
        return [one for clause in clauses if clause.name == name for one in clause.specifier]

    @property
    def needs_a_gpu(self) -> bool:
        return any(
            clause.name == BACKEND and not clause.holds(Coordinates({}, backend="cpu"))
            for clause in self.clauses
        )

    @property
    def names(self) -> set[str]:
        return {clause.name for clause in self.clauses}

    @property
    def packages(self) -> set[str]:
        return self.names - {"python", *WORDS}


ALWAYS = When()


@cache
def parse_when(text: str) -> When:
    """Reads a condition like `jax<0.5 and backend==gpu`. Raises ValueError with the remedy."""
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


def _parse_clause(text: str) -> WordClause | VersionClause:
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
    return VersionClause(name, specifier, tuple(map(str.strip, comparison.split(","))))
