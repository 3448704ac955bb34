"""setup.py, as far as its requirements are written out. It is read, never run."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping

from packaging.utils import canonicalize_name

from harness.workflows.audit.pins import Include, Need, Reading, Skipped, python_pins
from harness.workflows.audit.readers.requirements import read_entries

_NEEDS = {
    "install_requires": Need.REQUIRED,
    "extras_require": Need.OPTIONAL,
    "tests_require": Need.OPTIONAL,
}


def read(text: str) -> Reading:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except SyntaxError as error:
        raise ValueError(f"{error.msg} at line {error.lineno}") from None
    variables = defaultdict(list)
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign) and node.value:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            variables[ast.unparse(target)].append(node.value)
    reading = Reading()
    for keyword in (node for node in ast.walk(tree) if isinstance(node, ast.keyword)):
        for part in _parts(keyword.value, variables):
            if keyword.arg in _NEEDS:
                reading.extend(_read_part(part, _NEEDS[keyword.arg]))
            elif keyword.arg == "python_requires":
                reading.pins += python_pins(_text(part))
            elif keyword.arg == "name":
                reading.own_name = canonicalize_name(_text(part))
    return reading


def _parts(node: ast.expr, variables: Mapping[str, list[ast.expr]]) -> Iterator[ast.expr]:
    """The items of a list, a dict or a sum of them, with each variable looked up once."""
    waiting, seen = [node], set()
    while waiting:
        match waiting.pop(0):
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Dict(values=items):
                waiting += items
            case ast.BinOp(op=ast.Add(), left=ast.List() | ast.Name() | ast.BinOp()) as total:
                waiting += [total.left, total.right]
            case ast.Starred(value=inner):
                waiting.append(inner)
            case ast.Name(id=name) if name in variables:
                if name not in seen:
                    waiting += variables[name]
                seen.add(name)
            case other:
                yield other


def _read_part(part: ast.expr, need: Need) -> Reading:
    if text := _text(part):
        return read_entries(text, need)
    files = [text for text in map(_text, ast.walk(part)) if text.endswith((".txt", ".in"))]
    if files:
        return Reading(includes=[Include(file, need, is_hint=True) for file in files])
    return Reading(skipped=[Skipped(part.lineno, ast.unparse(part), installs=True)])


def _text(node: ast.AST) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return ""
