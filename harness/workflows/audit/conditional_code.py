"""Finds the parts of some code that may never run, or may fail without harm."""

import ast
import re

_CAUGHT = {"ImportError", "ModuleNotFoundError", "AttributeError", "Exception", "BaseException"}
_ASKS_WHAT_THERE_IS = re.compile(r"hasattr|getattr|version|TYPE_CHECKING|jax_\w+", re.IGNORECASE)


def guarded_nodes(tree: ast.Module) -> set[ast.AST]:
    """The nodes under a `try` for a missing name, a test of the version, or a lazy annotation."""
    has_lazy_annotations = any(
        isinstance(node, ast.ImportFrom)
        and node.module == "__future__"
        and any(alias.name == "annotations" for alias in node.names)
        for node in tree.body
    )
    tops: list[ast.AST | None] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Try) and any(map(_catches_a_missing_name, node.handlers)):
            tops += [*node.body, *node.handlers]
        elif isinstance(node, ast.If | ast.IfExp):
            if _ASKS_WHAT_THERE_IS.search(ast.unparse(node.test)):
                tops.append(node)
        elif has_lazy_annotations:
            tops += [getattr(node, "annotation", None), getattr(node, "returns", None)]
    return {node for top in tops if top for node in ast.walk(top)}


def _catches_a_missing_name(handler: ast.ExceptHandler) -> bool:
    if handler.type is None:
        return True
    return any(isinstance(node, ast.Name) and node.id in _CAUGHT for node in ast.walk(handler.type))
