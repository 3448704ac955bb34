"""The values that a failing check compared, with their dtypes, from one more run of the program."""

import ast
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from harness.corpus.case import Scenario
from harness.execution.findings import Finding
from harness.workflows.shared.session import Session

_MARK = "jaxbugs-value "
# Put before the program. It runs in the case's environment, so it has the syntax of Python 3.7.
_RECORDER = f"""
def _jaxbugs_value(place, code, value):
    import json
    dtype = str(getattr(value, "dtype", type(value).__name__))
    shape = str(getattr(value, "shape", ""))
    print("\\n{_MARK}" + json.dumps([place, code, str(value)[:600], dtype, shape]), flush=True)
    return value
"""
_REDUCTIONS = ("all", "any", "abs", "max", "bool", "item", "float")


@dataclass(frozen=True)
class Operand:
    """One side of the check: its code, and what that came to."""

    code: str
    value: str
    dtype: str
    # Empty for what has none.
    shape: str


def compared_values(session: Session, bad: Finding, scenario: Scenario) -> list[Operand]:
    """The operands of the program's own check that failed. Empty if a rerun does not show them."""
    outcome, case = bad.outcomes[scenario.name], bad.job.case
    lines = [each.line for each in outcome.traceback if Path(each.file).name == case.path.name]
    source = recording(case.source, lines[-1]) if lines else ""
    if outcome.name != "AssertionError" or not source:
        return []
    job = replace(bad.job, case=replace(case, source=source)).only([scenario.name])
    again = session.run([job])[0].outcomes[scenario.name]
    return recorded(again.printed) if again.name == outcome.name else []


def recording(source: str, line: int) -> str:
    """The program, printing the operands of the check on that line. Empty if that has none."""
    tree = ast.parse(source)
    checks = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Assert | ast.Expr) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    if not checks:
        return ""
    check = checks[-1]
    operands = _operands(check.test if isinstance(check, ast.Assert) else check.value)

    class Wrapper(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            if not (isinstance(node, ast.expr) and node in operands):
                return self.generic_visit(node)
            about = ast.Constant(operands.index(node)), ast.Constant(ast.unparse(node)[:100])
            return ast.Call(ast.Name("_jaxbugs_value"), [*about, node], [])

    Wrapper().visit(check)
    futures = [n for n in tree.body if isinstance(n, ast.ImportFrom) and n.module == "__future__"]
    start = tree.body.index(futures[-1]) + 1 if futures else 0
    tree.body[start:start] = ast.parse(_RECORDER).body
    return ast.unparse(tree) if operands else ""


def recorded(printed: str) -> list[Operand]:
    """What `recording` made the program print; of a check in a loop, its last turn."""
    last: dict[int, Operand] = {}
    for line in printed.split("\n"):
        if line.startswith(_MARK):
            try:
                row = msgspec.convert(
                    json.loads(line[len(_MARK) :]), tuple[int, str, str, str, str]
                )
            except ValueError:
                continue
            last[row[0]] = Operand(*row[1:])
    return [last[place] for place in sorted(last)]


def _operands(test: ast.expr) -> Sequence[ast.expr]:
    """`a` and `b` of `a == b`, `allclose(a, b)` or `(abs(a - b) < 1e-6).all()`."""
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=inner):
            return _operands(inner)
        case ast.Compare(left=left, ops=[ast.Lt() | ast.LtE()]) if _difference(left):
            return _difference(left)
        case ast.Compare(left=left, comparators=others):
            return [left, *others]
        case ast.Call() if (inner := _unwrapped(test)) is not test:
            return _operands(inner)
        case ast.Call(args=arguments) if not any(isinstance(a, ast.Starred) for a in arguments):
            return arguments[:2]
    return []


def _difference(node: ast.expr) -> list[ast.expr]:
    node = _unwrapped(node)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        return [node.left, node.right]
    return []


def _unwrapped(node: ast.expr) -> ast.expr:
    """Without calls like `all(...)` and `.max()` around it."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[inner]):
            return _unwrapped(inner) if name in _REDUCTIONS else node
        case ast.Call(func=ast.Attribute(value=inner, attr=name), args=[]):
            return _unwrapped(inner) if name in _REDUCTIONS else node
    return node
