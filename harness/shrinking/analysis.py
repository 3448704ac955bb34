"""Measures a program, follows its values, and takes out what nothing uses."""

import ast
import builtins
from collections.abc import Iterator

from harness.corpus.names import Definition, bound, declared_global, defined, name_bound_by, used


def blocks(tree: ast.AST) -> Iterator[list[ast.stmt]]:
    """Every list of statements, the outer ones first."""
    for node in ast.walk(tree):
        for field in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, field, None), list) and block:
                yield block


def undefined(tree: ast.Module) -> set[str]:
    """The names that it uses but neither binds at the top level, nor where it uses them."""
    top = [node for node in tree.body if not isinstance(node, Definition)]
    known = {*dir(builtins), *(name for node in top for name in bound(node))}
    known |= defined(tree) | declared_global(tree)
    return {name for node in tree.body for name in used(node) - bound(node) - known}


def feeding(tree: ast.Module, statement: ast.stmt) -> set[str]:
    """As text, the statement and each one that may give it a value."""
    simple = [node for block in blocks(tree) for node in block]
    wanted, found = used(statement), {ast.unparse(statement)}
    while True:
        more = [n for n in simple if _changes(n) & wanted and ast.unparse(n) not in found]
        if not more:
            return found
        found |= set(map(ast.unparse, more))
        wanted |= {name for node in more for name in used(node)}


def _changes(node: ast.stmt) -> set[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Assign(targets=targets):
            return {name for target in targets for name in (*bound(target), *used(target))}
        case ast.AugAssign(target=target) | ast.AnnAssign(target=target) | ast.For(target=target):
            return {*bound(target), *used(target)}
        case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
            return used(method)
    return set()


def size_of(source: str) -> tuple[int, int, int]:
    """The key that orders programs: statements, then nodes, then numbers."""
    nodes = list(ast.walk(ast.parse(source)))
    statements = sum(isinstance(node, ast.stmt) for node in nodes)
    decorators = sum(len(node.decorator_list) for node in nodes if isinstance(node, Definition))
    numbers = (n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, int))
    asserts = sum(isinstance(node, ast.Assert) for node in nodes)
    return statements + decorators, len(nodes) + asserts, sum(numbers)


def lines_in(source: str) -> int:
    """Lines of code: neither blank nor a comment."""
    return sum(bool(line.strip()) and line.strip()[0] != "#" for line in source.split("\n"))


def tidy(tree: ast.Module) -> None:
    """Removes unused imports, definitions and assignments in place, until none is left."""
    members = {id(node.body) for node in ast.walk(tree) if isinstance(node, ast.ClassDef)}
    is_changed = True
    while is_changed:
        is_changed, needed = False, used(tree)
        for block in list(blocks(tree)):
            if id(block) not in members:
                kept = [new for node in block if (new := _without_waste(node, needed))]
                is_changed |= kept != [node for node in block if not isinstance(node, ast.Pass)]
                block[:] = kept or [ast.Pass()]


def _without_waste(node: ast.stmt, needed: set[str]) -> ast.stmt | None:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant() | ast.Name()):
            return None
        case ast.ImportFrom(module="__future__") | ast.ImportFrom(names=[ast.alias(name="*")]):
            return node
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            node.names = [each for each in names if name_bound_by(each) in needed]
            return node if node.names else None
        case ast.FunctionDef(name=name, decorator_list=[]) | ast.ClassDef(name=name):
            return node if name in needed else None
        case ast.Assign(targets=targets, value=value):
            if any(used(each) or needed & bound(each) for each in targets):
                return node
            has_call = any(isinstance(part, ast.Call) for part in ast.walk(value))
            return ast.Expr(value) if has_call else None
    return node
