"""Words the table of libraries against JAX, for `libraries`, `audit` and `search`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from harness.expectations.libraries.measured import Failure, JaxRelease, State
from harness.expectations.libraries.pairs import BrokenPair, WayOut
from harness.expectations.libraries.table import Cell, LibraryTable, Row, Stretch
from harness.reports.console import Heading, Part
from harness.reports.wording import count, join


def describe_pair(pair: BrokenPair) -> Iterator[str]:
    """A pair that cannot work, its ways out, and the error behind it."""
    release, failure = pair.row.release, pair.failure
    ways = ", or ".join(map(_words_of, pair.ways_out))
    remedy = f"take {ways}" if ways else "no release of it is known to work"
    which = "" if pair.parts == release.parts else f" ({join(pair.parts)})"
    subject = f"{pair.row.library.name} {release.version}{which}"
    yield f"{subject} {pair.cell.state} with jax {pair.cell.jax}; {remedy}."
    if pair.declared_bound:
        yield f"  it requires jax{pair.declared_bound}"
        return
    yield f"  {failure.error}"
    yield f"  {'; '.join(filter(None, [fault_of(failure), _evidence_of(pair.cell)]))}"


def describe_uncertain_pair(pair: BrokenPair, python: str) -> str:
    """A pair that failed for the table, by something that the project may have otherwise."""
    subject = f"{pair.row.library.name} {pair.row.release.version}"
    failures = pair.cell.failures
    others = {_named(*each) for failure in failures for each in failure.versions.items()}
    if pair.cell.state is State.DOES_NOT_INSTALL:
        others = {f"Python {python}"}
    beside = join(sorted(others)) or "the packages that pip picks today"
    return (
        f"{subject} {pair.cell.state} with jax {pair.cell.jax} and {beside} "
        f"({pair.failure.error}); yours were not tried."
    )


def pair_as_json(pair: BrokenPair) -> dict[str, object]:
    bound = pair.declared_bound
    return {
        "package": pair.row.library.name,
        "version": pair.row.release.version,
        "jax": pair.cell.jax,
        "parts": list(pair.parts),
        **_cell_as_json(pair.cell),
        **({"error": f"it requires jax{bound}"} if bound else {}),
        "ways_out": [" ".join(f"{n}=={v}" for n, v in way.items()) for way in pair.ways_out],
    }


def fault_of(failure: Failure) -> str:
    """Whose code failed, with the dependencies that had a part in it."""
    words = []
    if failure.raised_in:
        frame = next((f for f in reversed(failure.frames) if not f.startswith("jax")), "")
        version = failure.versions.get(failure.raised_in)
        owner = f"its dependency {failure.raised_in} {version}" if version else failure.raised_in
        words.append(f"raised in {owner}" + (f", at {frame}" if frame else ""))
    if failure.about in failure.versions and failure.about != failure.raised_in:
        words.append(f"with {_named(failure.about, failure.versions[failure.about])}")
    return ", ".join(words)


def describe_needs(column: JaxRelease) -> str:
    return (
        f"jax {column.version} does not run with the newest packages ({column.error}); "
        f"it does with {join(column.needs)}."
    )


def describe_rows(table: LibraryTable, rows: Sequence[Row]) -> Iterator[Part]:
    """Each release's stretches, newest first. Neighbours with the same ones share their lines."""
    for name, its_rows in groupby(rows, key=lambda row: row.library.name):
        for lines, alike in groupby(list(its_rows)[::-1], key=_lines_of):
            versions = [row.release.version for row in alike]
            yield Heading(f"{name} {span(versions[-1], versions[0])}")
            yield from lines or ["  not measured yet"]
    yield _method(table)


def _lines_of(row: Row) -> list[str]:
    lines = []
    for part in row.release.parts:
        label = f"{part} " if len(row.release.parts) > 1 else ""
        stretches = row.stretches(part)
        for place, stretch in enumerate(stretches):
            error = edge_error(row, part, stretch, is_first=place == 0)
            line = f"  {label}{stretch.state} with jax {span(stretch.first, stretch.last)}"
            lines.append(f"{line}: {error}" if error else line)
    return lines


