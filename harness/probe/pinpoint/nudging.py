"""Runs a program with the computations that two releases round differently nudged as much."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .calls import Call, Calls
from .evaluating import Nudged
from .graph import LOOPS, Graph, Scope
from .values import as_numpy, epsilon, is_inexact, like


class Watcher(Calls):
    def __init__(self, task: dict[str, Any], tell: Callable[..., None]) -> None:
        super().__init__(task, tell)
        self._keys = {tuple(key) for key in task["keys"]}
        self._random = np.random.default_rng(task["seed"])
        # By jaxpr: itself, and its nudged function if it has a loop.
        self._functions: dict[int, tuple[Any, Any]] = {}

    def on_call(self, call: Call) -> list[Any]:
        if call.key not in self._keys:
            return call.run()
        call.keep_inputs()
        outputs = call.run()
        with self.aside():
            function = None if call.name.startswith("grad(") else self._with_nudged_loops(call)
            if function is None:
                return [self._nudged(each) for each in outputs]
            moved = function(self._random.integers(2**31), self.task["ulps"], call.args)
            return [like(old, new) for old, new in zip(outputs, moved)]

    def _with_nudged_loops(self, call: Call) -> Any:
        """A loop amplifies what it starts from, so nudging its results would show too little."""
        jaxpr = call.jaxpr()
        if id(jaxpr) not in self._functions:
            graph = Graph.of(jaxpr, Scope.here(self.root))
            has_loops = any(each.name in LOOPS for each in graph.operations)
            self._functions[id(jaxpr)] = jaxpr, Nudged(graph) if has_loops else None
        return self._functions[id(jaxpr)][1]

    def _nudged(self, value: Any) -> Any:
        array = as_numpy(value)
        if not is_inexact(array.dtype):
            return value
        step = self.task["ulps"] * epsilon(array.dtype) * self._random.choice([-1, 1], array.shape)
        return like(value, (array * (1 + step)).astype(array.dtype))

    def finish(self) -> None:
        self.tell(calls=self.count)
