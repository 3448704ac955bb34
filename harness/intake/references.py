"""Other ways to compute what a program shows, which do not share the part that is in doubt.

Each keeps the program's shown expressions and their order, so that two runs can be compared.
"""

import ast
import cmath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from harness.corpus.names import mentioned
from harness.corpus.script import imported_modules
from harness.intake.completion import with_imports, with_statements
from harness.intake.observations import Value

NO_JIT = {"JAX_DISABLE_JIT": "1"}
X64 = {"JAX_ENABLE_X64": "1"}
# Libraries may differ on these: up to a sign or an order, in what a cast out of range gives, and
# in whether `+=` changes an array that has another name too.
_UNLIKE_NUMPY = re.compile(
    r"\b(eig\w*|svd|qr|schur|roots|a?r?g?partition|empty\w*)\(|astype\(\S*int|[-+*/]= "
)
# The chain rule cannot see through these, so a derivative need not be the function's slope.
_KINK = re.compile(
    r"\b(where|select|cond|switch|sqrt|norm|log|abs|arccos|arcsin|max|min|maximum|minimum|relu"
    r"|clip|floor|round|sign)\(|\*\* ?\(?[01]?\.\d"
)
_OWN_RULE = re.compile(r"custom_(jvp|vjp|gradient)|stop_gradient")
# The compiler may reorder arithmetic, and with such numbers even float64 shows it.
_EXTREME = re.compile(r"\de[-+]?(1[5-9]|[2-9]\d|\d{3})\b|finfo", re.IGNORECASE)
_EFFECT = re.compile(r"(np|numpy)\.random\.|^(random|time|next)\b|\.(append|pop|extend)$")
_DERIVATIVE = re.compile(r"(?<![\w.])(?:jax\.)?(?:grad|jacfwd|jacrev|jacobian)(?=\()")
_VMAP = re.compile(r"(?<![\w.])(?:jax\.)?vmap\b(?=[(\n])(?<!import vmap)")
_COMPARES = re.compile(r"(\w+\.)*(assert_?\w*(close|equal)|allclose|array_equal)", re.IGNORECASE)
_LOOP = """
def looped(function):
    def run(*arguments):
        size = len(jax.tree_util.tree_leaves(arguments)[0])
        rows = [function(*jax.tree_util.tree_map(lambda x: x[i], arguments)) for i in range(size)]
        return jax.tree_util.tree_map(lambda *leaves: jax.numpy.stack(leaves), *rows)

    return run
"""
# It raises at a kink or a jump, where the two sides disagree and no slope is the right one.
_SLOPE = """
def _slope(function, argnums=0):
    import jax.numpy, numpy
    def run(*arguments, **keywords):
        x = numpy.asarray(arguments[argnums])
        if x.dtype.kind != "f" or x.size > 50:
            raise ArithmeticError("no finite differences")
        def at(step):
            moved = list(arguments)
            moved[argnums] = jax.numpy.asarray(x.astype("float64") + step.reshape(x.shape))
            return numpy.asarray(function(*moved, **keywords))
        here, slopes = at(numpy.zeros(x.size)), []
        for step in numpy.eye(x.size) * 1e-6:
            left, right = (here - at(-step)) / 1e-6, (at(step) - here) / 1e-6
            is_fine = here.dtype == "float64" and numpy.abs(x).max() < 1e4 > numpy.abs(here).max()
            if not (is_fine and numpy.allclose(left, right, rtol=1e-3, atol=1e-4)):
                raise ArithmeticError("no slope")
            slopes.append(numpy.round((left + right) / 2, 7))
        return jax.numpy.asarray(numpy.stack(slopes, -1).reshape(here.shape + x.shape))
    return run
"""
# Agreement in half the digits of the coarser dtype, measured against the largest element.
_NEAR = """
def _near(a, b, must=False):
    import numpy
    try:
        a, b = numpy.asarray(a), numpy.asarray(b)
        sizes = [each.dtype.itemsize for each in (a, b) if "float" in each.dtype.name]
        share = {2: 0.05, 4: 3e-4, 8: 1e-8}[min(sizes)]
        a, b = a.astype("float64"), b.astype("float64")
        is_near = numpy.abs(a - b) <= share * numpy.abs(b).max()
    except (ValueError, KeyError, TypeError):
        is_near = a == b
    assert not must or numpy.all(is_near)
    return is_near
"""


@dataclass(frozen=True)
class Reference:
    # Like "NumPy", for the comment above the assertion.
    name: str
    rewritten: Callable[[str], str] = str
    variables: Mapping[str, str] = field(default_factory=dict)
    # False where a NaN or an infinity of its own may be an overflow that JAX rightly avoids.
    may_be_nan: bool = True


def references_for(code: str) -> Iterator[Reference]:
    """Those that apply: each only to a program on which JAX promises to agree with it."""
    is_pure = _is_pure(ast.parse(code))
    has_derivative = bool(_DERIVATIVE.search(code))
    is_compiled = re.search(r"jit\b|\b(scan|fori_loop|while_loop)\(", code)
    may_go_without_jit = is_pure and not _EXTREME.search(code)
    if is_compiled and may_go_without_jit:
        yield Reference("the same code without jit", variables=NO_JIT, may_be_nan=False)
    if has_derivative and is_pure and not (_KINK.search(code) or _OWN_RULE.search(code)):
        yield Reference("finite differences", with_finite_differences, X64 | NO_JIT)
    is_like_numpy = not (has_derivative or _UNLIKE_NUMPY.search(code)) and on_numpy(code) != code
    if is_like_numpy and (may_go_without_jit or not is_compiled):
        yield Reference("NumPy and SciPy", on_numpy, NO_JIT, may_be_nan=not is_compiled)
    # Under vmap both branches of a `cond` run, and a NaN in either reaches the gradient.
    if is_pure and with_loops(code) != code and not (has_derivative and _KINK.search(code)):
        yield Reference("a loop in place of vmap", with_loops)


