"""Programs that differ from a failing one in one thing. One that passes makes a control."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import zip_longest
from typing import NamedTuple, TypeGuard

from harness.intake.completion import with_imports

_TRANSFORMATION = re.compile(
    r"(?:(\w+)\.)*(?:filter_)?"
    r"(jit|vmap|pmap|grad|value_and_grad|jacfwd|jacrev|hessian|checkpoint|remat|shard_map)"
)
# Changing what these are given changes the test, and not what is tested.
_OF_THE_TEST = re.compile(r"config\.update|close|equal|assert|environ|seed|[kK]ey$|Rngs|exit")
_OF_THE_VERDICT = re.compile(
    r"expect|want|ref|true|correct|exact|tol|eps|status|\bok\b|bug|fail|bad", re.IGNORECASE
)
_DTYPE = re.compile(r"b?float\d+\w*|u?int\d+|complex\d+|bool_")
_ANOTHER_INPUT = "test_with_another_input"
# A whole number above this is made small, and any other is moved by one.
LARGE = 8


class Variation(NamedTuple):
    # The name of the scenario that it would be.
    name: str
    code: str


class _Edit(NamedTuple):
    name: str
    node: ast.expr
    # What takes its place; empty drops a decorator.
    text: str
    # Edits with the same key are made together, since two computations that should agree often
    # spell out the same input.
    key: object


def variations(code: str, *, inputs_first: bool) -> Iterator[Variation]:
    """The kinds of change take turns, each from the end of the program, where it failed.

    `inputs_first` is for a wrong value, whose nearest control computes the same on other data.
    """
    tree = ast.parse(code)
    nodes = sorted(_open_to_change(tree), key=lambda node: (-node.lineno, node.col_offset))
    # The computation of the right answer follows a change, but is never changed alone.
    answers = (node.value for node in ast.walk(tree) if _is_a_computed_answer(node))
    followers = [node for answer in answers for node in _open_to_change(answer)]
    decorators = {each for node in ast.walk(tree) for each in getattr(node, "decorator_list", ())}
    untransformed = partial(_untransformed, decorators=decorators)
    kinds: list[Callable[[ast.expr], Iterator[_Edit]]]
    if inputs_first:
        kinds = [_other_number, _one_argument_less, _other_dtype, untransformed]
    else:
        kinds = [untransformed, _one_argument_less, _other_dtype, _other_number]
    edits = [edit for kind in kinds for node in (*nodes, *followers) for edit in kind(node)]
    leading = [{e.key: e.name for node in nodes for e in kind(node)} for kind in kinds]
    for turn in zip_longest(*(each.items() for each in leading)):
        for key, name in filter(None, turn):
            texts = {_place(edit.node): edit.text for edit in edits if edit.key == key}
            yield Variation(name, with_imports(_applied(code, texts)))


def on_jaxs_transformations(code: str) -> str:
    """The program with JAX's own for each of a library, like `nnx.vmap`. Empty if it has none."""
    edits = (edit for node in ast.walk(ast.parse(code)) for edit in _of_jax(node))
    texts = {_place(edit.node): edit.text for edit in edits}
    return with_imports(_applied(code, texts)) if texts else ""


def _open_to_change(node: ast.AST) -> Iterator[ast.expr]:
    """Each expression but those that judge or describe a result, or choose a part of one."""
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Call) and _OF_THE_TEST.search(ast.unparse(node.func)):
        children = [each for each in node.args[:2] if isinstance(each, ast.Call)]
    elif isinstance(node, ast.Compare):
        children = [node.left]
    elif isinstance(node, ast.Assert):
        children = [node.test]
    elif isinstance(node, ast.Subscript):
        indices = getattr(node.slice, "elts", [node.slice])
        children = [node.value, *(each for each in indices if isinstance(each, ast.Call))]
    elif isinstance(node, ast.Raise | ast.JoinedStr | ast.ExceptHandler) or _is_a_verdict(node):
        children = []
    elif isinstance(node, ast.expr):
        yield node
    for child in children:
        yield from _open_to_change(child)


def _is_a_verdict(node: ast.AST) -> bool:
    """Whether it states the right answer or an exit code."""
    if isinstance(node, ast.Assign):
        return bool(_OF_THE_VERDICT.search(ast.unparse(node.targets[0])))
    return isinstance(node, ast.Return) and isinstance(node.value, ast.Constant | ast.IfExp)


