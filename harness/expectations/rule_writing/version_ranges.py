"""A region: a `when` as a range of versions for each package, which can be narrowed and joined."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import permutations

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from harness.corpus.conditions import (
    ALWAYS,
    BACKEND,
    Coordinates,
    VersionClause,
    When,
    WordClause,
    parse_when,
)


@dataclass(frozen=True)
class Bound:
    version: Version
    inclusive: bool = True


@dataclass(frozen=True)
class Range:
    low: Bound | None = None
    high: Bound | None = None
    # Specifiers that are not bounds, like `!=0.5.1` and `==0.4.*`.
    others: tuple[str, ...] = ()

    @classmethod
    def of(cls, specifiers: SpecifierSet) -> "Range":
        whole = cls()
        for specifier in sorted(specifiers, key=str):
            operator = specifier.operator
            if "*" in specifier.version or operator not in ("<", "<=", "==", ">=", ">"):
                whole &= cls(others=(str(specifier),))
                continue
            bound = Bound(Version(specifier.version), "=" in operator)
            whole &= cls(None if "<" in operator else bound, None if ">" in operator else bound)
        return whole

    @classmethod
    def exactly(cls, version: Version) -> "Range":
        return cls(Bound(version), Bound(version))

    def __and__(self, other: "Range") -> "Range":
        lows, highs = filter(None, (self.low, other.low)), filter(None, (self.high, other.high))
        return Range(
            max(lows, key=lambda bound: (bound.version, not bound.inclusive), default=None),
            min(highs, key=lambda bound: (bound.version, bound.inclusive), default=None),
            tuple(dict.fromkeys(self.others + other.others)),
        )

    @property
    def is_empty(self) -> bool:
        if not (self.low and self.high):
            return self.high == Bound(Version("0"), False)
        if self.low.version == self.high.version:
            is_excluded = f"!={self.low.version}" in self.others
            return is_excluded or not (self.low.inclusive and self.high.inclusive)
        return self.low.version > self.high.version

    def joined(self, other: "Range") -> "Range | None":
        """One range for both, where they overlap or meet."""
        if self.others or other.others:
            return None
        both = self & other
        end, start = both.high, both.low
        meet = end and start and end.version == start.version and (end.inclusive or start.inclusive)
        if both.is_empty and not meet:
            return None
        return Range(
            other.low if self.low == start else self.low,
            other.high if self.high == end else self.high,
        )

    def __str__(self) -> str:
        if self.low and self.low == self.high:
            return ",".join((f"=={self.low.version}", *self.others))
        bounds = []
        if self.low:
            bounds.append(f"{'>=' if self.low.inclusive else '>'}{self.low.version}")
        if self.high:
            bounds.append(f"{'<=' if self.high.inclusive else '<'}{self.high.version}")
        return ",".join((*bounds, *self.others))


@dataclass(frozen=True)
class Region:
    ranges: Mapping[str, Range] = field(default_factory=dict)
    backends: frozenset[str] = frozenset(("cpu", "gpu"))
    # Clauses on the platform and the machine.
    systems: tuple[WordClause, ...] = ()

    @classmethod
    def of(cls, when: When) -> "Region":
        region = cls()
        for clause in when.clauses:
            if isinstance(clause, VersionClause):
                region &= cls({clause.name: Range.of(clause.specifier)})
            elif clause.name == BACKEND:
                named = frozenset([clause.word])
                region &= cls(backends=named if clause.equal else cls.backends - named)
            else:
                region &= cls(systems=(clause,))
        return region

    def __and__(self, other: "Region") -> "Region":
        ranges = {
            name: self.ranges.get(name, Range()) & other.ranges.get(name, Range())
            for name in {**self.ranges, **other.ranges}
        }
        systems = tuple(dict.fromkeys(self.systems + other.systems))
        return Region(ranges, self.backends & other.backends, systems)

    @property
    def is_empty(self) -> bool:
        for one, other in permutations(self.systems, 2):
            if one.equal and one.name == other.name and other.equal != (one.word == other.word):
                return True
        return not self.backends or any(each.is_empty for each in self.ranges.values())

    def holds(self, where: Coordinates) -> bool:
        return not self.is_empty and self.when.holds(where)

    def outside(self) -> list["Region"]:
        """All that a region of exact versions leaves out, wherever its packages are installed."""
        others = [
            Region({name: Range(others=(f"!={each.low.version}",))})
            for name, each in self.ranges.items()
            if each.low
        ]
        others += [Region(systems=(replace(c, equal=not c.equal),)) for c in self.systems]
        rest = Region.backends - self.backends
        return [*others, Region(backends=rest)] if rest else others

    def joined(self, other: "Region") -> "Region | None":
        """One region for both, where they differ in one range and meet there."""
        is_alike = (self.backends, self.systems) == (other.backends, other.systems)
        if self.ranges.keys() != other.ranges.keys() or not is_alike:
            return None
        differing = [name for name in self.ranges if self.ranges[name] != other.ranges[name]]
        if len(differing) != 1:
            return None
        mine, theirs = self.ranges[differing[0]], other.ranges[differing[0]]
        whole = mine.joined(theirs)
        return replace(self, ranges={**self.ranges, differing[0]: whole}) if whole else None

    @property
    def when(self) -> When:
        clauses = [f"{name}{each}" for name, each in self.ranges.items() if str(each)]
        if len(self.backends) == 1:
            clauses.append(f"{BACKEND}=={min(self.backends)}")
        clauses += map(str, self.systems)
        return parse_when(" and ".join(clauses)) if clauses else ALWAYS
