"""Spell a chain of references the way a person would write it, with no object ids."""

from __future__ import annotations

import collections
import functools
import re
import types
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

from .holders import Chain
from .members import is_a, is_treedef_type, members, static_data
from .places import USER
from .roots import CACHE, CONTEXT, GLOBAL, LOCAL, NATIVE, SNAPSHOT, Root

_FIRST_STEPS, _LAST_STEPS = 4, 2
_MOST_STEPS = _FIRST_STEPS + _LAST_STEPS + 1
_BREAKPOINT_FRAME = "a frame captured by jax.debug.breakpoint"
_INTO_BREAKPOINT_FRAME = f" -> {_BREAKPOINT_FRAME}"
_INTO_CACHE = " -> its cache"
_ANONYMOUS = (
    tuple,
    list,
    dict,
    set,
    frozenset,
    collections.defaultdict,
    types.MethodType,
    weakref.WeakKeyDictionary,
)
_LRU_CACHE = type(functools.lru_cache()(len))


class ChainStep(NamedTuple):
    text: str
    # A step into one item of a collection or a pytree: the holder is what comes before it.
    selects_item: bool


class Spelling(NamedTuple):
    chain: str
    container: str


def spell(
    chain: Chain, is_pytree_node: Callable[[object], bool], is_from_breakpoint: bool
) -> Spelling:
    start = _spell_root(chain.root)
    if chain.root.kind == NATIVE and len(chain.objects) > 1:
        start += f" -> {type(chain.objects[0]).__name__}"
    steps = _steps(chain.objects, chain.root.kind == CACHE, is_pytree_node)
    first_item = next((i for i, step in enumerate(steps) if step.selects_item), len(steps))
    texts = [step.text for step in steps]
    whole = start + _abridge(texts)
    if is_from_breakpoint and _INTO_BREAKPOINT_FRAME not in texts:
        whole += f", from {_BREAKPOINT_FRAME}"
    return Spelling(whole, start + "".join(texts[:first_item]))


def captured_frame_class(objects: list[Any]) -> type | None:
    """JAX's class for a frame that a breakpoint captured, if the chain goes through one."""
    kinds = [_static_data_owner(objects[i], objects[i + 1]) for i in range(len(objects) - 1)]
    return next((kind for kind in kinds if kind and kind.__name__ == "DebuggerFrame"), None)


def _static_data_owner(holder: object, child: object) -> type | None:
    if not is_treedef_type(type(holder)):
        return None
    return next((kind for kind, data in static_data(holder) if data is child), None)


def _abridge(texts: list[str]) -> str:
    """Keep both ends of a long chain, and the step in between that explains it."""
    if len(texts) <= _MOST_STEPS:
        return "".join(texts)
    head, tail = texts[:_FIRST_STEPS], texts[-_LAST_STEPS:]
    middle = texts[_FIRST_STEPS:-_LAST_STEPS]
    closures = [text for text in middle if " closure " in text]
    telling = [_INTO_BREAKPOINT_FRAME] if _INTO_BREAKPOINT_FRAME in middle else closures[-1:]
    parts = ["".join(head), *telling, "".join(tail)]
    return " -> ... -> ".join(re.sub(r"^( -> |\.)", "", p) if i else p for i, p in enumerate(parts))


def _spell_root(root: Root) -> str:
    module = root.namespace.get("__name__") if root.namespace else None
    if root.kind == GLOBAL:
        # A script runs under a name that is not its file's, and that nobody would recognise.
        module_path = str(module).replace(".", "/")
        is_script = root.place.owner == USER and module_path not in root.place.path
        return f"global {root.name}" if is_script else f"{module}.{root.name}"
    if root.kind == CACHE:
        return f"{module}.{root.name}{_INTO_CACHE}"
    if root.kind == LOCAL and root.code:
        return f"{root.code.co_name}() local {root.name}"
    if root.kind == CONTEXT:
        return f"context variable {root.name}"
    if root.kind == SNAPSHOT:
        return f"a stale f_locals snapshot of {root.name}(), left by code that reads the stack"
    return "native code that the garbage collector cannot see into"


def _steps(
    objects: list[Any], in_opaque_store: bool, is_pytree_node: Callable[[object], bool]
) -> list[ChainStep]:
    steps: list[ChainStep] = []
    index = 0
    while index < len(objects) - 1:
        holder = objects[index]
        text, used = _step(holder, objects[index + 1 : index + 4])
        after_item = bool(steps) and steps[-1].selects_item
        is_anonymous = type(holder) in _ANONYMOUS and (
            in_opaque_store or (type(holder) is tuple and after_item)
        )
        if not is_anonymous:
            # JAX's own memoiser shows its table only as the owner of this method.
            text = _INTO_CACHE if text == ".cache_clear" else text
            in_opaque_store = text == _INTO_CACHE or is_treedef_type(type(holder))
            if text:
                steps.append(ChainStep(text, text[0] == "[" or is_pytree_node(holder)))
        index += used
    return steps


def _step(holder: Any, below: list[Any]) -> tuple[str, int]:
    """The text that leads on from `holder`, and how many of the objects below it that covers."""
    if type(holder) is types.FunctionType and below[0] is holder.__closure__ and len(below) > 2:
        position = [id(cell) for cell in holder.__closure__ or ()].index(id(below[1]))
        return f" -> {holder.__name__}() closure {holder.__code__.co_freevars[position]}", 3
    if type(holder) is types.FunctionType and len(below) > 1:
        default = _default_argument(holder, below)
        if default:
            return f" -> {holder.__name__}() default {default}", 2
    node_class = _static_data_owner(holder, below[0])
    if node_class is not None:
        is_frame = captured_frame_class([holder, below[0]])
        return (
            _INTO_BREAKPOINT_FRAME if is_frame else f" -> static data of {node_class.__name__}",
            1,
        )
    if _is_cache(holder) and not _has_attribute(holder, "__wrapped__", below):
        return _INTO_CACHE, 1
    frame = holder.gi_frame if type(holder) is types.GeneratorType else holder
    if type(frame) is types.FrameType:
        for name, value in dict(frame.f_locals).items():
            if value is below[0]:
                return f" -> {frame.f_code.co_name}() local {name}", 1
    named = {id(member): selector for selector, member in reversed(list(members(holder)))}
    if id(below[0]) in named:
        return named[id(below[0])], 1
    if type(below[0]) is dict and len(below) > 1 and id(below[1]) in named:
        return named[id(below[1])], 2
    if below[0] is type(holder):
        return ".__class__", 1
    if is_a(holder, dict):
        return " -> a key", 1
    if is_a(holder, set, frozenset):
        return " -> a member", 1
    if type(holder).__name__ == "cell":
        return "", 1
    return f" -> inside {type(holder).__name__}", 1


def _default_argument(function: types.FunctionType, below: list[Any]) -> str | None:
    code = function.__code__
    defaults = dict(function.__kwdefaults__ or {}) if below[0] is function.__kwdefaults__ else {}
    positional = function.__defaults__ or ()
    if below[0] is positional:
        names = code.co_varnames[code.co_argcount - len(positional) : code.co_argcount]
        defaults = {name: positional[position] for position, name in enumerate(names)}
    return next((name for name, value in defaults.items() if value is below[1]), None)


def _is_cache(value: object) -> bool:
    return type(value) is _LRU_CACHE or type(value).__name__ in ("WeakrefLRUCache", "PjitFunction")


def _has_attribute(holder: object, name: str, below: list[Any]) -> bool:
    wanted = [member for selector, member in members(holder) if selector == f".{name}"]
    return any(member is value for member in wanted for value in below[:2])
