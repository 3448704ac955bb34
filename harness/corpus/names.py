"""Which names a piece of code binds and uses. Scopes are ignored, since a run has the last word."""

import ast
import builtins

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def name_bound_by(node: ast.AST) -> str:
    """The name that this very node binds; empty if none. As in Python, `del` counts."""
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
            return name
        case ast.alias(name=module, asname=alias):
            return alias or module.partition(".")[0]
    return own if isinstance(own := getattr(node, "name", None), str) else ""


def bound(tree: ast.AST) -> set[str]:
    return set(map(name_bound_by, ast.walk(tree))) - {""}


def mentioned(tree: ast.AST) -> set[str]:
    """Every variable in it, whether read or assigned."""
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def used(tree: ast.AST) -> set[str]:
    """The variables whose value it needs."""
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    updated = {id(node.target) for node in ast.walk(tree) if isinstance(node, ast.AugAssign)}
    return {n.id for n in names if id(n) in updated or not isinstance(n.ctx, ast.Store)}


def unbound(tree: ast.AST) -> set[str]:
    """The names that it needs from other code."""
    return mentioned(tree) - bound(tree) - set(dir(builtins))


def defined(tree: ast.Module) -> set[str]:
    """Its top-level functions and classes."""
    return {node.name for node in tree.body if isinstance(node, Definition)}


def declared_global(tree: ast.AST) -> set[str]:
    return {name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names}
