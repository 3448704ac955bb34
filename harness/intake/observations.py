"""The values that a program shows: what it prints or plots, and what a REPL would echo."""

import ast
import cmath
import json
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from typing import Any

from harness.intake.completion import with_statements

_PLOT = re.compile(r"(plt|ax\w*(\[.*\])?)\.(plot|semilog[xy]|loglog|scatter)")
# The relative difference that is more than rounding, and the same for 16 bits.
CHANGE, COARSE_CHANGE = 1e-3, 0.05
_MARK = "@@jaxbugs "
RECORDER = "_seen"
# Runs in the report's environment. It records each value's first few turns, and hands it back.
_RECORDER_CODE = f"""
def {RECORDER}(number, value, turns={{}}):
    import json, sys
    text = repr(value)
    turns[number] = turns.get(number, 0) + 1
    if value is None or "Tracer" in type(value).__name__ or turns[number] > 20:
        return value
    record = dict(number=number, text=text[:300], kind=type(value).__name__)
    try:
        array = sys.modules["numpy"].asarray(value)
        if array.dtype.kind in "biufc" or "float" in array.dtype.name:
            flat = array.ravel()
            record.update(shape=array.shape, dtype=array.dtype.name)
            record.update(has_nan=bool((flat != flat).any()))
            record.update(items=[repr(item) for item in flat[:200].tolist()])
    except Exception:
        if isinstance(value, (bool, int, float)):
            record.update(shape=(), dtype=type(value).__name__, items=[repr(value)])
            record.update(has_nan=value != value)
    sys.stdout.write("\\n{_MARK}" + json.dumps(record) + "\\n")
    return value
"""


@dataclass(frozen=True)
class ShownExpression:
    """An expression whose value the program shows."""

    # Its place among those of the program, by which its values are recorded.
    number: int
    expression: ast.expr
    statement: ast.stmt
    # The words printed just before it, or else its own text.
    label: str
    # The comments on its line and right around it.
    comment: str

    @property
    def text(self) -> str:
        return ast.unparse(self.expression)


@dataclass(frozen=True)
class Value:
    text: str
    # Its class's name.
    kind: str
    # These are None unless it is made of numbers. `items` has the first 200.
    shape: tuple[int, ...] | None = None
    dtype: str | None = None
    items: tuple[Any, ...] | None = None
    has_nan: bool = False

    @property
    def is_finite(self) -> bool:
        return not self.has_nan and all(cmath.isfinite(item) for item in self.items or ())

    @property
    def is_dtype(self) -> bool:
        return "dtype" in self.kind.lower()

    @property
    def dtype_name(self) -> str:
        """The dtype that it has, or that it is."""
        if self.is_dtype:
            return str(re.findall(r"\w+", self.text)[-1])
        return self.dtype or ""

    @property
    def tolerance(self) -> float:
        """The relative difference that is more than the rounding of its dtype."""
        if re.match("u?int|bool", self.dtype or ""):
            return 0.0
        return COARSE_CHANGE if re.search("float(16|8)", self.dtype or "") else CHANGE


def shown_expressions(code: str, tree: ast.Module | None = None) -> list[ShownExpression]:
    """What formatted `code` prints, plots or echoes, in the order of the file."""
    tree = tree or ast.parse(code)
    comments = {
        token.start[0]: (token.string, token.line.lstrip().startswith("#"))
        for token in tokenize.generate_tokens(StringIO(code).readline)
        if token.type == tokenize.COMMENT
    }
    statements = sorted(
        (n for n in ast.walk(tree) if isinstance(n, ast.Expr)), key=lambda n: n.lineno
    )
    found = [(s, *each) for s in statements for each in _shown_by(s, s in tree.body)]
    return [
        ShownExpression(number, expression, statement, label, _comment_on(statement, comments))
        for number, (statement, expression, label) in enumerate(found)
    ]


