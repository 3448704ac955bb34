"""Chooses releases of several libraries that work with one JAX, and that allow each other."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from harness.environments.eras import allows
from harness.expectations.libraries.table import LibraryTable, Row


def working_rows(
    table: LibraryTable, name: str, jax: str, python: str = "", unused_parts: Collection[str] = ()
) -> list[Row]:
    """The library's unyanked releases that work with this JAX and allow this Python."""
    return [
        row
        for row in table.rows(name)
        if row.works_with(jax, unused_parts)
        and not row.release.yanked
        and (not python or allows(row.release.requires_python, python))
    ]


def newest_set(
    table: LibraryTable, jax: str, names: Collection[str] = (), python: str = ""
) -> dict[str, Row | None]:
    """The newest release of each library that works with this JAX; None where none does."""
    return agreeing(
        {name: working_rows(table, name, jax, python)[::-1] for name in names or table.libraries}
    )


def nearest_set(
    table: LibraryTable,
    jax: str,
    least: Mapping[str, Version],
    python: str = "",
    unused_parts: Collection[str] = (),
) -> dict[str, Row | None]:
    """Of each library, the first release from `least` on that works with this JAX.

    One that another of them depends on is taken at its newest, as it was in that one's runs.
    """
    choices = {
        name: [
            row
            for row in working_rows(table, name, jax, python, unused_parts)
            if Version(row.release.version) >= version
        ]
        for name, version in least.items()
    }
    needed = {
        name for rows in choices.values() for row in rows[:1] for name in row.release.requires
    }
    return agreeing(
        {name: rows[::-1] if name in needed else rows for name, rows in choices.items()}
    )


def agreeing(choices: Mapping[str, Sequence[Row]]) -> dict[str, Row | None]:
    """The first of each library's choices that the others' first allow, and that allows them."""
    left = {name: list(rows) for name, rows in choices.items()}
    while conflict := _first_conflict(left):
        name, other, allowed = conflict
        if allowed:
            left[other] = allowed
        else:
            del left[name][0]
    return {name: rows[0] if rows else None for name, rows in left.items()}


def _first_conflict(left: Mapping[str, list[Row]]) -> tuple[str, str, list[Row]] | None:
    """A library whose first choice rules out another's, and the choices that it leaves that one."""
    for name, rows in left.items():
        for other, specifier in rows[0].release.requires.items() if rows else ():
            theirs = left.get(other, [])
            if theirs and not _allows(specifier, theirs[0].release.version):
                return name, other, [r for r in theirs if _allows(specifier, r.release.version)]
    return None


@cache
def _allows(specifier: str, version: str) -> bool:
    return version in SpecifierSet(specifier)
