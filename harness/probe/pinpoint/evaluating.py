"""Runs a graph: as it is, in float64, or with its numbers nudged in their last place."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.experimental
import jax.numpy as jnp
import numpy as np
from jax import lax

from .graph import LOOPS, Graph, Operation, scan_parts, while_parts
from .values import as_numpy, epsilon, is_inexact

Apply = Callable[[Operation, list[Any]], Sequence[Any]]
# These mean something else in another precision.
_OF_THE_BITS = ("bitcast_convert_type", "nextafter", "reduce_precision")
_SCATTER_OPTIONS = ("dimension_numbers", "indices_are_sorted", "unique_indices", "mode")


def bind(operation: Operation, args: list[Any], params: Any = None) -> Sequence[Any]:
    primitive = operation.primitive
    bound = primitive.get_bind_params(operation.params if params is None else params)
    functions, params = bound if isinstance(bound, tuple) else ((), bound)
    result = primitive.bind(*functions, *args, **params)
    return list(result) if primitive.multiple_results else [result]


def evaluate(
    graph: Graph,
    inputs: Sequence[Any],
    apply: Apply = bind,
    prepare: Callable[[Any], Any] = lambda value: value,
) -> dict[int, Any]:
    """Every value, by its number. Outside `jit`, each operation is compiled alone."""
    given = {**graph.constants, **dict(zip(graph.inputs, inputs))}
    values = {number: prepare(value) for number, value in given.items()}
    for operation in graph.operations:
        results = apply(operation, [values[number] for number in operation.inputs])
        values.update(zip(operation.outputs, results))
    return values


def outputs_of(graph: Graph, *inputs: Any, **how: Any) -> list[Any]:
    values = evaluate(graph, inputs, **how)
    return [values[number] for number in graph.outputs]


def compiled(graph: Graph) -> Any:
    return jax.jit(functools.partial(outputs_of, graph))


class Nudged:
    """A graph that runs with its inputs, and those of its loops, moved in their last place."""

    def __init__(self, graph: Graph) -> None:
        def run(seed: Any, ulps: Any, *inputs: Any) -> list[Any]:
            def apply(operation: Operation, args: list[Any]) -> Sequence[Any]:
                is_loop = operation.name in LOOPS
                return bind(
                    operation, [nudge(x, seed, ulps[-1]) for x in args] if is_loop else args
                )

            moved = [nudge(value, seed + n, ulps[n]) for n, value in enumerate(inputs)]
            return outputs_of(graph, *moved, apply=apply)

        self._function = jax.jit(run)
        # What to move: each input, and last the loops'. A check in the graph may forbid some, as
        # that a solver's last time to save lies before its end.
        count = len(graph.inputs)
        self._choices = [np.ones(count + 1)]
        self._choices += [
            np.eye(count + 1)[place]
            for place, number in enumerate(graph.inputs)
            if is_inexact(graph.avals[number].dtype) and graph.avals[number].shape
        ]

    def __call__(self, seed: int, ulps: int, inputs: Sequence[Any]) -> list[Any]:
        while True:
            try:
                moves = np.float32(ulps * self._choices[0])
                return list(
                    map(
                        as_numpy,
                        jax.block_until_ready(self._function(np.uint32(seed), moves, *inputs)),
                    )
                )
            except (RuntimeError, ValueError):
                if len(self._choices) == 1:
                    raise
                del self._choices[0]


def nudge(value: Any, seed: Any, ulps: Any) -> Any:
    """Moves each element up or down by so many units in its last place."""
    dtype = getattr(value, "dtype", None)
    if dtype is None or not is_inexact(dtype):
        return value
    places = lax.iota(np.uint32, value.size).reshape(value.shape)
    bits = (places + jnp.asarray(seed, np.uint32) * np.uint32(40503)) * np.uint32(2654435761)
    bits = (bits ^ (bits >> 15)) * np.uint32(2246822519)
    step = jnp.where(bits >> 31, ulps, -ulps) * epsilon(dtype)
    return lax.mul(value, (1 + step).astype(dtype))


def float64() -> Any:
    """The context in which `widened` and `apply_wide` work."""
    home = jax if hasattr(jax, "enable_x64") else jax.experimental
    return home.enable_x64(True)


def evaluate_wide(graph: Graph, inputs: Sequence[Any]) -> dict[int, Any]:
    """As `evaluate`, with every float in 64 bits."""
    return evaluate(graph, inputs, functools.partial(_apply_wide, graph), widened)


def outputs_wide(graph: Graph, *inputs: Any) -> list[Any]:
    values = evaluate_wide(graph, inputs)
    return [values[number] for number in graph.outputs]


def widened(value: Any) -> Any:
    dtype = getattr(value, "dtype", None)
    return value.astype(_wide_dtype(dtype)) if dtype is not None and is_inexact(dtype) else value


def _wide_dtype(dtype: Any) -> Any:
    return np.dtype(np.complex128 if jnp.issubdtype(dtype, np.complexfloating) else np.float64)


def _apply_wide(graph: Graph, operation: Operation, args: list[Any]) -> Sequence[Any]:
    name, params = operation.name, operation.params
    if name in LOOPS:
        return _loop_wide(operation, args)
    if name.startswith("scatter"):
        options = {key: params[key] for key in _SCATTER_OPTIONS}
        return [getattr(lax, name.replace("-", "_"))(*args, **options)]
    has_types_of_its_own = any(hasattr(v, "eqns") or "callback" in k for k, v in params.items())
    if name in _OF_THE_BITS or has_types_of_its_own or name == "ffi_call":
        dtypes = [graph.avals[number].dtype for number in operation.inputs]
        args = [x.astype(d) if is_inexact(d) else x for x, d in zip(args, dtypes)]
        return list(map(widened, bind(operation, args)))
    wider = {
        k: _wide_dtype(v) for k, v in params.items() if isinstance(v, np.dtype) and is_inexact(v)
    }
    return bind(operation, args, {**params, **wider})


def _loop_wide(operation: Operation, args: list[Any]) -> Sequence[Any]:
    params = operation.params

    def function(jaxpr: Any) -> Callable[..., list[Any]]:
        return functools.partial(outputs_wide, Graph.of(jaxpr, operation.scope))

    if operation.name == "cond":
        return list(lax.switch(args[0], list(map(function, params["branches"])), *args[1:]))
    if operation.name == "while":
        for_condition, for_body, carry = while_parts(params, args)
        condition, body = function(params["cond_jaxpr"]), function(params["body_jaxpr"])

        def step(old: list[Any]) -> list[Any]:
            # Under vmap the condition is an array, and the rows that have ended stay as they are.
            [going], new = condition(*for_condition, *old), body(*for_body, *old)
            return keep_ended(going, new, old)

        return list(
            lax.while_loop(lambda c: jnp.any(condition(*for_condition, *c)[0]), step, carry)
        )
    constants, carry, walked = scan_parts(params, args)
    body = function(params["jaxpr"])

    def scan_step(old: list[Any], slices: list[Any]) -> tuple[list[Any], list[Any]]:
        results = body(*constants, *old, *slices)
        return results[: len(old)], results[len(old) :]

    last, stacked = lax.scan(scan_step, carry, walked, params["length"], params["reverse"])
    return [*last, *stacked]


def keep_ended(going: Any, new: Sequence[Any], old: Sequence[Any]) -> list[Any]:
    if not np.ndim(going):
        return list(new)
    shapes = (going.shape + (1,) * (np.ndim(each) - going.ndim) for each in new)
    return [jnp.where(going.reshape(shape), a, b) for shape, a, b in zip(shapes, new, old)]
