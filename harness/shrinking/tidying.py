"""Takes out what nothing uses, and measures what is left."""

import ast

from harness.shrinking.names import Definition, blocks, bound, name_given_by, used


def size_of(source: str) -> tuple[int, int, int]:
    """Statements, then nodes, then numbers. Every step of a reduction lowers this, so it ends."""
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
            node.names = [each for each in names if name_given_by(each) in needed]
            return node if node.names else None
        case ast.FunctionDef(name=name, decorator_list=[]) | ast.ClassDef(name=name):
            return node if name in needed else None
        case ast.Assign(targets=targets, value=value):
            if any(used(each) or needed & set(bound(each)) for each in targets):
                return node
            has_call = any(isinstance(part, ast.Call) for part in ast.walk(value))
            return ast.Expr(value) if has_call else None
    return node
