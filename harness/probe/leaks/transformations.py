"""Which transformation is starting a trace, read from JAX's frames on the stack."""

from __future__ import annotations

import os
from types import FrameType

from .places import Places

_ENTRY_POINTS = {
    ("pjit.py", "cache_miss"): "jit",
    ("pjit.py", "_infer_params"): "jit",
    ("pjit.py", "common_infer_params"): "jit",
    ("api.py", "f_jitted"): "jit",
    ("api.py", "value_and_grad_f"): "grad",
    ("api.py", "vjp"): "vjp",
    ("api.py", "_vjp"): "vjp",
    ("api.py", "_jvp"): "jvp",
    ("api.py", "linearize"): "linearize",
    ("api.py", "vmap_f"): "vmap",
    ("api.py", "eval_shape"): "eval_shape",
    ("api.py", "make_jaxpr_f"): "make_jaxpr",
    ("pxla.py", "parallel_callable"): "pmap",
    ("pmap.py", "wrapped"): "pmap",
    ("shard_map.py", "wrapped"): "shard_map",
    ("loops.py", "scan"): "scan",
    ("loops.py", "while_loop"): "while_loop",
    ("loops.py", "fori_loop"): "fori_loop",
    ("conditionals.py", "cond"): "cond",
    ("conditionals.py", "_cond"): "cond",
    ("conditionals.py", "switch"): "switch",
    ("ad_checkpoint.py", "fun_remat"): "checkpoint",
    ("custom_derivatives.py", "closure_convert"): "closure_convert",
    ("custom_derivatives.py", "__call__"): "custom_derivative",
    ("checkify.py", "checked_fun"): "checkify",
}

# JAX builds some transformations out of others; a person knows the outer name.
_BUILT_ON = {
    "grad": ("vjp",),
    "eval_shape": ("jit",),
    "make_jaxpr": ("jit",),
    "pmap": ("jit", "shard_map"),
    "fori_loop": ("scan", "while_loop"),
}


def starting_transformation(frame: FrameType, places: Places) -> tuple[str | None, FrameType]:
    """The transformation's name, if it is a known one, and the frame whose return ends it."""
    name, entry = None, frame
    current: FrameType | None = frame
    while current is not None and places.of_code(current.f_code).is_machinery:
        code = current.f_code
        if name and _calls_traced_function(code.co_name):
            break
        found = _ENTRY_POINTS.get((os.path.basename(code.co_filename), code.co_name))
        if name is None or found == name or name in _BUILT_ON.get(found or "", ()):
            name, entry = found, current
        elif found:
            break
        current = current.f_back
    return name, entry


def _calls_traced_function(function: str) -> bool:
    return function == "call_wrapped" or function.startswith("trace_to_jaxpr")
