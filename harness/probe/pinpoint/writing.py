"""Writes some operations as Python. Each result is a guess, which reproducing.py then tries.

A candidate has the `body` of a function `f`, its `arguments` and the `constants` that it closes
over, both by name, and an expression for what is `got`. With a reference it has one for `wanted`.
"""

from __future__ import annotations

import enum
import inspect
import itertools
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from jax import lax

from .graph import Graph, Operation
from .values import as_numpy, is_inexact

Candidate = dict[str, Any]
MOST_LINES = 25
ONE_BY_ONE = "operation by operation"
_REDUCTIONS = {"sum": "sum", "max": "max", "min": "min", "prod": "prod", "and": "all", "or": "any"}
_RENAMED = {"add_any": "add", "iota": "broadcasted_iota", "copy": "stop_gradient"}
_RENAMED |= {name: f"bitwise_{name}" for name in ("and", "or", "xor", "not")}


def of_a_fusion(part: Graph, values: dict[int, Any], wrong: int) -> list[Candidate]:
    candidate = _of_operations(part, values)
    if candidate is None:
        return []
    place = f"[{part.outputs.index(wrong)}]" if len(part.outputs) > 1 else ""
    call = f"({', '.join(candidate['arguments'])}){place}"
    return [
        {**candidate, "got": f"jax.jit(f){call}", "wanted": f"f{call}", "reference": ONE_BY_ONE}
    ]


def of_a_line(part: Graph, values: dict[int, Any]) -> list[Candidate]:
    candidate = _of_operations(part, values)
    return [jitted(candidate)] if candidate else []


def of_a_gradient(graph: Graph, values: dict[int, Any], at: dict[str, Any]) -> list[Candidate]:
    """The gradient of one line of a function."""
    part = graph.part([each for each in graph.operations if each.place.as_dict() == at])
    part.outputs = [n for n in part.outputs if is_inexact(graph.avals[n].dtype)][-1:]
    candidate = _of_operations(part, values) if part.outputs else None
    return gradients_of(candidate) if candidate else []


def jitted(candidate: Candidate) -> Candidate:
    return {**candidate, "got": f"jax.jit(f)({', '.join(candidate['arguments'])})"}


def gradients_of(candidate: Candidate) -> list[Candidate]:
    """One for each argument that is a float."""
    names = ", ".join(candidate["arguments"])
    return [
        {
            **candidate,
            "got": f"jax.jit(jax.grad(lambda *args: f(*args).sum(), {place}))({names})",
            "is_a_gradient": True,
        }
        for place, array in enumerate(candidate["arguments"].values())
        if is_inexact(array.dtype)
    ]


def _as_data(arguments: dict[str, Any], constants: dict[str, Any]) -> Candidate:
    keys = [
        name for name, x in {**arguments, **constants}.items() if not isinstance(x.dtype, np.dtype)
    ]
    return {
        "arguments": {name: as_numpy(value) for name, value in arguments.items()},
        "constants": {name: as_numpy(value) for name, value in constants.items()},
        "keys": keys,
    }


def _of_operations(part: Graph, values: dict[int, Any]) -> Candidate | None:
    if len(part.operations) > MOST_LINES:
        return None
    # Not f, which is the function.
    letters = (f"{c}{n or ''}" for n in itertools.count() for c in "abcdeghkmnpqrstuvwxyz")
    names = {n: next(letters) for n in part.inputs}
    arguments = {names[n]: values[n] for n in part.inputs}
    constants = {}
    for number, value in part.constants.items():
        if np.ndim(value) == 0 and isinstance(value.dtype, np.dtype):
            names[number] = f"jnp.{value.dtype.name.replace('bool', 'bool_')}({literal(value)})"
        else:
            names[number] = next(letters)
            constants[names[number]] = value
    body = []
    for operation in part.operations:
        call = _call_of(operation, [names[n] for n in operation.inputs])
        if call is None:
            return None
        names.update({n: next(letters) for n in operation.outputs})
        targets = ", ".join(names[n] for n in operation.outputs)
        body.append(
            f"[{targets}] = {call}"
            if operation.primitive.multiple_results
            else f"{targets} = {call}"
        )
    body.append(f"return {', '.join(names[n] for n in part.outputs)}")
    return {**_as_data(arguments, constants), "body": body}


def _call_of(operation: Operation, args: list[str]) -> str | None:
    name, params = operation.name.replace("-", "_"), operation.params
    if name.startswith("reduce_") and name[7:] in _REDUCTIONS:
        return f"jnp.{_REDUCTIONS[name[7:]]}({args[0]}, axis={tuple(map(int, params['axes']))})"
    if name in ("argmax", "argmin"):
        return f"jnp.{name}({args[0]}, axis={params['axes'][0]})"
    name = _RENAMED.get(name, name)
    if name in ("concatenate", "sort"):
        args = [f"[{', '.join(args)}]"]
    elif name in ("dynamic_slice", "dynamic_update_slice"):
        arrays = 1 if name == "dynamic_slice" else 2
        args = [*args[:arrays], f"[{', '.join(args[arrays:])}]"]
    function = getattr(lax, name, None)
    if not callable(function) or any(
        hasattr(v, "eqns") for k, v in params.items() if k != "update_jaxpr"
    ):
        return None
    accepted = inspect.signature(function).parameters
    given = {k: v for k, v in params.items() if k in accepted and not _is_default(v, accepted[k])}
    return f"lax.{name}({', '.join([*args, *(f'{k}={source_of(v)}' for k, v in given.items())])})"


def _is_default(value: Any, parameter: inspect.Parameter) -> bool:
    return value is parameter.default or "sharding" in parameter.name


def source_of(value: Any) -> str:
    if isinstance(value, np.dtype):
        return repr(value.name)
    if isinstance(value, enum.Enum):
        return f"lax.{type(value).__name__}.{value.name}"
    if hasattr(value, "_fields"):
        # Older releases lack the last fields, which are mostly empty.
        fields = list(value)
        while len(fields) > 3 and fields[-1] == ():
            fields.pop()
        return f"lax.{type(value).__name__}({', '.join(map(source_of, fields))})"
    if isinstance(value, Sequence) and not isinstance(value, str):
        return f"({', '.join(map(source_of, value))}{',' if len(value) == 1 else ''})"
    return repr(value.item() if isinstance(value, np.generic) else value)


def literal(array: Any) -> str:
    """Its numbers as Python, with as few digits as give the same bits."""
    if np.ndim(array):
        return f"[{', '.join(map(literal, array))}]"
    return re.sub(r"\b(nan|inf)\b", r"np.\1", str(array[()]))
