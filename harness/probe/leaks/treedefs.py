"""See into a `PyTreeDef`, whose static data older jaxlibs hide from the garbage collector."""

from __future__ import annotations

from typing import Any

_WITHOUT_STATIC_DATA = (dict, list, tuple, type(None))


def is_treedef_type(kind: type) -> bool:
    return kind.__name__ == "PyTreeDef" and hasattr(kind, "node_data")


def static_data(treedef: Any) -> list[tuple[type, object]]:
    """The class of each custom node, with what its flatten function set aside."""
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
