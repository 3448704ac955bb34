"""Holds the gradients that one call takes against finite differences in float64.

The first release saves its gradients. The second finds one that it gives otherwise for the same
arguments, and measures the function's slope in the direction in which the two differ.
"""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from . import writing
from .calls import Call, Calls
from .evaluating import evaluate, float64, outputs_of, outputs_wide
from .graph import Graph, Scope
from .messages import load, save
from .values import as_numpy, error, is_close, is_inexact, too_much, wide

MOST_BYTES = 300_000_000
MOST_SAMPLES = 200
# Of the arguments' size.
STEP = 1e-6


class Watcher(Calls):
    def __init__(self, task: dict[str, Any], tell: Callable[..., None]) -> None:
        super().__init__(task, tell)
        self._is_collecting = False
        self._bytes = 0
        # The function's jaxpr, where it was differentiated, its closure, arguments and gradient.
        self._samples: list[tuple[Any, Scope, list[Any], list[Any], list[Any]]] = []

    def on_gradient(self, function: Callable[..., Any], args: Any, gradient: Any) -> None:
        if not self._is_collecting and jax._src.core.trace_state_clean():
            return
        with self.aside():
            closed = jax.make_jaxpr(function)(*args)
        scope = Scope.here(self.root)
        leaves = [jax.tree_util.tree_leaves(each) for each in (args, gradient)]
        jax.debug.callback(functools.partial(self._keep, closed, scope), closed.consts, *leaves)

    def _keep(self, closed: Any, scope: Scope, closure: Any, args: Any, gradient: Any) -> None:
        if self._is_collecting and self._bytes < MOST_BYTES and len(self._samples) < MOST_SAMPLES:
            args, gradient = ([np.array(as_numpy(x)) for x in each] for each in (args, gradient))
            self._bytes += 2 * sum(each.nbytes for each in args)
            self._samples.append((closed, scope, list(closure), args, gradient))

    def on_call(self, call: Call) -> list[Any]:
        if [list(call.key), call.occurrence] != [self.task["key"], self.task["turn"]]:
            return call.run()
        self._is_collecting = True
        jax.block_until_ready(call.run())
        jax.effects_barrier()
        with self.aside():
            if os.path.exists(self.task["gradients"]):
                self.tell(**self._judged(load(self.task["gradients"])))
            else:
                save(self.task["gradients"], [(*s[3:], _value_of(*s[:4])) for s in self._samples])
        # The rest of the program has nothing to add.
        os._exit(0)

    def _judged(self, theirs: list[Any]) -> dict[str, Any]:
        for (their_args, first, value), (closed, scope, closure, args, second) in zip(
            theirs, self._samples
        ):
            if len(args) != len(their_args) or not all(map(is_close, args, their_args)):
                break
            if all(error(a, b) <= too_much(a.dtype) for a, b in zip(first, second)):
                continue
            # Finite differences would take this release's function for the right one.
            if not is_close(value, _value_of(closed, scope, closure, args)):
                return {"value_differs": True}
            graph = _graph_of(closed, scope, closure)
            values = evaluate(graph, args)
            save(self.task["candidates"], writing.of_a_gradient(graph, values, self.task["at"]))
            return _by_finite_differences(graph, args, [first, second])
        return {}


def _graph_of(closed: Any, scope: Scope, closure: list[Any]) -> Graph:
    graph = Graph.of(closed, scope)
    # They were tracers when the function was traced.
    graph.constants.update(zip(graph.closure, closure))
    return graph


def _value_of(closed: Any, scope: Scope, closure: list[Any], args: list[Any]) -> Any:
    return as_numpy(outputs_of(_graph_of(closed, scope, closure), *args)[0])


def _by_finite_differences(graph: Graph, args: list[Any], gradients: list[Any]) -> dict[str, Any]:
    if any(np.iscomplexobj(each) or not is_inexact(each.dtype) for each in args):
        return {}
    first, second = ([wide(each) for each in gradient] for gradient in gradients)
    broken = [np.isfinite(a) != np.isfinite(b) for a, b in zip(first, second)]
    if any(each.any() for each in broken):
        finite = [np.where(np.isfinite(a), a, b) for a, b in zip(first, second)]
        direction = [np.where(x < 0, -1.0, 1.0) * where for x, where in zip(finite, broken)]
    else:
        direction = [np.nan_to_num(a - b) for a, b in zip(first, second)]
    length = np.sqrt(sum(np.sum(each**2) for each in direction))
    direction = [each / length for each in direction]
    step = STEP * max(
        1.0,
        *(float(np.max(np.abs(wide(x) * (d != 0)), initial=0)) for x, d in zip(args, direction)),
    )

    def value(distance: float) -> float:
        with float64():
            [result] = outputs_wide(
                graph, *(wide(x) + distance * d for x, d in zip(args, direction))
            )
        return float(as_numpy(result))

    behind, here, ahead = value(-step), value(0.0), value(step)
    slope, bend = (ahead - behind) / (2 * step), abs(ahead - 2 * here + behind) / step
    slopes = [
        float(sum(np.sum(np.where(d != 0, g * d, 0.0)) for g, d in zip(gradient, direction)))
        for gradient in (first, second)
    ]
    apart = abs(slopes[0] - slopes[1])
    scale = apart if np.isfinite(apart) else abs(slope) + 1e-3
    right = [n for n in (0, 1) if abs(slopes[n] - slope) < scale / 20]
    # At a kink, more than one gradient is right.
    is_smooth = bend < scale / 20
    shown = {"slopes": [f"{each:.6g}" for each in (*slopes, slope)], "is_at_a_kink": not is_smooth}
    return {**shown, "wrong": 1 - right[0]} if is_smooth and len(right) == 1 else shown