def _is_a_computed_answer(node: ast.AST) -> TypeGuard[ast.Assign]:
    if not (isinstance(node, ast.Assign) and _is_a_verdict(node)):
        return False
    called = (ast.unparse(each.func) for each in ast.walk(node) if isinstance(each, ast.Call))
    return any(not re.search(r"(array|float\d*|int\d*)$", name) for name in called)


def _untransformed(node: ast.expr, decorators: set[ast.expr]) -> Iterator[_Edit]:
    if node in decorators:
        if found := _TRANSFORMATION.search(ast.unparse(node)):
            yield _Edit(f"test_without_{found[2]}", node, "", node)
    elif isinstance(node, ast.Call) and node.args:
        yield from _of_jax(node.func)
        if found := _TRANSFORMATION.fullmatch(ast.unparse(node.func)):
            yield _Edit(f"test_without_{found[2]}", node, ast.unparse(node.args[0]), node)


def _of_jax(node: ast.AST) -> Iterator[_Edit]:
    if isinstance(node, ast.Attribute):
        name = ast.unparse(node)
        if (found := _TRANSFORMATION.fullmatch(name)) and not name.startswith("jax."):
            yield _Edit(f"test_with_the_{found[2]}_of_jax", node, f"jax.{found[2]}", node)


def _one_argument_less(node: ast.expr) -> Iterator[_Edit]:
    if isinstance(node, ast.Call) and ast.unparse(node.func) != "print":
        for keyword in node.keywords:
            if keyword.arg and keyword.arg != "rngs":
                rest = [each for each in node.keywords if each is not keyword]
                text = ast.unparse(ast.Call(node.func, node.args, rest))
                yield _Edit(f"test_without_{keyword.arg.lower()}", node, text, ast.unparse(keyword))


def _other_dtype(node: ast.expr) -> Iterator[_Edit]:
    match node:
        case ast.Attribute(value=module, attr=name) if _DTYPE.fullmatch(name):
            other = _usual_dtype(name)
            yield _Edit(f"test_with_{other}", node, f"{ast.unparse(module)}.{other}", name)
        case ast.Constant(value=str(name)) if _DTYPE.fullmatch(name):
            yield _Edit(f"test_with_{_usual_dtype(name)}", node, repr(_usual_dtype(name)), name)


def _usual_dtype(name: str) -> str:
    if name == "float32":
        return "float16"
    return "int32" if "int" in name and name != "int32" else "float32"


def _other_number(node: ast.expr) -> Iterator[_Edit]:
    """An ordinary number for each that may be special: zero, infinite, tiny or large."""
    match node:
        case ast.Constant(value=bool(flag)):
            yield _Edit(_ANOTHER_INPUT, node, str(not flag), repr(flag))
        case ast.Constant(value=int(size)) if size > LARGE:
            yield _Edit("test_with_a_smaller_number", node, "4", repr(size))
        case ast.Constant(value=int(size)):
            yield _Edit(_ANOTHER_INPUT, node, str(size - 1 if size > 2 else size + 1), repr(size))
        case ast.Constant(value=float(number)):
            yield _Edit(_ANOTHER_INPUT, node, "0.75" if number == 0.5 else "0.5", repr(number))
        case ast.Attribute(attr="inf" | "nan" as name):
            yield _Edit(_ANOTHER_INPUT, node, "0.5", name)
        case ast.Attribute(value=module, attr="zeros" | "zeros_like" as name):
            text = f"{ast.unparse(module)}.{name.replace('zeros', 'ones')}"
            yield _Edit(_ANOTHER_INPUT, node, text, name)


def _place(node: ast.expr) -> tuple[int | None, ...]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def _applied(code: str, texts: Mapping[tuple[int | None, ...], str]) -> str:
    """The code with the expressions at these places replaced. Its comments would be stale."""

    class Replacing(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST | None:
            if not (isinstance(node, ast.expr) and _place(node) in texts):
                return self.generic_visit(node)
            text = texts[_place(node)]
            return ast.parse(text, mode="eval").body if text else None

    return ast.unparse(Replacing().generic_visit(ast.parse(code))) + "\n"
