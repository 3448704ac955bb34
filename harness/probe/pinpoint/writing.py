"""Writes some operations as Python. Each result is a guess, which reproducing.py then tries.

A candidate has the `body` of a function `f`, its `arguments` and the `constants` that it closes
over, both by name, and an expression for what is `got`. With a reference it has one for `wanted`.
"""

from __future__ import annotations

import enum
import importlib
import inspect
import itertools
import linecache
import re
import string
from collections.abc import Iterator, Sequence
from typing import Any

import jax
import numpy as np
from jax import lax

from .graph import Graph, Operation
from .places import place_in
from .values import as_numpy, is_close, is_inexact

Candidate = dict[str, Any]
MOST_LINES = 25
MOST_GUESSES = 600
_MODULES = (
    "numpy",
    "numpy.linalg",
    "numpy.fft",
    "nn",
    "scipy.special",
    "scipy.linalg",
    "scipy.fft",
    "random",
    "lax",
)
_REDUCTIONS = {"sum": "sum", "max": "max", "min": "min", "prod": "prod", "and": "all", "or": "any"}
_RENAMED = {"add_any": "add", "iota": "broadcasted_iota", "copy": "stop_gradient"}
_RENAMED |= {name: f"bitwise_{name}" for name in ("and", "or", "xor", "not")}


def of_a_fusion(part: Graph, values: dict[int, Any], wrong: int) -> list[Candidate]:
    candidate = _of_operations(part, values)
    if candidate is None:
        return []
    place = f"[{part.outputs.index(wrong)}]" if len(part.outputs) > 1 else ""
    call = f"({', '.join(candidate['arguments'])}){place}"
    return [{**candidate, "got": f"jax.jit(f){call}", "wanted": f"f{call}"}]


def of_a_line(part: Graph, values: dict[int, Any], at: Operation) -> list[Candidate]:
    found = [*_of_functions(part, values, at), _of_operations(part, values)]
    return [
        {**each, "got": f"jax.jit(f)({', '.join(each['arguments'])})"} for each in found if each
    ]


def of_a_gradient(graph: Graph, values: dict[int, Any], at: dict[str, Any]) -> list[Candidate]:
    """The gradient of one line of a function, by each of the line's inputs."""
    operations = [each for each in graph.operations if each.place.as_dict() == at]
    if not operations:
        return []
    part = graph.part(operations)
    part.outputs = [n for n in part.outputs if is_inexact(graph.avals[n].dtype)][-1:]
    candidates = []
    for each in of_a_line(part, values, operations[-1]) if part.outputs else []:
        names = list(each["arguments"])
        for place, name in enumerate(names):
            if is_inexact(each["arguments"][name].dtype):
                gradient = f"jax.grad(lambda *args: f(*args).sum(), {place})"
                candidates.append({**each, "got": f"jax.jit({gradient})({', '.join(names)})"})
    return candidates


def functions_called(at: Operation) -> list[str]:
    """The public functions of JAX's that its line names, and the outermost that it lies in."""
    in_jax, line = [], ""
    for frame in at.scope.frames:
        if any(place_in([frame], at.scope.root)):
            line = linecache.getline(frame.file, frame.line)
            break
        in_jax.append(frame)
    named = [name for word in re.findall(r"(\w+)\(", line) for name in _public(word)]
    entered = [
        name
        for frame in reversed(in_jax)
        for name, function in _public(frame.function).items()
        if _file_of(function) == frame.file
    ]
    return list(dict.fromkeys([*entered[:1], *named]))


def _public(word: str) -> dict[str, Any]:
    """By full name, JAX's public functions that are so called."""
    modules = (importlib.import_module(f"jax.{name}") for name in _MODULES)
    found = {f"{m.__name__}.{word}": inspect.getattr_static(m, word, None) for m in modules}
    return {name: function for name, function in found.items() if callable(function)}


def _file_of(function: Any) -> str:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code.co_filename if code else ""


def _of_functions(part: Graph, values: dict[int, Any], at: Operation) -> Iterator[Candidate]:
    """Calls of the functions that the line names, where some of its values in and out fit one."""
    made = [n for operation in part.operations for n in operation.outputs]
    results = [as_numpy(values[n]) for n in made]
    pool = [values[n] for n in (*part.inputs, *part.constants)][:5]
    shape = tuple(part.avals[part.outputs[0]].shape)
    guesses = (
        (dict(zip(string.ascii_lowercase, args)), name, call)
        for size in (1, 2, 3)
        for args in itertools.permutations(pool, size)
        for name in functions_called(at)
        for call in _calls_of(name, args, shape, is_mapped=at.scope.is_mapped)
    )
    for arguments, name, call in itertools.islice(guesses, MOST_GUESSES):
        function = eval(f"lambda {', '.join(arguments)}: {call}", {"jax": jax, "jnp": jax.numpy})
        try:
            got_shape = jax.eval_shape(function, *arguments.values()).shape
            if all(each.shape != got_shape for each in results):
                continue
            got = as_numpy(function(*arguments.values()))
        except Exception:
            continue
        if any(got.dtype == each.dtype and is_close(got, each) for each in results):
            module = name.rpartition(".")[0]
            yield {**_as_data(arguments, {}), "body": [f"return {call}"], "module": module}


def _calls_of(
    name: str, args: Sequence[Any], shape: tuple[int, ...], *, is_mapped: bool
) -> Iterator[str]:
    """Ways to call a function on a, b and c, for a result of this shape."""
    name, letters = name.replace("jax.numpy", "jnp"), string.ascii_lowercase[: len(args)]

    def calls(shape: tuple[int, ...]) -> list[str]:
        plain, last_in_a_tuple = ", ".join(letters), ", ".join([*letters[:-1], f"({letters[-1]},)"])
        forms = [plain, f"{plain}, {shape}", f"{last_in_a_tuple}, {shape}"]
        forms += [f"{plain}, {size}" for size in shape[:1]]
        return [f"{name}({form})" for form in forms]

    # The fault may lie in how vmap rewrites the function, so that form comes first.
    mapped = ", ".join(n for n, x in zip(letters, args) if np.shape(x)[:1] == shape[:1] != ())
    if is_mapped and mapped:
        yield from (f"jax.vmap(lambda {mapped}: {call})({mapped})" for call in calls(shape[1:]))
    yield from calls(shape)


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
    return f"lax.{name}({', '.join([*args, *(f'{k}={_source_of(v)}' for k, v in given.items())])})"


def _is_default(value: Any, parameter: inspect.Parameter) -> bool:
    return value is parameter.default or "sharding" in parameter.name


def _source_of(value: Any) -> str:
    if isinstance(value, np.dtype):
        return repr(value.name)
    if isinstance(value, enum.Enum):
        return f"lax.{type(value).__name__}.{value.name}"
    if hasattr(value, "_fields"):
        # Older releases lack the last fields, which are mostly empty.
        fields = list(value)
        while len(fields) > 3 and fields[-1] == ():
            fields.pop()
        return f"lax.{type(value).__name__}({', '.join(map(_source_of, fields))})"
    if isinstance(value, Sequence) and not isinstance(value, str):
        return f"({', '.join(map(_source_of, value))}{',' if len(value) == 1 else ''})"
    return repr(value.item() if isinstance(value, np.generic) else value)


def literal(array: Any) -> str:
    """Its numbers as Python, with as few digits as give the same bits."""
    if np.ndim(array):
        return f"[{', '.join(map(literal, array))}]"
    return re.sub(r"\b(nan|inf)\b", r"np.\1", str(array[()]))
