"""The part of an audit that comes from the table of libraries and from JAX's names."""

from collections.abc import Iterator, Sequence

from harness.reports.answers import jax_names, libraries
from harness.reports.wording import count, join
from harness.workflows.audit.compatibility import Compatibility, UsedName, UsedNames

MAX_USES = 5


def broken_lines(fit: Compatibility) -> Iterator[str]:
    """What cannot work, which an audit says first."""
    for pair in fit.incompatible:
        yield from libraries.describe_pair(pair)
    names = fit.names or UsedNames()
    for used in (*names.removed, *names.added_later):
        yield from name_lines(used)


def deprecated_lines(fit: Compatibility) -> Iterator[str]:
    for used in (fit.names or UsedNames()).deprecated:
        yield from name_lines(used)


def name_lines(used: UsedName) -> Iterator[str]:
    yield f"{jax_names.describe_fate(used.fate)}; used at {places(used)}."
    if not used.fate.added_in:
        yield f"  {jax_names.describe_advice(used.fate)}"


def places(used: UsedName) -> str:
    return join(list(dict.fromkeys(map(str, used.uses))), MAX_USES)


def broken_summary(fit: Compatibility) -> str:
    """One sentence, for the end of an audit whose start has scrolled away. Empty if all works."""
    names = fit.names or UsedNames()
    failing = [f"{p.row.library.name} {p.row.release.version}" for p in fit.incompatible]
    words = [f"{join(failing)} cannot work with this JAX"] if failing else []
    if lacking := len(names.removed) + len(names.added_later):
        words.append(f"your code uses {count(lacking, 'name')} that this JAX lacks")
    return f"Mend this first: {', and '.join(words)}." if words else ""


def compatibility_notes(fit: Compatibility) -> Iterator[str]:
    if fit.uncapped:
        yield libraries.describe_needs(fit.uncapped)
    for pair in fit.uncertain:
        yield libraries.describe_uncertain_pair(pair, fit.table.jax.python)
    for pair in fit.unused:
        yield f"{join(pair.parts)} {pair.cell.state} with this JAX, but your code does not name it."
    if fit.unmeasured:
        named = [f"{name} {fit.installed.versions[name]}" for name in fit.unmeasured]
        yield f"Not measured with this JAX, so it may not work: {join(named)}."
    if fit.names is None:
        yield "The names in your code were not checked: those of your JAX are not on record."
    elif guarded := [f"{used.fate.name} ({places(used)})" for used in fit.names.guarded]:
        yield f"This JAX lacks {join(guarded)}, but your code may be ready for that."


def compatibility_json(fit: Compatibility) -> dict[str, object]:
    names = fit.names or UsedNames()
    return {
        "incompatible": list(map(libraries.pair_as_json, fit.incompatible)),
        "maybe_incompatible": list(map(libraries.pair_as_json, [*fit.uncertain, *fit.unused])),
        "not_measured": fit.unmeasured,
        "removed": names_json(names.removed),
        "deprecated": names_json(names.deprecated),
        "added_later": names_json(names.added_later),
        "guarded": names_json(names.guarded),
    }


def names_json(names: Sequence[UsedName]) -> list[dict[str, object]]:
    return [
        jax_names.fate_as_json(used.fate, list(dict.fromkeys(map(str, used.uses))))
        for used in names
    ]
