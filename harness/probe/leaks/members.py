"""The named parts of an object, read without running any of its code."""

from __future__ import annotations

import collections
import contextlib
import types
from collections.abc import Iterator
from typing import Any

_LONGEST_KEY = 40
_WITHOUT_STATIC_DATA = (dict, list, tuple, type(None))


def is_a(value: object, *kinds: type) -> bool:
    """`isinstance`, less its look at `__class__`, which proxies and tracers compute."""
    return any(kind in type(value).__mro__ for kind in kinds)


def is_named_tuple(value: object) -> bool:
    return is_a(value, tuple) and hasattr(type(value), "_fields")


def namespace_of(value: object) -> dict[str, Any] | None:
    try:
        namespace = object.__getattribute__(value, "__dict__")
    except (AttributeError, TypeError):
        return None
    return namespace if type(namespace) is dict else None


def closed_over(function: types.FunctionType) -> list[object]:
    values = []
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # The variable is not bound yet.
            values.append(cell.cell_contents)
    return values


def members(value: Any) -> Iterator[tuple[str, object]]:
    """Each part with the text that selects it, such as `['w']`, `[0]` or `.bias`."""
    if is_named_tuple(value):
        for index, name in enumerate(type(value)._fields):
            yield f".{name}", tuple.__getitem__(value, index)
    elif is_a(value, dict):
        for key, item in list(dict.items(value)):
            yield f"[{_spell_key(key)}]", item
    for sequence in (list, tuple, collections.deque):
        if is_a(value, sequence) and not is_named_tuple(value):
            for index, item in enumerate(list(sequence.__iter__(value))):
                yield f"[{index}]", item
    yield from _attributes(value)


def _attributes(value: Any) -> Iterator[tuple[str, object]]:
    namespace = vars(value) if is_a(value, type) else namespace_of(value)
    for name, item in list((namespace or {}).items()):
        yield f".{name}", item
    for kind in type(value).__mro__:
        for name, slot in list(vars(kind).items()):
            if type(slot) is types.MemberDescriptorType:
                with contextlib.suppress(AttributeError):  # The slot is empty.
                    yield f".{name}", slot.__get__(value)


def _spell_key(key: object) -> str:
    """Only plain keys are spelled: another's `repr` may hold an address, or do anything."""
    if type(key) in (str, bool, float, type(None)) or (type(key) is int and abs(key) < 2**31):
        text = repr(key)
        if len(text) <= _LONGEST_KEY:
            return text
    return "..."


def is_treedef_type(kind: type) -> bool:
    return kind.__name__ == "PyTreeDef" and hasattr(kind, "node_data")


def static_data(treedef: Any) -> list[tuple[type, object]]:
    """The class of each custom node of a `PyTreeDef`, with what its flatten function set aside.

    Older jaxlibs hide that data from the garbage collector.
    """
    found = []
    unvisited = [treedef]
    while unvisited:
        subtree = unvisited.pop()
        node = subtree.node_data()
        if node is not None:
            if node[0] not in _WITHOUT_STATIC_DATA:
                found.append(node)
            unvisited.extend(subtree.children())
    return found
