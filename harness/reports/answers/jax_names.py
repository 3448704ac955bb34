"""Words what became of JAX's names, defaults and draws, for `audit` and `search`."""

import re
from collections.abc import Iterator, Sequence

from harness.expectations.libraries.jax_names import DefaultChange, DrawsChange, NameFate
from harness.reports.wording import join


def describe_fate(fate: NameFate) -> str:
    """Like "jax.tree_map was deprecated in jax 0.4.26 and removed in 0.6.0"."""
    if fate.added_in:
        return f"{fate.name} came with jax {fate.added_in}"
    steps = [f"deprecated in jax {fate.deprecated_in}"] if fate.deprecated_in else []
    if fate.removed_in:
        steps.append(f"removed in {'' if steps else 'jax '}{fate.removed_in}")
    return f"{fate.name} was {' and '.join(steps)}"


def describe_advice(fate: NameFate) -> str:
    return f'JAX says: "{fate.advice}"' if fate.advice else "JAX named no replacement."


def fate_as_json(fate: NameFate, used_at: Sequence[str]) -> dict[str, object]:
    return {
        "name": fate.name,
        "added_in": fate.added_in or None,
        "deprecated_in": fate.deprecated_in or None,
        "removed_in": fate.removed_in or None,
        "replacement": fate.replacement or None,
        "message": fate.advice or None,
        "used_at": list(used_at),
    }


def describe_default(change: DefaultChange) -> Iterator[str]:
    yield (
        f"jax {change.release} changed the default of {change.setting} "
        f"from {change.before} to {change.after}."
    )
    if change.help:
        yield f"  {change.help}"
    yield f"  {_way_back(change)}"


def describe_draws(change: DrawsChange) -> Iterator[str]:
    yield (
        f"From jax {change.release} on, the same key gives other numbers "
        f"(seen in jax.random's {join(change.functions)})."
    )
    if setting := change.restored_by:
        yield f"  The default of {setting.setting} changed, and the old one gave the old numbers."
        yield f"  {_way_back(setting)}"
    else:
        yield "  No setting whose default changed gave the old numbers back."


def default_as_json(change: DefaultChange) -> dict[str, object]:
    return {
        "setting": change.setting,
        "changed_in": change.release,
        "before": change.before,
        "after": change.after,
        "last_release": change.last_release or None,
    }


def draws_as_json(change: DrawsChange) -> dict[str, object]:
    restored_by = change.restored_by and default_as_json(change.restored_by)
    return {
        "changed_in": change.release,
        "functions": [f"jax.random.{name}" for name in change.functions],
        "restored_by": restored_by,
    }


def _way_back(change: DefaultChange) -> str:
    way = f'For the old one: jax.config.update("{change.setting}", {change.before})'
    if re.fullmatch("True|False", change.before):
        way += f", or {change.setting.upper()}={change.before.lower()}"
    if change.last_release:
        way += f"; jax {change.last_release} is the last to have it"
    return f"{way}."