def edge_error(row: Row, part: str, stretch: Stretch, *, is_first: bool) -> str:
    """The error at the end of a stretch that faces the rest of the row; empty where it works."""
    cell = row.cell(part, stretch.last if is_first else stretch.first)
    if not cell or not cell.failures:
        return ""
    if bound := row.declared_bound(cell.jax):
        return f"it requires jax{bound}"
    failure = cell.failures[0]
    return f"{failure.error} ({fault_of(failure)})" if failure.versions else failure.error


def rows_as_json(table: LibraryTable, rows: Sequence[Row]) -> dict[str, object]:
    releases = [
        {
            "package": row.library.name,
            "version": row.release.version,
            "yanked": row.release.yanked,
            "cells": [
                {"jax": cell.jax, "part": part, **_cell_as_json(cell)}
                for part in row.release.parts
                for jax in row.columns
                if (cell := row.cell(part, jax))
            ],
        }
        for row in rows
    ]
    return {"python": table.jax.python, "releases": releases}


def describe_set(table: LibraryTable, jax: str, chosen: Mapping[str, Row | None]) -> Iterator[Part]:
    """The newest releases that work with a JAX, as lines of a requirements file."""
    [column] = [column for column in table.jax.releases if column.version == jax]
    yield Heading(f"# The newest releases that work with jax {jax}")
    yield from requirement_lines(column, chosen)
    yield f"# {_method(table)}"


def requirement_lines(column: JaxRelease, chosen: Mapping[str, Row | None]) -> Iterator[str]:
    yield f"jax=={column.version}{'  # yanked' if column.yanked else ''}"
    yield from (f"{cap}  # for this JAX" for cap in column.needs)
    for name, row in chosen.items():
        if row is None:
            yield f"# {name}: no release works in full"
        else:
            is_seen = column.version in row.release.runs
            yield f"{name}=={row.release.version}  # {'seen' if is_seen else 'inferred'}"


def set_as_json(
    table: LibraryTable, jax: str, chosen: Mapping[str, Row | None]
) -> dict[str, object]:
    [column] = [column for column in table.jax.releases if column.version == jax]
    newest = {name: row.release.version if row else None for name, row in chosen.items()}
    return {"python": table.jax.python, "jax": jax, "needs": list(column.needs), "newest": newest}


def describe_update(
    new_jax: Sequence[str], runs: int, problems: Sequence[str], is_out_of_time: bool
) -> Iterator[str]:
    yield from (f"Not measured: {problem}" for problem in problems)
    if new_jax:
        yield f"Added jax {join(new_jax, 4)}."
    if is_out_of_time:
        yield f"The budget ran out after {count(runs, 'run')}; run this again to go on."
    elif problems:
        yield f"The table is incomplete after {count(runs, 'run')}; run this again to go on."
    else:
        yield f"The table is up to date, after {count(runs, 'run')}."


def _cell_as_json(cell: Cell) -> dict[str, object]:
    failure = cell.failures[0] if cell.failures else Failure(State.WORKS, "")
    return {
        "state": cell.state,
        "evidence": "seen" if cell.is_seen else "inferred",
        "seen_on": list(cell.seen_on),
        "error": failure.error or None,
        "frames": list(failure.frames),
        "raised_in": failure.raised_in or None,
        "dependencies": {name: version or None for name, version in failure.versions.items()},
    }


def _evidence_of(cell: Cell) -> str:
    if cell.is_seen:
        return "seen"
    return f"inferred from jax {join(cell.seen_on)}; the error is that of {cell.seen_on[0]}"


def _method(table: LibraryTable) -> str:
    return (
        f'"Works" means that a small program gave the right result on Python {table.jax.python}, '
        "on that JAX or on one each side of it."
    )


def _words_of(way: WayOut) -> str:
    return " with ".join(f"{name} {version}" for name, version in way.items())


def _named(name: str, version: str) -> str:
    return f"{name} {version}" if version else f"no {name}"


def span(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"