def wholly_on_numpy(code: str) -> str:
    """The program on NumPy and SciPy alone. Empty if it needs more, or they may rightly differ."""
    if not any(each.rewritten is on_numpy for each in references_for(code)):
        return ""
    new = re.sub(r"^(import jax|jax\.config\.update\(.*\))$", "", on_numpy(code), flags=re.M)
    tree = ast.parse(new)
    packages = {module.partition(".")[0] for module in imported_modules(tree)}
    return new if packages <= {"numpy", "scipy"} and "jax" not in mentioned(tree) else ""


def may_be_reordered(code: str, right: Sequence[Value]) -> bool:
    """Whether compiling may rightly change the result: by extreme numbers, or a spared overflow."""
    overflows = any(cmath.isinf(item) for value in right for item in value.items or ())
    return bool(re.search(r"jit\b", code) and (overflows or _EXTREME.search(code)))


def checks_a_slope_at_a_kink(code: str) -> bool:
    """Whether it holds a derivative against finite differences where they may rightly differ."""
    return "check_grads" in code and bool(_KINK.search(code) or _OWN_RULE.search(code))


def draws_random_numbers(code: str) -> bool:
    """Whether it uses JAX's generator, whose draws depend on the release and on x64."""
    return bool(re.search(r"(?<!np\.)(?<!numpy\.)\brandom\b|Rngs", code))


def _is_pure(tree: ast.Module) -> bool:
    """Whether its functions have no effects, and read nothing that changes between their calls."""
    functions = [n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef | ast.Lambda)]
    inside = [n for f in functions if getattr(f, "name", "") != "__init__" for n in ast.walk(f)]
    for node in inside:
        if isinstance(node, ast.Global | ast.Nonlocal):
            return False
        if isinstance(node, ast.Call) and _EFFECT.search(ast.unparse(node.func)):
            return False
    in_functions = {node for function in functions for node in ast.walk(function)}
    in_constructors = in_functions - set(inside)
    stores = [n for n in ast.walk(tree) if isinstance(getattr(n, "ctx", None), ast.Store)]
    if any(isinstance(n, ast.Attribute) and n not in in_constructors for n in stores):
        return False
    # Loading `table` to store into `table[0]` counts as binding it again.
    bindings = Counter(
        ast.unparse(node).partition("[")[0] for node in stores if node not in in_functions
    )
    read: set[str] = set()
    for function in functions:
        read |= mentioned(function) - {a.arg for a in ast.walk(function) if isinstance(a, ast.arg)}
    return all(bindings[name] < 2 for name in read)


def on_numpy(code: str) -> str:
    """The program with NumPy and SciPy in place of JAX's copies of them."""
    new = re.sub(r"from jax import (numpy|scipy)( as \w+)?$", r"import \1\2", code, flags=re.M)
    new = re.sub(r"\bjax\.(numpy|scipy)\b", r"\1", new)
    return with_imports(new) if new != code else code


def with_finite_differences(code: str) -> str:
    """The program in float64, with a difference quotient for each first derivative."""
    return with_statements(_DERIVATIVE.sub("_slope", widened(code)), [_SLOPE])


def with_loops(code: str) -> str:
    """The program with a Python loop for each `vmap`, unless it maps other axes than the first."""
    looping, count = _VMAP.subn("looped", code)
    if not count or "_axes" in code or "axis_name" in code:
        return code
    return with_imports(with_statements(looping, [_LOOP]))


def widened(code: str) -> str:
    """The program with float64 for each narrower dtype that it names. It needs `X64` too."""
    code = re.sub(r"\bb?float(16|32)\b", "float64", code)
    return re.sub(r"\bcomplex64\b", "complex128", code)


def compares_with_a_rounded_number(code: str) -> bool:
    """Whether a default tolerance holds a value to more digits than a number like 2.079 has."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("close"):
            has_tolerance = node.args[2:] or any("tol" in (k.arg or "") for k in node.keywords)
            if not has_tolerance and any(map(_looks_rounded, node.args)):
                return True
    return False


def _looks_rounded(node: ast.expr) -> bool:
    text = ast.unparse(node).removeprefix("-")
    if not re.fullmatch(r"\d+\.\d+", text):
        return False
    # Two digits are rarely a rounding, six meet the tolerance, and a number like 0.125 is exact.
    return 3 <= len(text.replace(".", "").strip("0")) <= 5 and Decimal(text) != float(text)


def loosened(code: str) -> str:
    """The program with each comparison of two arrays allowing for the rounding of their dtype."""

    class Loosening(ast.NodeTransformer):
        def visit_Call(self, node: ast.Call) -> ast.AST:
            name = ast.unparse(node.func)
            if not _COMPARES.fullmatch(name) or len(node.args) < 2:
                return self.generic_visit(node)
            first, second = map(ast.unparse, node.args[:2])
            return _expression(f"_near({first}, {second}, {'assert' in name}).all()")

        def visit_Assert(self, node: ast.Assert) -> ast.AST:
            return _Equalities().visit(self.generic_visit(node))  # type: ignore[no-any-return]

    tree = ast.parse(code)
    before = ast.unparse(tree)
    after = ast.unparse(Loosening().visit(tree))
    return with_statements(after, [_NEAR]) if after != before else code


class _Equalities(ast.NodeTransformer):
    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if [type(each) for each in node.ops] != [ast.Eq]:
            return node
        return _expression(f"_near({ast.unparse(node.left)}, {ast.unparse(node.comparators[0])})")


def _expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body
