"""JAX's public names, its settings' defaults and its draws, each as it changed between releases."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, cached_property
from itertools import pairwise
from typing import TypeVar

from packaging.version import Version

T = TypeVar("T")
_TO_USE = re.compile(r"\b(?:[Uu]sed?|import|favor of|moved to|renamed to) `*(\w+(?:\.\w+)+)")
# Thousands of histories name the same few releases.
_number = cache(Version)


class Presence(StrEnum):
    PRESENT = "present"
    DEPRECATED = "deprecated"
    ABSENT = "absent"
    # Its module needs a package that was not installed.
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class NameGroup:
    """The names of one module that share a history."""

    module: str
    # The state from each of these releases on. Before the first, the names are absent.
    since: dict[str, Presence]
    names: tuple[str, ...]


@dataclass
class StoredNames:
    """libraries/measured/jax-names.json. Each history has only the releases where it changes."""

    releases: list[str] = field(default_factory=list)
    groups: list[NameGroup] = field(default_factory=list)
    # By name, the words of its last warning, or else of the error that took its place.
    advice: dict[str, str] = field(default_factory=dict)
    # By setting, the repr of its default; empty where the release lacks it.
    settings: dict[str, dict[str, str]] = field(default_factory=dict)
    # JAX's help for each setting whose default has changed.
    helps: dict[str, str] = field(default_factory=dict)
    # By function of jax.random, what it draws from PRNGKey(0).
    draws: dict[str, dict[str, list[float]]] = field(default_factory=dict)
    # By release, the setting that brought back the draws of the release before.
    draws_restored_by: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class NameFate:
    """What became of a name, as seen from one release."""

    name: str
    presence: Presence
    # The first release that has it, if that is a later one.
    added_in: str = ""
    deprecated_in: str = ""
    # It may be a later release too.
    removed_in: str = ""
    # JAX's own words.
    advice: str = ""

    @property
    def replacement(self) -> str:
        """The name that JAX's words say to use; all of those words where they name none."""
        found = _TO_USE.search(self.advice)
        return found[1] if found and found[1] != self.name else self.advice


@dataclass(frozen=True)
class DefaultChange:
    setting: str
    release: str
    before: str
    after: str
    help: str
    # The last release that has the setting; empty while the newest has it.
    last_release: str = ""


@dataclass(frozen=True)
class DrawsChange:
    """A release in which the same key gives other numbers."""

    release: str
    functions: tuple[str, ...]
    restored_by: DefaultChange | None


def value_at(history: Mapping[str, T], release: str) -> T | None:
    """What a history says of a release; None before its first entry."""
    number = _number(release)
    earlier = [value for since, value in history.items() if _number(since) <= number]
    return earlier[-1] if earlier else None


@dataclass(frozen=True)
class JaxNames:
    stored: StoredNames

    @cached_property
    def histories(self) -> dict[str, dict[str, Presence]]:
        groups = self.stored.groups
        return {f"{group.module}.{name}": group.since for group in groups for name in group.names}

    @cached_property
    def changing(self) -> set[str]:
        """The names that some release lacks or warns of."""
        always = dict.fromkeys(self.stored.releases[:1], Presence.PRESENT)
        return {name for name, history in self.histories.items() if history != always}

    def covers(self, release: str) -> bool:
        return Version(release) in map(Version, self.stored.releases)

    def known_part(self, dotted: str) -> str:
        """The longest start of a dotted name that some release has; empty if none."""
        while dotted and dotted not in self.histories:
            dotted = dotted.rpartition(".")[0]
        return dotted

    def fate(self, name: str, release: str) -> NameFate:
        """The fate of a name of `histories`, as seen from a release that was measured."""
        history = self.histories[name]
        presence = value_at(history, release) or Presence.ABSENT
        if Version(release) < Version(first := next(iter(history))):
            return NameFate(name, presence, added_in=first)
        # A name may go and come back, so take the life that this release is in, or follows.
        deprecated_in = removed_in = ""
        for since, state in history.items():
            is_later = Version(since) > Version(release)
            if is_later and removed_in:
                break
            if state is Presence.ABSENT:
                removed_in = since
            elif state is Presence.DEPRECATED:
                deprecated_in, removed_in = since, ""
            else:
                deprecated_in = removed_in = ""
        advice = self.stored.advice.get(name, "")
        return NameFate(name, presence, "", deprecated_in, removed_in, advice)

    @cached_property
    def default_changes(self) -> list[DefaultChange]:
        changes = []
        for setting, history in self.stored.settings.items():
            dropped_in, last_value = list(history.items())[-1]
            releases = self.stored.releases
            last = "" if last_value else releases[releases.index(dropped_in) - 1]
            for (_, before), (release, after) in pairwise(history.items()):
                # A default that only went from a string to what it spells is the same.
                if before and after and before.strip("'") != after.strip("'"):
                    help = self.stored.helps.get(setting, "")
                    changes.append(DefaultChange(setting, release, before, after, help, last))
        return sorted(changes, key=lambda change: Version(change.release))

    @cached_property
    def draws_changes(self) -> list[DrawsChange]:
        changes = []
        for release in self.stored.releases[1:]:
            functions = [name for name, history in self.stored.draws.items() if release in history]
            setting = self.stored.draws_restored_by.get(release)
            restoring = [
                change
                for change in self.default_changes
                if (change.setting, change.release) == (setting, release)
            ]
            if functions:
                changes.append(DrawsChange(release, tuple(functions), next(iter(restoring), None)))
        return changes
