"""A computation as one flat list of operations, with the functions that it calls written out."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

import jax
import numpy as np

from .places import Frame, Place, current_frames, frames_of, place_in

_CALLS = {"pjit", "jit", "closed_call", "core_call", "remat2", "checkpoint"}
_CALLS |= {"custom_jvp_call", "custom_vjp_call", "custom_vjp_call_jaxpr"}
LOOPS = ("scan", "while", "cond")


class Operation:
    """Its inputs and outputs are numbers of the graph's values."""

    def __init__(self, eqn: Any, inputs: list[int], outputs: list[int], around: Scope) -> None:
        self.name: str = eqn.primitive.name
        self.primitive, self.params = eqn.primitive, eqn.params
        self.inputs, self.outputs = inputs, outputs
        self.scope = around.inside(eqn.source_info)

    @property
    def place(self) -> Place:
        return self.scope.place


class Scope:
    """The stack at which something was traced. It is read only when asked for, which is slow."""

    def __init__(
        self,
        root: str,
        frames: Callable[[], list[Frame]],
        transformations: frozenset[str] = frozenset(),
    ) -> None:
        self.root, self._frames, self._transformations = root, frames, transformations

    @classmethod
    def here(cls, root: str) -> Scope:
        """The stack of the program's call that is being handled."""
        frames = list(current_frames())
        return cls(root, lambda: frames)

    def inside(self, source_info: Any) -> Scope:
        entries = source_info.name_stack.stack
        own = {each.name for each in entries if type(each).__name__ == "Transform"}
        transformations = self._transformations | own
        return Scope(self.root, lambda: frames_of(source_info) + self.frames, transformations)

    @functools.cached_property
    def frames(self) -> list[Frame]:
        return self._frames()

    @functools.cached_property
    def place(self) -> Place:
        return place_in(self.frames, self.root)

    @property
    def is_derivative(self) -> bool:
        return not self._transformations.isdisjoint({"jvp", "transpose"})


class Graph:
    def __init__(self) -> None:
        self.operations: list[Operation] = []
        self.inputs: list[int] = []
        self.outputs: list[int] = []
        self.constants: dict[int, Any] = {}
        # The constants that the outermost function closes over, in its order.
        self.closure: list[int] = []
        # The shape and dtype of each value, by its number.
        self.avals: list[Any] = []

    @classmethod
    def of(cls, jaxpr: Any, scope: Scope) -> Graph:
        graph = cls()
        graph.inputs = [graph._new(var.aval) for var in getattr(jaxpr, "jaxpr", jaxpr).invars]
        start = len(graph.avals)
        graph.closure = list(range(start, start + len(getattr(jaxpr, "consts", ()))))
        graph.outputs = graph._write_out(jaxpr, graph.inputs, scope)
        # That drops what only prints, and what nothing uses.
        graph.operations = graph.behind(graph.outputs)
        return graph

    def _new(self, aval: Any) -> int:
        self.avals.append(aval)
        return len(self.avals) - 1

    def _constant(self, value: Any, aval: Any) -> int:
        is_plain = isinstance(getattr(aval, "dtype", None), np.dtype)
        is_plain = is_plain and not isinstance(value, jax.core.Tracer)
        self.constants[len(self.avals)] = np.asarray(value, aval.dtype) if is_plain else value
        return self._new(aval)

    def _write_out(self, closed: Any, inputs: Sequence[int], scope: Scope) -> list[int]:
        jaxpr = getattr(closed, "jaxpr", closed)
        numbers = dict(zip(jaxpr.invars, inputs))
        for var, value in zip(jaxpr.constvars, getattr(closed, "consts", ())):
            numbers[var] = self._constant(value, var.aval)

        def read(var: Any) -> int:
            return self._constant(var.val, var.aval) if hasattr(var, "val") else numbers[var]

        for eqn in jaxpr.eqns:
            called, operands = _called_by(eqn, list(map(read, eqn.invars)))
            if called is not None:
                results = self._write_out(called, operands, scope.inside(eqn.source_info))
            else:
                results = [self._new(var.aval) for var in eqn.outvars]
                self.operations.append(Operation(eqn, operands, results, scope))
            numbers.update(zip(eqn.outvars, results))
        return list(map(read, jaxpr.outvars))

    def behind(
        self, values: Iterable[int], goes_on: Callable[[int, Operation], bool] = lambda *_: True
    ) -> list[Operation]:
        """The operations that the values depend on, in order. `goes_on` is asked of each value."""
        wanted, found = set(values), []
        for operation in reversed(self.operations):
            if any(each in wanted and goes_on(each, operation) for each in operation.outputs):
                found.append(operation)
                wanted.update(operation.inputs)
        return found[::-1]

    def part(self, operations: Sequence[Operation], outputs: Collection[int] = ()) -> Graph:
        """Some operations by themselves. Without `outputs`, it gives what none of them takes."""
        made = [value for operation in operations for value in operation.outputs]
        taken = dict.fromkeys(value for operation in operations for value in operation.inputs)
        graph = Graph()
        graph.operations, graph.avals = list(operations), self.avals
        graph.constants = {n: self.constants[n] for n in (*taken, *outputs) if n in self.constants}
        graph.outputs = list(outputs) or [value for value in made if value not in taken]
        needed = dict.fromkeys([*taken, *graph.outputs])
        graph.inputs = [n for n in needed if n not in {*made, *graph.constants}]
        return graph

    def with_constants(self, operation: Operation, values: Sequence[Any]) -> Graph:
        """The same, with these values in place of one operation's results."""
        graph = Graph()
        vars(graph).update(vars(self))
        graph.constants = {**self.constants, **dict(zip(operation.outputs, values))}
        graph.operations = [each for each in self.operations if each is not operation]
        return graph


def _called_by(eqn: Any, operands: list[int]) -> tuple[Any, list[int]]:
    """The jaxpr that an equation only calls, and its operands; None for any other equation."""
    params = eqn.params
    if eqn.primitive.name in _CALLS:
        names = ("jaxpr", "call_jaxpr", "fun_jaxpr")
        return next((params[name] for name in names if name in params), None), operands
    if eqn.primitive.name == "custom_linear_solve":
        counts = params["const_lengths"]
        start = counts.matvec + counts.vecmat
        own = operands[start : start + counts.solve]
        return params["jaxprs"].solve, own + operands[sum(counts) :]
    return None, operands


def scan_parts(params: Any, operands: Sequence[Any]) -> list[list[Any]]:
    """A scan's operands as its constants, its carry, and the arrays that it walks."""
    if "ft_in" in params:
        return [list(part) for part in params["ft_in"].update(list(operands)).unpack()]
    start, end = params["num_consts"], params["num_consts"] + params["num_carry"]
    return [list(operands[:start]), list(operands[start:end]), list(operands[end:])]


def while_parts(params: Any, operands: Sequence[Any]) -> list[list[Any]]:
    """A while loop's operands as its condition's constants, its body's, and its carry."""
    start, end = params["cond_nconsts"], params["cond_nconsts"] + params["body_nconsts"]
    return [list(operands[:start]), list(operands[start:end]), list(operands[end:])]
