"""Which parts of some code run under a transformation, such as `grad`."""

import ast
from collections.abc import Iterable, Iterator

from harness.corpus.marks import TRANSFORMATIONS
from harness.workflows.audit.relevance.flow import Flow, Function

_ALL = {name for names in TRANSFORMATIONS.values() for name in names}


def nodes_under(flow: Flow, transformation: str) -> set[ast.AST]:
    """The nodes of the functions that are given to it, and of all that those may call."""
    given = [value for _, value in _given_to(flow, transformation)]
    if transformation == "hessian":
        once = nodes_under(flow, "grad")
        given += [value for name, value in _given_to(flow, "grad") if name in once]
    return _running(flow, given)


def _given_to(flow: Flow, transformation: str) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each name of the transformation in the code, with each thing that it is applied to."""
    names = TRANSFORMATIONS[transformation]
    for name, calls in flow.called_with.items():
        if flow.last_name(name) in names:
            for given in calls.values():
                yield from ((name, value) for value in given.positional)
                yield from ((name, keyword.value) for keyword in given.keywords)
    for function in flow.inner:
        for decorator in getattr(function, "decorator_list", ()):
            for name in ast.walk(decorator):
                if flow.last_name(name) in names:
                    yield name, function


def _running(flow: Flow, given: Iterable[ast.AST]) -> set[ast.AST]:
    """A value that is made outside runs nothing inside, unless it is a function or an instance."""
    running: set[ast.AST] = set()
    values, seen = list(given), set()
    while values:
        value = values.pop()
        if value in seen:
            continue
        seen.add(value)
        if isinstance(value, Function | ast.ClassDef):
            inside = list(ast.walk(value))
            running.update(inside)
            values += [source for node in inside for source in flow.sources(node)]
        elif isinstance(value, ast.Call):
            if _wraps_a_function(flow, value):
                running.add(value.func)
            values += [*value.args, *value.keywords, *_made_by(flow, value)]
        else:
            running.add(value)
            values += flow.sources(value) or ast.iter_child_nodes(value)
    return running


def _wraps_a_function(flow: Flow, call: ast.Call) -> bool:
    wrapped = flow.functions(call.args[0]) if call.args else []
    return flow.last_name(call.func) in _ALL or any(isinstance(f, Function) for f in wrapped)


def _made_by(flow: Flow, call: ast.Call) -> Iterator[ast.AST]:
    for function in flow.functions(call.func):
        if isinstance(function, ast.ClassDef):
            yield function
        elif isinstance(function, Function):
            yield from flow.inner[function].returns
