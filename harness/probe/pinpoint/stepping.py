"""Runs a scan, a while loop or a cond one step at a time."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from .evaluating import compiled, keep_ended
from .graph import Graph, Operation, scan_parts, while_parts
from .values import as_numpy, like


class Stepper:
    """A cond is a loop of one step with no carry."""

    def __init__(self, operation: Operation, operands: Sequence[Any]) -> None:
        params = operation.params
        self.count = 0
        self._walked: list[Any] = []
        self._order: Sequence[int] = range(1)
        self._condition = None
        self._giving: Graph | None = None
        if operation.name == "scan":
            self._constants, self.carry, walked = scan_parts(params, operands)
            self._walked = list(map(_quick_to_slice, walked))
            self._order = range(params["length"])[:: -1 if params["reverse"] else 1]
            body = params["jaxpr"]
        elif operation.name == "while":
            for_condition, self._constants, self.carry = while_parts(params, operands)
            test = _ahead_of_time(Graph.of(params["cond_jaxpr"], operation.scope))
            self._condition = lambda: test(*for_condition, *self.carry)[0]
            body = params["body_jaxpr"]
        else:
            self._constants, self.carry = list(operands[1:]), []
            body = params["branches"][int(np.clip(operands[0], 0, len(params["branches"]) - 1))]
        self.graph = Graph.of(body, operation.scope)
        self._body = _ahead_of_time(self.graph)

    def step(self) -> tuple[list[Any], list[Any]] | None:
        """The next step's inputs and outputs; None after the last."""
        going = np.asarray(self._condition() if self._condition else self.count < len(self._order))
        if not going.any():
            return None
        slices = [each[self._order[self.count]] for each in self._walked]
        inputs = [*self._constants, *self.carry, *slices]
        outputs = self._body(*inputs)
        self.carry = keep_ended(going, outputs[: len(self.carry)], self.carry)
        self.count += 1
        return inputs, outputs

    def giving(self, results: Sequence[int]) -> Graph:
        """The graph of a step with only those results. It is made once, to be compiled once."""
        if self._giving is None:
            self._giving = copy.copy(self.graph)
            self._giving.outputs = [self.graph.outputs[n] for n in results]
        return self._giving

    def force(self, place: int, array: Any) -> None:
        """Replaces one value of the carry."""
        old = self.carry[place]
        self.carry[place] = array if isinstance(old.dtype, np.dtype) else like(old, array)


def _quick_to_slice(value: Any) -> Any:
    return as_numpy(value) if isinstance(value.dtype, np.dtype) else value


def _ahead_of_time(graph: Graph) -> Any:
    """Compiled so, a function keeps the fast path that the watcher has taken from `jit`."""
    shapes = (graph.avals[number] for number in graph.inputs)
    return (
        compiled(graph).lower(*(jax.ShapeDtypeStruct(a.shape, a.dtype) for a in shapes)).compile()
    )