def instrumented(code: str) -> str:
    """The same program, which also records each shown value."""
    tree = ast.parse(code)
    numbers = {shown.expression: shown.number for shown in shown_expressions(code, tree)}

    class Recording(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            if isinstance(node, ast.expr) and node in numbers:
                return ast.Call(ast.Name(RECORDER), [ast.Constant(numbers[node]), node], [])
            return self.generic_visit(node)

    return (
        with_statements(ast.unparse(Recording().visit(tree)), [_RECORDER_CODE]) if numbers else code
    )


def values_in(printed: str) -> dict[int, list[Value]]:
    """By the number of each shown expression, its value at each turn."""
    values: dict[int, list[Value]] = {}
    for line in re.findall(rf"^{_MARK}(.*)", printed, re.MULTILINE):
        with suppress(ValueError, KeyError, TypeError):
            record = json.loads(line)
            value = Value(record["text"], record["kind"])
            if "items" in record:
                items = tuple(map(_number, record["items"]))
                shape, dtype = tuple(record["shape"]), record["dtype"]
                value = Value(value.text, value.kind, shape, dtype, items, record["has_nan"])
            values.setdefault(record["number"], []).append(value)
    return values


def _number(text: str) -> Any:
    if text in ("True", "False"):
        return text == "True"
    if text.lstrip("-").isdigit():
        return int(text)
    return complex(text) if "j" in text else float(text)


def _shown_by(statement: ast.Expr, is_top: bool) -> Iterator[tuple[ast.expr, str]]:
    call = statement.value
    if isinstance(call, ast.Call) and call.args and _PLOT.fullmatch(ast.unparse(call.func)):
        curves = [each for each in call.args[:2] if not isinstance(each, ast.Constant)]
        legend = [each.value for each in call.keywords if each.arg == "label"]
        label = "".join(str(each.value) for each in legend if isinstance(each, ast.Constant))
        if curves:
            yield from ((part, label) for part in _parts(curves[-1]))
        return
    if not (isinstance(call, ast.Call) and ast.unparse(call.func) in ("print", "display")):
        if is_top and not isinstance(call, ast.Constant | ast.Await):
            yield from ((part, "") for part in _parts(call))
        return
    label = ""
    parts: list[ast.expr] = []
    for argument in call.args:
        parts += argument.values if isinstance(argument, ast.JoinedStr) else [argument]
    for part in parts:
        if isinstance(part, ast.Constant):
            label = str(part.value)
        elif not isinstance(part, ast.Starred):
            shown = part.value if isinstance(part, ast.FormattedValue) else part
            yield from ((each, label) for each in _parts(shown))
            label = ""


def _parts(shown: ast.expr) -> Iterator[ast.expr]:
    """What `repr(x)`, `(x, y)` and `"%s" % x` are written to show."""
    match shown:
        case ast.BinOp(left=ast.Constant(value=str()), op=ast.Mod(), right=values):
            shown = values
        case ast.Call(func=ast.Attribute(value=ast.Constant(), attr="format"), args=arguments):
            shown = ast.Tuple(arguments)
    if isinstance(shown, ast.Call) and ast.unparse(shown.func) in ("repr", "str") and shown.args:
        yield from _parts(shown.args[0])
    elif isinstance(shown, ast.Tuple):
        yield from (part for each in shown.elts for part in _parts(each))
    elif not isinstance(shown, ast.Starred | ast.Constant):
        yield shown


def _comment_on(statement: ast.stmt, comments: dict[int, tuple[str, bool]]) -> str:
    last = statement.end_lineno or statement.lineno
    own = [comments[n][0] for n in range(statement.lineno, last + 1) if n in comments]
    while comments.get(last := last + 1, ("", False))[1]:
        own.append(comments[last][0])
    above, is_on_its_own_line = comments.get(statement.lineno - 1, ("", False))
    if not own and is_on_its_own_line:
        own = [above]
    return "\n".join(text.lstrip("# ") for text in own)
