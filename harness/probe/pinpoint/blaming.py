"""Finds, within one release's graph, the fewest operations behind an output that differs.

A value that passes from one line of source to another means the same in every release, though each
may trace other operations within the line. So those values, the crossings, are what is compared.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import writing
from .evaluating import compiled, float64, outputs_wide
from .functions import functions_called
from .graph import Graph, Operation
from .values import as_numpy, error, gaps, is_close, is_inexact, sizes, too_much

if TYPE_CHECKING:
    from .side import Subject

# Two float64 results of one formula agree far better, even where a constant was rounded to 32 bits.
WIDE_TOLERANCE = 3e-6
MOST_COMPILES = 200
# They move numbers, and compute none.
_PLUMBING = ("broadcast_in_dim", "convert_element_type", "reshape", "squeeze", "transpose", "copy")
_NUMPY_NAMES = {"asin": "arcsin", "acos": "arccos", "atan": "arctan", "atan2": "arctan2"}
_NUMPY_NAMES |= {"asinh": "arcsinh", "acosh": "arccosh", "atanh": "arctanh", "pow": "power"}
_SAME_IN_NUMPY = ("exp", "exp2", "expm1", "log", "log1p", "sqrt", "cbrt", "sin", "cos", "tan")
_NUMPY_NAMES |= {name: name for name in (*_SAME_IN_NUMPY, "sinh", "cosh", "tanh", "abs")}


def crossings(subject: Subject) -> list[tuple[int, Any]]:
    """Each crossing's line in the user's code, and its value in float64."""
    return [
        (_line(operation), subject.wide[n]) for n, operation in _crossings(subject.graph).items()
    ]


def other_meaning(
    subject: Subject, output: int, theirs: list[tuple[int, Any]], their_inputs: list[Any]
) -> dict[str, Any]:
    """The first line that gives, even in float64, a value which the other release's does not."""
    graph, crossing = subject.graph, _crossings(subject.graph)

    def is_theirs(number: int) -> bool:
        value, line = subject.wide[number], _line(crossing[number])
        return any(its == line and is_close(value, each, WIDE_TOLERANCE) for its, each in theirs)

    found = _first_bad_line(subject, output, lambda number: not is_theirs(number))
    if found is None:
        return whole(subject)
    number, operations = found
    taken = {n for operation in operations for n in operation.inputs} & set(graph.inputs)
    cause = _cause(subject, operations, number, crossing[number])
    # In a loop, the step may have been handed what differs.
    cause["is_upstream"] = not all(
        any(is_close(subject.wide[n], each, 1e-4) for each in their_inputs) for n in taken
    )
    cause["numpy_agrees"] = _numpy_agrees(subject, operations)
    return cause


def own_error(subject: Subject, output: int, where: Any) -> dict[str, Any]:
    """Why this release's output lies far from its own float64: by a fusion, or by one line."""
    number = subject.graph.outputs[output]
    got, alone, right = (
        subject.outputs[output],
        as_numpy(subject.alone[number]),
        subject.wide[number],
    )
    if np.max(gaps(alone, right)[where]) < np.max(gaps(got, right)[where]) / 30:
        return {**_fusion(subject, number), "reference": writing.ONE_BY_ONE, "is_in_a_fusion": True}

    def is_off(each: int) -> bool:
        return _is_far(as_numpy(subject.alone[each]), subject.wide[each])

    found = _first_bad_line(subject, output, is_off)
    if found is None:
        return {**whole(subject), "reference": "float64"}
    number, operations = found
    line = subject.graph.part(operations, [number])
    with float64():
        [exact] = map(as_numpy, outputs_wide(line, *(subject.alone[n] for n in line.inputs)))
    if not _is_far(as_numpy(subject.alone[number]), exact):
        # From its own inputs the line is right: it only amplifies their rounding, as a tie does.
        return {}
    return {**_cause(subject, operations, number, operations[-1]), "reference": "float64"}


def whole(subject: Subject) -> dict[str, Any]:
    """All of a subject, where no part of it can be blamed."""
    operations = subject.graph.operations
    names = list(dict.fromkeys(each.name for each in operations))
    place = operations[0].place.as_dict() if len(operations) == 1 else {}
    return {**place, "operations": names if len(names) <= 3 else [], "candidates": []}


