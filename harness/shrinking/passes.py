"""The passes that make a program smaller. An edit names some nodes, and what replaces each."""

import ast
import copy
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from harness.corpus.names import Definition, name_bound_by, used
from harness.corpus.script import is_import
from harness.shrinking.analysis import blocks

# None takes a node out of its list.
Edit = Mapping[Any, ast.AST | list[ast.stmt] | None]


def applied(tree: ast.Module, edit: Edit) -> ast.Module:
    """A copy of the tree with the edit made."""

    def rebuilt(value: object) -> object:
        if isinstance(value, list):
            kept: list[object] = []
            for old in value:
                new = rebuilt(old)
                if isinstance(new, list):
                    kept += new
                elif new is not None or old is None:
                    kept.append(new)
            return kept
        if not isinstance(value, ast.AST):
            return value
        if value in edit:
            return rebuilt(edit[value])
        node = copy.copy(value)
        for name, field in ast.iter_fields(value):
            setattr(node, name, rebuilt(field))
        if getattr(node, "body", None) == [] and not isinstance(node, ast.Module):
            node.body = [ast.Pass()]  # type: ignore[attr-defined]
        return node

    result = rebuilt(tree)
    assert isinstance(result, ast.Module)
    return result


def without_statements(tree: ast.Module) -> Iterator[Edit]:
    """Drops runs of statements: large ones first, and from the end, where what never ran is."""
    for block in blocks(tree):
        # A definition goes by itself once nothing uses it.
        acts = [node for node in block if not is_import(node)]
        size = len(acts) // 2 or 1
        while size:
            for end in range(len(acts), 0, -size):
                yield dict.fromkeys(acts[max(end - size, 0) : end])
            size //= 2


def unwrapped(tree: ast.Module) -> Iterator[Edit]:
    """Drops a block's heading, a decorator, an unpacking or an `assert`, and keeps the rest."""
    for node in ast.walk(tree):
        if isinstance(node, ast.If | ast.For | ast.While | ast.With | ast.Try):
            yield {node: node.body}
            if isinstance(node, ast.For):
                yield from ({node: [turn, *node.body]} for turn in _single_turns(node))
            if not isinstance(node, ast.With) and node.orelse:
                yield {node: node.orelse}
        elif isinstance(node, Definition):
            yield from ({decorator: None} for decorator in node.decorator_list)
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple):
            yield {node: ast.Expr(node.value)}
            names, values = node.targets[0].elts, getattr(node.value, "elts", [])
            for name, value in zip(names, values, strict=False):
                yield {node: ast.Assign([name], value)}
        elif isinstance(node, ast.Assert):
            yield {node: ast.Expr(node.test)}


def _single_turns(loop: ast.For) -> Iterator[ast.stmt]:
    if isinstance(loop.iter, ast.List | ast.Tuple):
        yield from (ast.Assign([loop.target], value) for value in loop.iter.elts[:8])
    elif ast.unparse(loop.iter).startswith("range("):
        yield ast.Assign([loop.target], ast.Constant(0))


def with_plain_values(tree: ast.Module) -> Iterator[Edit]:
    """Puts a number in place of what a variable was given, which frees all that went into it."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and not isinstance(node.value, ast.Constant):
            yield {node.value: ast.Constant(1.0)}


def with_simpler_expressions(tree: ast.Module) -> Iterator[Edit]:
    """Replaces an expression by one of its parts, or by 1."""
    nodes = list(ast.walk(tree))
    fixed = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    fixed |= {id(node.value) for node in nodes if isinstance(node, ast.Attribute | ast.Expr)}
    fixed |= {id(d) for node in nodes if isinstance(node, Definition) for d in node.decorator_list}
    fixed |= {id(getattr(node, "annotation", None)) for node in nodes}
    for node in nodes:
        if not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", 0), ast.Store):
            continue
        yield from ({node: part} for part in _parts(node))
        if id(node) not in fixed and not isinstance(node, ast.Constant):
            yield {node: ast.Constant(1.0)}
            if isinstance(node, ast.Attribute | ast.Name):
                # It may be a count.
                yield {node: ast.Constant(1)}


def _parts(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Call() as subject), args=arguments):
            return [subject, *arguments]
        case ast.Call(args=parts) | ast.BoolOp(values=parts) | ast.Tuple(elts=parts):
            return parts
        case ast.BinOp(left=left, right=right) | ast.IfExp(body=left, orelse=right):
            return [left, right]
        case ast.Compare(left=left, comparators=others):
            return [left, *others]
        case ast.UnaryOp(operand=part) | ast.Subscript(value=part):
            return [part]
    return []


def without_arguments(tree: ast.Module) -> Iterator[Edit]:
    """Drops arguments, elements and entries, and unused parameters with what is passed to them."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(args=arguments, keywords=keywords):
                yield from ({each: None} for each in (*keywords, *arguments[1:]))
            case ast.List(elts=elements) | ast.Tuple(elts=elements) if len(elements) > 1:
                yield dict.fromkeys(elements[1:])
                yield from ({each: None} for each in elements[:8])
            case ast.Dict(keys=keys, values=values):
                pairs = zip(keys[:8], values, strict=False)
                yield from ({key: None, value: None} for key, value in pairs if key)
            case ast.FunctionDef(args=signature) | ast.Lambda(args=signature):
                defaults = dict(zip(signature.args[::-1], signature.defaults[::-1], strict=False))
                for place, parameter in enumerate(signature.args):
                    if parameter.arg not in used(node):
                        calls = _callers(tree, node)
                        passed = [a for call in calls for a in _passed(call, place, parameter)]
                        default = [defaults[parameter]] if parameter in defaults else []
                        yield dict.fromkeys([parameter, *passed, *default])


