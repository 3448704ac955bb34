"""What is written of a call's arguments: which are given, their values, and what they come from."""

import ast
import math
import re
from collections.abc import Iterable, Iterator, Sequence

from harness.corpus.marks import ANY_ARGUMENT
from harness.workflows.audit.relevance.flow import Arguments, Flow, Function, closure

# The result of each has the values of its arguments.
_CONVERSION = re.compile(r"(as)?array|stack|append|linspace|(b?float|u?int|complex)\d*")
_CONSTANTS = {"inf": math.inf, "nan": math.nan}
_MAKE_KEYS = ("key", "PRNGKey", "split", "fold_in")


def arguments_named(flow: Flow, calls: Iterable[Arguments], names: Sequence[str]) -> list[ast.AST]:
    """The arguments that have one of these keywords or places, unless they are just `None`."""
    found: list[ast.AST] = []
    for call in calls:
        numbered = [(str(place), value) for place, value in enumerate(call.positional, 1)]
        for name, value in (*numbered, *_keywords(flow, call.keywords)):
            if name in names or ANY_ARGUMENT in names:
                found.append(value)
    return [each for each in found if not (isinstance(each, ast.Constant) and each.value is None)]


def _keywords(flow: Flow, keywords: Iterable[ast.keyword]) -> Iterator[tuple[object, ast.expr]]:
    for keyword in keywords:
        for each in [keyword] if keyword.arg else closure([keyword.value], flow.choices):
            match each:
                case ast.keyword(name, value):
                    yield name, value
                case ast.Call(func=ast.Name(id="dict"), keywords=inner):
                    yield from ((one.arg, one.value) for one in inner)
                case ast.Dict(keys, values):
                    names = (getattr(key, "value", None) for key in keys)
                    yield from zip(names, values, strict=True)


def literals(flow: Flow, nodes: Iterable[ast.AST]) -> list[object]:
    """The written values that these expressions may have, or may hold as elements."""

    def step(node: ast.AST) -> Sequence[ast.AST]:
        match node:
            case ast.List(parts) | ast.Tuple(parts):
                return parts
            case ast.Call(func, arguments) if flow.last_name(func) in ("full", "full_like"):
                return arguments[1:2]
            case ast.Call(func, arguments) if _CONVERSION.fullmatch(flow.last_name(func)):
                return arguments[:2]
        return flow.choices(node)

    return written_values(flow, closure(nodes, step))


def written_values(flow: Flow, nodes: Iterable[ast.AST]) -> list[object]:
    """The values of those nodes that are constants, with their signs."""
    values: list[object] = []
    for node in nodes:
        match node:
            case ast.UnaryOp(ast.USub(), inner):
                positive = (_constant(flow, each) for each in closure([inner], flow.choices))
                values += [-each for each in positive if isinstance(each, int | float)]
            case _ if (value := _constant(flow, node)) is not None:
                values.append(value)
    return values


def _constant(flow: Flow, node: ast.AST) -> object:
    match node:
        case ast.Constant(value):
            return value
        case ast.Tuple([]) | ast.List([]):
            return ()
        case ast.Call(ast.Name(id="float"), [ast.Constant("inf" | "-inf" | "nan" as text)]):
            return float(str(text))
    return _CONSTANTS.get(flow.last_name(node))


def inputs(flow: Flow, nodes: Iterable[ast.AST]) -> list[ast.AST]:
    """All that these expressions are computed from."""

    def step(node: ast.AST) -> Iterable[ast.AST]:
        if isinstance(node, Function):
            return flow.inner[node].returns
        match node:
            case ast.ClassDef() | ast.arg() | ast.UnaryOp(ast.USub(), ast.Constant()):
                return []
            case ast.Call(func, arguments, keywords) if _is_a_draw(flow, func):
                # What is drawn has nothing of its key.
                return [*arguments[1:], *keywords]
        return flow.sources(node) or ast.iter_child_nodes(node)

    return closure(nodes, step)


def _is_a_draw(flow: Flow, function: ast.AST) -> bool:
    names = (name.rpartition(".") for name in flow.full_names(function))
    return any(module == "jax.random" and name not in _MAKE_KEYS for module, _, name in names)
