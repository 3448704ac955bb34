"""The places where some code may reach a function: by its name, as a method, or as an operator."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from harness.workflows.audit.relevance.flow import Arguments, Flow, closure
from harness.workflows.audit.relevance.values import literals
from harness.workflows.audit.usage import SourceFile, Use

NUMPY = "jax.numpy."
# An API that starts so is a method of JAX's arrays.
ARRAY = ("jax.Array.", "jax.numpy.ndarray.")
OPERATORS = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.FloorDiv: "floor_divide",
    ast.Mod: "mod",
    ast.Pow: "power",
    ast.MatMult: "matmul",
    ast.LShift: "left_shift",
    ast.RShift: "right_shift",
    ast.BitAnd: "bitwise_and",
    ast.BitOr: "bitwise_or",
    ast.BitXor: "bitwise_xor",
    ast.Eq: "equal",
    ast.NotEq: "not_equal",
    ast.Lt: "less",
    ast.LtE: "less_equal",
    ast.Gt: "greater",
    ast.GtE: "greater_equal",
}
# The functions of jax.numpy that an array has as methods too.
METHODS = {
    *("all", "any", "argmax", "argmin", "argpartition", "argsort", "astype", "choose", "clip"),
    *("compress", "conj", "conjugate", "cumprod", "cumsum", "diagonal", "dot", "max", "mean"),
    *("min", "nonzero", "prod", "ptp", "ravel", "repeat", "reshape", "round", "searchsorted"),
    *("sort", "squeeze", "std", "sum", "swapaxes", "take", "trace", "transpose", "var"),
}
_NO_ARRAYS = {"numpy", "scipy", "math", "os", "sys", "time", "re", "torch", "tensorflow", "pandas"}
_PLAIN_ATTRIBUTES = ("shape", "ndim", "size", "dtype", "at")
_PLAIN_VALUES = (
    *(ast.Constant, ast.JoinedStr, ast.List, ast.Tuple, ast.Dict, ast.Set),
    *(ast.ListComp, ast.DictComp, ast.SetComp, ast.alias),
)


@dataclass(frozen=True)
class Site:
    use: Use
    file: SourceFile
    node: ast.AST
    # Of each call. A method has its array as the first, and an operator its operands.
    calls: list[Arguments]


def find_sites(flow: Flow, files: list[SourceFile], apis: Collection[str]) -> dict[str, list[Site]]:
    """By API, its sites, in the order of the files and their lines."""
    sites = defaultdict(list)
    # Like flax.nnx.State.replace_by_pure_dict, by the name of the method.
    of_classes = defaultdict(list)
    for api in apis:
        owner, _, method = api.rpartition(".")
        if owner.rpartition(".")[2][:1].isupper():
            of_classes[method].append(api)
    for file in files:
        packages = {name.partition(".")[0] for names in file.aliases.values() for name in names}
        for cell, node in _expressions(file):
            found = [*_by_name(flow, node, apis), *_on_arrays(flow, node, apis)]
            if isinstance(node, ast.Attribute) and not found:
                theirs = [a for a in of_classes.get(node.attr, ()) if a.split(".")[0] in packages]
                found = [(api, _calls_of(flow, node)) for api in theirs]
            for api, calls in found:
                use = Use(str(file.path), cell, node.end_lineno or 0, api)
                sites[api].append(Site(use, file, node, calls))
    return sites


def _expressions(file: SourceFile) -> Iterator[tuple[int, ast.expr | ast.AugAssign]]:
    for cell, tree in file.cells.items():
        stack: list[ast.AST] = [tree]
        while stack:
            node = stack.pop()
            is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            if isinstance(node, ast.expr | ast.AugAssign) and is_read:
                yield cell, node
            # `Float[Array, "n"]` indexes no array.
            types = (getattr(node, "annotation", None), getattr(node, "returns", None))
            stack += [child for child in ast.iter_child_nodes(node) if child not in types]


def _calls_of(flow: Flow, node: ast.AST) -> list[Arguments]:
    return list(flow.called_with.get(node, {}).values())


def _by_name(
    flow: Flow, node: ast.AST, apis: Collection[str]
) -> Iterator[tuple[str, list[Arguments]]]:
    names = flow.full_names(node)
    match node:
        case ast.Call(func=ast.Name(id="getattr"), args=[owner, name, *_]):
            words = literals(flow, [name])
            names = [f"{module}.{word}" for module in flow.full_names(owner) for word in words]
    yield from ((name, _calls_of(flow, node)) for name in names if name in apis)


def _on_arrays(
    flow: Flow, node: ast.AST, apis: Collection[str]
) -> Iterator[tuple[str, list[Arguments]]]:
    for names, operands in _operations(node):
        found = [name for name in names if name in apis]
        # An array may be on either side of an operator, but only before a dot or a bracket.
        arrays = operands[:1] if isinstance(node, ast.Subscript) else operands
        if found and any(_may_be_array(flow, operand) for operand in arrays):
            calls = _calls_of(flow, node) if isinstance(node, ast.Attribute) else []
            given = [Arguments([*operands, *c.positional], c.keywords) for c in calls]
            yield from ((api, given or [Arguments(operands)]) for api in found)


def _operations(node: ast.AST) -> Iterator[tuple[list[str], list[ast.expr]]]:
    """The names that a method or an operator has if it acts on an array, and its operands."""
    match node:
        case ast.BinOp(left, op, right) | ast.AugAssign(left, op, right):
            yield [NUMPY + OPERATORS[type(op)]], [left, right]
        case ast.Compare(first, signs, others):
            for left, sign, right in zip([first, *others], signs, others, strict=False):
                if type(sign) in OPERATORS:
                    yield [NUMPY + OPERATORS[type(sign)]], [left, right]
        case ast.Subscript(array, index):
            yield [f"{prefix}__getitem__" for prefix in ARRAY], [array, index]
        case ast.Attribute(ast.Subscript(ast.Attribute(array, "at")), name):
            yield [f"{prefix}at.{name}" for prefix in ARRAY], [array]
        case ast.Attribute(array, name):
            prefixes = [*ARRAY, NUMPY] if name in METHODS else ARRAY
            yield [prefix + name for prefix in prefixes], [array]


def _may_be_array(flow: Flow, node: ast.AST) -> bool:
    """False only where all that it may be is plainly Python's or another library's."""

    def parts(each: ast.AST) -> list[ast.AST]:
        match each:
            case ast.BinOp(left, _, right):
                return [left, right]
            case ast.UnaryOp(_, inner) | ast.Subscript(inner):
                return [inner]
        return flow.choices(each)

    return not all(parts(each) or _is_plain(flow, each) for each in closure([node], parts))


def _is_plain(flow: Flow, node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        if isinstance(node.func, ast.Name) and not flow.sources(node.func):
            return hasattr(builtins, node.func.id) and node.func.id not in ("abs", "sum", "next")
        return any(name.partition(".")[0] in _NO_ARRAYS for name in flow.full_names(node.func))
    if isinstance(node, ast.Attribute):
        return node.attr in _PLAIN_ATTRIBUTES or bool(flow.full_names(node))
    return isinstance(node, _PLAIN_VALUES)