def _passed(call: ast.Call, place: int, parameter: ast.arg) -> list[ast.expr | ast.keyword]:
    named = (keyword for keyword in call.keywords if keyword.arg == parameter.arg)
    return [*call.args[place:][:1], *named]


def _callers(tree: ast.Module, function: ast.FunctionDef | ast.Lambda) -> list[ast.Call]:
    """Those through a transformation too, like `jax.grad(function)(x)`."""
    mentions = _uses(tree, function.name) if isinstance(function, ast.FunctionDef) else [function]
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [call for call in calls if any(each in mentions for each in ast.walk(call.func))]


def inlined(tree: ast.Module) -> Iterator[Edit]:
    """Moves a variable, or a function that is called once, to the place of its use."""
    bindings = Counter(map(name_bound_by, ast.walk(tree)))
    for block in blocks(tree):
        for place, node in enumerate(block):
            match node:
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    scope = [tree] if bindings[name] == 1 else block[place + 1 :]
                    uses = [use for part in scope for use in _uses(part, name)]
                    if len(uses) == 1 or isinstance(value, ast.Constant | ast.Name):
                        yield {node: None, **{use: copy.deepcopy(value) for use in uses}}
                case ast.FunctionDef(name=name, decorator_list=[]) if len(_uses(tree, name)) == 1:
                    yield from _function_inlined(tree, node)


def _function_inlined(tree: ast.Module, function: ast.FunctionDef) -> Iterator[Edit]:
    *steps, last = function.body
    value = last.value if isinstance(last, ast.Return) else None
    if _uses(function, function.name):
        return
    for call in _calls(tree, function.name):
        given = {
            use: copy.deepcopy(argument)
            for name, argument in _arguments(function, call).items()
            for use in _uses(function, name)
        }
        holder = [n for block in blocks(tree) for n in block if call in ast.walk(n)][-1]
        before = steps if value else function.body
        edit: dict[ast.AST, ast.AST | list[ast.stmt] | None] = {function: None, **given}
        yield edit | {holder: [*before, copy.copy(holder)], call: value or ast.Constant(None)}
    if value and not steps and not _calls(tree, function.name):
        yield {function: None, _uses(tree, function.name)[0]: ast.Lambda(function.args, value)}


def _arguments(function: ast.FunctionDef, call: ast.Call) -> dict[str, ast.expr]:
    """What each parameter is in this call."""
    names = [parameter.arg for parameter in function.args.args]
    defaults = dict(zip(names[::-1], function.args.defaults[::-1], strict=False))
    named = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    return defaults | dict(zip(names, call.args, strict=False)) | named


def with_smaller_numbers(tree: ast.Module) -> Iterator[Edit]:
    """Lowers all uses of one integer together, as the sizes of shapes must agree."""
    places: dict[int, list[ast.AST]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and type(node.value) is int and node.value > 1:
            places.setdefault(node.value, []).append(node)
    for number, nodes in places.items():
        for smaller in sorted({1, 2, number // 2} - {number}):
            yield {node: ast.Constant(smaller) for node in nodes}


def _uses(tree: ast.AST, name: str) -> list[ast.AST]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return [node for node in names if node.id == name and isinstance(node.ctx, ast.Load)]


def _calls(tree: ast.AST, name: str) -> list[ast.Call]:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [call for call in calls if isinstance(call.func, ast.Name) and call.func.id == name]


# Those that gain the most for a trial come first.
PASSES: tuple[Callable[[ast.Module], Iterator[Edit]], ...] = (
    without_statements,
    unwrapped,
    with_plain_values,
    with_simpler_expressions,
    inlined,
    without_arguments,
    with_smaller_numbers,
)
