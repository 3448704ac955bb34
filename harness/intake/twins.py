"""Finds two shown values that ought to agree: JAX's beside NumPy's, or jitted beside plain."""

import ast
import copy
import re
from collections.abc import Iterator, Sequence
from functools import cache

from harness.corpus.script import executed
from harness.intake.observations import ShownExpression

_REFERENCE = re.compile(
    r"(?<![a-z])(numpy|np|scipy|expect\w*|ref(erence)?|eager|(no|non|un|without|w/o)[-_ ]?jit\w*"
    r"|exact|analytic\w*|true|correct|desired|fd|finite|numeric\w*|torch|mpmath|python|math)"
    r"(?![a-z])",
    re.IGNORECASE,
)
_CALLED_RIGHT = re.compile(r"(?<!in)(?<!not )correct|\b(ok|good|right|fine|as expected)\b", re.I)
_CALLED_WRONG = re.compile(
    r"wrong|incorrect|\bbug|\bbad\b|unexpected|should(n't| not)", re.IGNORECASE
)
_OTHER_LIBRARY = re.compile(r"(numpy|scipy|math|mpmath|torch)\.")
_CONVERSION = re.compile(r"float|int|bool|list|([\w.]+[._])?jit|[\w.]+\.(as)?array")
_NAMESPACE = re.compile(r"(?<![\w.])(jax\.)?(numpy|scipy)\.")
_INPUT = re.compile(
    r"[\w.]*\b((as)?array|arange|linspace|zeros|ones|full|eye|b?(float|u?int|complex)\d*|reshape)"
    r"|[\w.]*\brandom\.\w+"
)
MAX_DEPTH = 6