def _line(operation: Operation) -> int:
    return operation.place.user.line if operation.place.user else 0


def _crossings(graph: Graph) -> dict[int, Operation]:
    makers = {number: operation for operation in graph.operations for number in operation.outputs}
    crossing = set(graph.outputs)
    for operation in graph.operations:
        crossing.update(
            n for n in operation.inputs if n in makers and makers[n].place != operation.place
        )
    return {number: maker for number, maker in makers.items() if number in crossing}


def _first_bad_line(
    subject: Subject, output: int, is_bad: Callable[[int], bool]
) -> tuple[int, list[Operation]] | None:
    """Walks back from an output through bad crossings. Gives the first, with its operations."""
    graph, crossing, bad = subject.graph, _crossings(subject.graph), set()

    def goes_on(number: int, _: Operation) -> bool:
        if number in crossing and is_bad(number):
            bad.add(number)
        return number in bad or number not in crossing

    graph.behind([graph.outputs[output]], goes_on)
    if not bad:
        return None
    first = min(bad)
    return first, graph.behind([first], lambda _, each: each.place == crossing[first].place)


def _is_far(value: Any, right: Any) -> bool:
    """Whether an element has lost half its digits, and not only beside a much larger one."""
    if not is_inexact(value.dtype):
        return bool(np.any(value != right))
    rounded = right.astype(value.dtype)
    return bool(np.any(gaps(value, rounded) > too_much(value.dtype) * sizes(value, rounded)))


def _fusion(subject: Subject, number: int) -> dict[str, Any]:
    """Takes out operations for as long as the rest, compiled together, still differs."""
    graph, compiles = subject.graph, 0

    def wrong_value(operations: Sequence[Operation]) -> int | None:
        nonlocal compiles
        compiles += 1
        part = graph.part(operations)
        results = compiled(part)(*(subject.alone[n] for n in part.inputs))
        for each, result in zip(part.outputs, map(as_numpy, results)):
            if error(result, as_numpy(subject.alone[each])) > too_much(result.dtype):
                return each
        return None

    choices = (graph.behind([number]), graph.operations)
    operations, wrong = next(((ops, n) for ops in choices if (n := wrong_value(ops))), ([], None))
    if wrong is None:
        return whole(subject)
    size = (len(operations) + 1) // 2
    while size and compiles < MOST_COMPILES:
        for start in reversed(range(0, len(operations), size)):
            rest = operations[:start] + operations[start + size :]
            if rest and compiles < MOST_COMPILES and (still := wrong_value(rest)) is not None:
                operations, wrong = rest, still
        size //= 2
    computing = [each for each in operations if each.name not in _PLUMBING] or operations
    [(place, _)] = Counter(each.place for each in computing).most_common(1)
    at = next(each for each in computing if each.place == place)
    candidates = writing.of_a_fusion(graph.part(operations), subject.alone, wrong)
    return {**_described(operations, at), "candidates": candidates}


def _cause(
    subject: Subject, operations: list[Operation], number: int, at: Operation
) -> dict[str, Any]:
    candidates = writing.of_a_line(subject.graph.part(operations, [number]), subject.alone)
    return {**_described(operations, at), "candidates": candidates}


def _described(operations: Sequence[Operation], at: Operation) -> dict[str, Any]:
    computing = [each for each in operations if each.name not in _PLUMBING] or operations
    return {
        **at.place.as_dict(),
        "operations": list(dict.fromkeys(each.name for each in computing)),
        "is_derivative": at.scope.is_derivative,
        "functions": functions_called(at.scope),
    }


def _numpy_agrees(subject: Subject, operations: Sequence[Operation]) -> bool | None:
    """False if NumPy gives another value for one of them; None if it has none of them."""
    known = [each for each in operations if each.name in _NUMPY_NAMES]
    for each in known:
        right = getattr(np, _NUMPY_NAMES[each.name])(*(subject.wide[n] for n in each.inputs))
        if not is_close(subject.wide[each.outputs[0]], np.asarray(right), WIDE_TOLERANCE):
            return False
    return True if known else None
