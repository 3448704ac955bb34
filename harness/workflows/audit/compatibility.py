"""What an audit says before any bug: pairs that cannot work, and names that this JAX lacks."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from packaging.version import Version

from harness.environments.eras import allows
from harness.expectations.libraries.jax_names import NameFate, Presence
from harness.expectations.libraries.measured import JaxRelease
from harness.expectations.libraries.pairs import (
    JAX,
    BrokenPair,
    Installed,
    broken_pairs,
    unmeasured,
)
from harness.expectations.libraries.table import LibraryTable
from harness.expectations.libraries.working_sets import nearest_set
from harness.workflows.audit.targets import Target
from harness.workflows.audit.usage import Usage, Use


@dataclass(frozen=True)
class UsedName:
    fate: NameFate
    uses: list[Use]


@dataclass(frozen=True)
class UsedNames:
    """The names in some code that one JAX release lacks or warns of."""

    removed: list[UsedName] = field(default_factory=list)
    added_later: list[UsedName] = field(default_factory=list)
    deprecated: list[UsedName] = field(default_factory=list)
    # It lacks these too, but the code may be ready for that.
    guarded: list[UsedName] = field(default_factory=list)


@dataclass(frozen=True)
class Compatibility:
    """A project, held against the table of libraries and against JAX's names."""

    table: LibraryTable
    installed: Installed
    # Each use of a name of JAX's whose history has a change.
    uses: list[Use] = field(default_factory=list)
    incompatible: list[BrokenPair] = field(default_factory=list)
    # They failed for the table by something that the project may have otherwise.
    uncertain: list[BrokenPair] = field(default_factory=list)
    # They fail only in a part that the code does not import.
    unused: list[BrokenPair] = field(default_factory=list)
    unmeasured: list[str] = field(default_factory=list)
    # None where there is code to check, and the names of its JAX were not measured.
    names: UsedNames | None = field(default_factory=UsedNames)
    # The project's JAX, if it needs caps that the project does not keep.
    uncapped: JaxRelease | None = None

    @property
    def is_broken(self) -> bool:
        lacks_names = self.names and (self.names.removed or self.names.added_later)
        return bool(self.incompatible or lacks_names)

    def names_lost_in(self, jax: Version) -> list[UsedName]:
        """The names that the code uses, which its JAX has and that one has not."""
        then = _names_in(self.table, self.uses, jax) or UsedNames()
        already = {each.fate.name for each in (self.names or UsedNames()).removed}
        return [each for each in then.removed if each.fate.name not in already]

    def checkable(self, versions: Mapping[str, Version]) -> list[str]:
        """The libraries that have a release, from this one on, which works with some JAX."""
        return [
            name
            for name in self.table.libraries
            if name in versions
            and any(
                row.works_with(jax, self.installed.unused_parts)
                for row in self.table.rows(name)
                if Version(row.release.version) >= versions[name]
                for jax in row.release.runs
            )
        ]

    def made_to_work(self, versions: Mapping[str, Version]) -> dict[str, Version] | None:
        """The versions, with each library moved up as far as their JAX needs. None if no set works.

        Beside a JAX that the table lacks, they stay as they are.
        """
        python, unused = self.installed.python, self.installed.unused_parts
        column = self.table.column(versions[JAX]) if JAX in versions else None
        if column is None:
            return dict(versions)
        if column.yanked or (python and not allows(column.requires_python, python)):
            return None
        least = {name: versions[name] for name in self.checkable(self.installed.versions)}
        chosen = nearest_set(self.table, column.version, least, python, unused)
        moved = {name: Version(row.release.version) for name, row in chosen.items() if row}
        return {**versions, **moved} if len(moved) == len(least) else None


def names_to_find(table: LibraryTable, target: Target) -> set[str]:
    """What to look for in the project's code: JAX's names that changed, and libraries' parts."""
    rows = (row for name in target.versions for row in table.rows(name))
    return table.jax_names.changing | {part for row in rows for part in row.release.parts}


def compatibility(table: LibraryTable, target: Target, usage: Usage) -> Compatibility:
    """Holds the target's versions, and the code if any was read, against the table."""
    versions = target.setup.versions
    whole = Installed(versions, not _is_whole(target), str(versions.get("python", "")))
    installed = replace(whole, unused_parts=_unused_parts(table, versions, usage))
    pairs = broken_pairs(table, installed)
    failing = {pair.row.library.name for pair in pairs}
    uses = [use for use in usage.uses if use.api.startswith("jax.")]
    uses = [use for use in uses if use.api in table.jax_names.changing]
    column = table.column(versions[JAX]) if JAX in versions else None
    return Compatibility(
        table,
        installed,
        uses,
        incompatible=[pair for pair in pairs if pair.is_certain],
        uncertain=[pair for pair in pairs if not pair.is_certain],
        unused=[p for p in broken_pairs(table, whole) if p.row.library.name not in failing],
        unmeasured=unmeasured(table, installed) if JAX in versions else [],
        names=_names_in(table, uses, versions.get(JAX)) if uses else UsedNames(),
        uncapped=column if column and not _keeps(column.needs, versions) else None,
    )


def _is_whole(target: Target) -> bool:
    """A lock or an environment has what JAX itself brings along; a list of wishes has not."""
    return {"ml-dtypes", "opt-einsum"} <= target.versions.keys()


def _keeps(caps: Collection[str], versions: Mapping[str, Version]) -> bool:
    limits = (cap.split("<=") for cap in caps)
    return all(name in versions and versions[name] <= Version(limit) for name, limit in limits)


def _unused_parts(table: LibraryTable, versions: Mapping[str, Version], usage: Usage) -> set[str]:
    """The other parts of each library of which the code imports some."""
    named = {use.api for use in usage.uses}
    rows = (table.row(name, version) for name, version in versions.items())
    parts = [{*row.release.parts} for row in rows if row and not usage.unread]
    return {part for its in parts if its & named for part in its - named}


def _names_in(table: LibraryTable, uses: list[Use], jax: Version | None) -> UsedNames | None:
    if jax is None or not uses or not table.jax_names.covers(str(jax)):
        return None
    fates = {name: table.jax_names.fate(name, str(jax)) for name in {use.api for use in uses}}
    uses = [
        use for use in uses if fates[use.api].presence in (Presence.ABSENT, Presence.DEPRECATED)
    ]
    # Of jax.experimental.maps and jax.experimental.maps.Mesh on one line, the longer says more.
    parents = {
        (use.file, use.cell, use.line, use.api.rpartition(".")[0], fates[use.api].presence)
        for use in uses
    }
    # What a file imports under a guard, it may use anywhere.
    guarded = {(use.file, use.api) for use in uses if use.is_guarded and use.is_import}
    grouped: dict[tuple[str, bool], list[Use]] = defaultdict(list)
    for use in uses:
        if (use.file, use.cell, use.line, use.api, fates[use.api].presence) not in parents:
            grouped[use.api, use.is_guarded or (use.file, use.api) in guarded].append(use)
    names = UsedNames()
    for (name, is_guarded), its_uses in sorted(grouped.items()):
        used = UsedName(fates[name], its_uses)
        if used.fate.presence is Presence.DEPRECATED:
            if not is_guarded:
                names.deprecated.append(used)
        elif is_guarded:
            names.guarded.append(used)
        elif used.fate.added_in:
            names.added_later.append(used)
        else:
            names.removed.append(used)
    return names