class ValueOrigins:
    """Where each shown value comes from, with the program's variables and imports written out."""

    def __init__(self, code: str) -> None:
        self._tree = ast.parse(code)
        self._definitions: dict[str, list[tuple[int, ast.expr]]] = {}
        self._imports: dict[str, str] = {}
        for node in ast.walk(self._tree):
            self._learn(node)
        self.expanded = cache(self._expanded)

    def calls(self, shown: ShownExpression) -> list[str]:
        """The functions behind a value, but for those that only make up data."""
        names = re.findall(r"([\w.]+)\(", self.expanded(shown, False))
        return [name for name in names if not _INPUT.fullmatch(name)]

    def is_input(self, shown: ShownExpression) -> bool:
        """Whether it is only data that the program made up."""
        text = self.expanded(shown, False)
        is_used = re.search(r"\) ?[-+*/%@\[<>=]|[-+*/%@] \w+\.|^[\w.]*\brandom\.", text)
        return not self.calls(shown) and not is_used

    def is_reference(self, shown: ShownExpression) -> bool:
        """Whether the report shows it as what is right."""
        named = shown.label or (shown.text if re.fullmatch(r"\w+(\.\w+\(\))?", shown.text) else "")
        is_named = _REFERENCE.search(named) and not re.search(r"jax\.n|diff|err|match|==", named)
        calls = self.calls(shown)
        is_foreign = any(map(_OTHER_LIBRARY.match, calls)) and "jax" not in " ".join(calls)
        return bool(is_named) or is_foreign

    def twins(
        self, expressions: Sequence[ShownExpression]
    ) -> Iterator[tuple[ShownExpression, ShownExpression]]:
        """Pairs of the value in doubt and its reference. The same computation twice comes first."""
        trust = {shown: self._trust(shown) for shown in expressions}
        for doubted in expressions:
            for other in expressions:
                is_same = self.expanded(doubted, True) == self.expanded(other, True)
                if (is_same and trust[doubted] < trust[other]) or _is_called_so(doubted, other):
                    yield doubted, other
        references = [shown for shown in expressions if self.is_reference(shown)]
        others = [
            shown for shown in expressions if shown not in references and not self.is_input(shown)
        ]
        if len(references) == len(others):
            yield from zip(others, references, strict=True)
        elif len(references) == 1:
            yield from ((shown, references[0]) for shown in others)

    def in_numpy(self, shown: ShownExpression) -> str:
        """The same value by NumPy and SciPy alone; empty where they have no such functions."""
        text = re.sub(r"\bjax\.(?=numpy\.|scipy\.)", "", self.expanded(shown, False))
        names = re.findall(r"(?<![\w.'\"])([A-Za-z_]\w*)(?![\w=])", text)
        is_plain = set(names) <= {"numpy", "scipy", "float", "int", "True", "False", "None"}
        is_jax_only = "bfloat" in text or ".at[" in text
        return text if is_plain and self.calls(shown) and not is_jax_only else ""

    def _trust(self, shown: ShownExpression) -> tuple[int, int, bool]:
        is_unjitted = any(
            isinstance(node, ast.With)
            and "disable_jit" in ast.unparse(node.items[0])
            and node.lineno <= shown.statement.lineno <= (node.end_lineno or 0)
            for node in ast.walk(self._tree)
        )
        foreign = sum(bool(_OTHER_LIBRARY.match(name)) for name in self.calls(shown))
        text = self.expanded(shown, False)
        jits = len(re.findall(r"jit\b", text))
        # Indexing and operators call nothing, so only their arrays tell whose work they are.
        return foreign, 1 if is_unjitted else -jits, "jax" not in text

    def _learn(self, node: ast.AST) -> None:
        defined: list[tuple[ast.expr, ast.expr]] = []
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            self._imports |= {a.asname or a.name: prefix + a.name for a in node.names}
        elif isinstance(node, ast.FunctionDef):
            defined = [(ast.Name(node.name), _as_expression(node))]
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple):
            parts = enumerate(node.targets[0].elts)
            defined = [(name, ast.Subscript(node.value, ast.Constant(n))) for n, name in parts]
        elif isinstance(node, ast.Assign):
            defined = [(node.targets[0], node.value)]
        for target, value in defined:
            line = getattr(node, "lineno", 0)
            self._definitions.setdefault(ast.unparse(target), []).append((line, value))

    def _expanded(self, shown: ShownExpression, bare: bool) -> str:
        """`bare` leaves out jit, conversions, and which library's function it is."""
        text = self._text(shown.expression, shown.statement.lineno, bare, 0)
        return _NAMESPACE.sub("", text) if bare else text

    def _text(self, node: ast.expr, line: int, bare: bool, depth: int) -> str:
        def rewritten(inner: ast.AST) -> str:
            if isinstance(inner, ast.Name):
                earlier = [each for each in self._definitions.get(inner.id, ()) if each[0] < line]
                if not earlier or depth > MAX_DEPTH:
                    return self._imports.get(inner.id, "")
                where, value = max(earlier, key=lambda each: each[0])
                text = self._text(value, where, bare, depth + 1)[:2000]
                return f"({text})" if isinstance(value, ast.BinOp | ast.UnaryOp) else text
            if bare and isinstance(inner, ast.Call):
                if inner.args and _CONVERSION.fullmatch(ast.unparse(inner.func)):
                    return self._text(inner.args[0], line, bare, depth)
                method = inner.func if isinstance(inner.func, ast.Attribute) else None
                if method and method.attr in ("item", "tolist", "block_until_ready"):
                    return self._text(method.value, line, bare, depth)
            return ""

        class Rewriting(ast.NodeTransformer):
            def visit(self, node: ast.AST) -> ast.AST:
                return ast.Name(text) if (text := rewritten(node)) else self.generic_visit(node)

        return ast.unparse(Rewriting().visit(copy.deepcopy(node)))


def is_called_wrong(shown: ShownExpression) -> bool:
    return bool(_CALLED_WRONG.search(shown.comment))


def is_called_right(shown: ShownExpression) -> bool:
    return bool(_CALLED_RIGHT.search(shown.comment)) and not is_called_wrong(shown)


def _is_called_so(doubted: ShownExpression, other: ShownExpression) -> bool:
    """Two calls with the same arguments, of which comments call one wrong and the other right."""
    calls = [
        shown.expression for shown in (doubted, other) if isinstance(shown.expression, ast.Call)
    ]
    arguments = [[ast.unparse(each) for each in (*call.args, *call.keywords)] for call in calls]
    is_alike = len(calls) == 2 and arguments[0] == arguments[1] != []
    return is_alike and is_called_wrong(doubted) and is_called_right(other)


def _as_expression(function: ast.FunctionDef) -> ast.expr:
    """Its body as one opaque name, inside a `jit` if it is decorated with one."""
    nodes = (node for statement in function.body for node in executed(statement))
    steps = (ast.unparse(node) for node in nodes if isinstance(node, ast.Assign | ast.Return))
    body = "; ".join(steps)
    # A function that names JAX is JAX's work, whatever else it calls.
    keyword = "jax_def" if re.search(r"jax|jnp|lax", body) else "def"
    opaque: ast.expr = ast.Name(f"{keyword}({body})")
    is_jitted = any("jit" in ast.unparse(decorator) for decorator in function.decorator_list)
    return ast.Call(ast.Name("jit"), [opaque], []) if is_jitted else opaque
