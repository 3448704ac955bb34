"""Name a trace's function and arguments by watching for the call that receives its tracers.

Wrapping the function instead would change its identity, and with it the behaviour of the caches
that cause many leaks. The profile hook used here is on only between the start of a trace and the
call of its function.
"""

from __future__ import annotations

import inspect
import itertools
import sys
import threading
from collections.abc import Iterator, Mapping
from types import CodeType, FrameType, FunctionType
from typing import Any

from .members import closed_over, is_named_tuple, members
from .places import USER
from .tracers import Birth, Ledger, Scope

# How well a call names a trace. A wrapper such as `filter_jit` or a decorator is called before the
# function that a person would name, so a better call may follow.
_ANY_CALL, _CALL_JAX_NAMES, _USER_WRAPPER, _USER_FUNCTION = 1, 2, 3, 4

_CALLED_BY_JAX_ITSELF = ("numpy", "ml_dtypes", "opt_einsum")
_VARIADIC = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
_PYTREE_METHODS = ("tree_flatten", "tree_flatten_with_keys", "tree_unflatten")
_COMPREHENSIONS = ("<genexpr>", "<listcomp>", "<dictcomp>", "<setcomp>")
_DEEPEST_PYTREE = 50
_MOST_CLOSURES = 20


class _Waiting(threading.local):
    def __init__(self) -> None:
        self.scopes: list[Scope] = []
        self.displaced_hook: Any = None


class Namer:
    def __init__(self, ledger: Ledger, pytree_registry: Mapping[type, Any]) -> None:
        self._ledger = ledger
        self._places = ledger.places
        self._registry = pytree_registry
        self._registry_code: set[CodeType | None] = set()
        self._registry_size = 0
        self._waiting = _Waiting()

    def expect_call(self, scope: Scope) -> None:
        """Watch the calls that follow, for the one that names this trace."""
        if not self._waiting.scopes:
            self._waiting.displaced_hook = sys.getprofile()
            sys.setprofile(self._on_event)
        self._waiting.scopes.append(scope)

    def note_tracer(self, scope: Scope) -> None:
        """Stop watching once a named function makes a tracer, as the wrappers are then past."""
        if scope.function is not None and not scope.is_computing:
            self._stop_waiting([scope])

    def _stop_waiting(self, scopes: list[Scope]) -> None:
        waiting = self._waiting.scopes
        for scope in scopes:
            scope.is_computing = True
            if scope in waiting:
                waiting.remove(scope)
                if not waiting:
                    displaced = self._waiting.displaced_hook
                    sys.setprofile(displaced if callable(displaced) else None)

    def _on_event(self, frame: FrameType, event: str, _: object) -> None:
        if event == "call":
            place = self._places.of_file(frame.f_code.co_filename)
            if not place.is_machinery and place.owner not in _CALLED_BY_JAX_ITSELF:
                self._on_call(frame)
        elif event == "return":
            frame_id = id(frame)
            for scope in self._waiting.scopes:
                if scope.entry_frame_id == frame_id:
                    waiting = self._waiting.scopes
                    self._stop_waiting(waiting[waiting.index(scope) :])
                    break

    def _on_call(self, frame: FrameType) -> None:
        code = frame.f_code
        qualities = {scope: self._quality(code, scope) for scope in self._waiting.scopes}
        improved = [scope for scope in qualities if qualities[scope] > scope.name_quality]
        if not improved or self._is_plumbing(frame):
            return
        arguments = _arguments(frame)
        received: dict[Birth, str] = {}
        for name, value in arguments:
            for birth, path in self._tracers_in(value, name, set()):
                received.setdefault(birth, path)
        # A function may be traced without a tracer, but a library's is more likely a helper.
        is_users = self._places.of_code(code).owner == USER
        if not received and (improved[-1].births or (arguments and not is_users)):
            return
        if is_users:
            self._ledger.note_user_frame(frame)
        for scope in improved:
            scope.function = _function_name(code, arguments)
            scope.defined_at = self._places.line(code)
            scope.name_quality = qualities[scope]
        for birth, path in received.items():
            if birth.scope in improved:
                birth.argument = path
        self._note_captures(frame)
        self._stop_waiting([scope for scope in improved if scope.name_quality == _USER_FUNCTION])

    def _note_captures(self, frame: FrameType) -> None:
        """Note the tracers closed over by the called function, or by the functions it knows."""
        values, code = frame.f_locals, frame.f_code
        self._note_closure(code, [values.get(name) for name in code.co_freevars])
        functions = [value for value in values.values() if type(value) is FunctionType]
        # The list grows as it is read, which makes the search breadth-first.
        for function in itertools.islice(functions, _MOST_CLOSURES):
            captured = closed_over(function)
            self._note_closure(function.__code__, captured)
            functions.extend(value for value in captured if type(value) is FunctionType)

    def _note_closure(self, code: CodeType, captured: list[object]) -> None:
        if not self._places.of_code(code).is_machinery:
            for birth, _ in self._tracers_in(captured, "", set()):
                birth.captured_by = birth.captured_by or code

    def _quality(self, code: CodeType, scope: Scope) -> int:
        if self._places.of_code(code).owner == USER:
            only_forwards = code.co_flags & _VARIADIC and code.co_argcount == 0
            return _USER_WRAPPER if only_forwards else _USER_FUNCTION
        return _CALL_JAX_NAMES if code.co_name == _name_known_to_jax(scope) else _ANY_CALL

    def _is_plumbing(self, frame: FrameType | None) -> bool:
        """Whether the call only builds, compares or takes apart a pytree."""
        if len(self._registry) != self._registry_size:
            self._registry_size = len(self._registry)
            self._registry_code = {
                getattr(getattr(entry, direction, None), "__code__", None)
                for entry in self._registry.values()
                for direction in ("to_iter", "from_iter")
            }
        while frame is not None:
            code = frame.f_code
            name = code.co_name
            if name.startswith("__") and name.endswith("__") and name != "__call__":
                return True
            if self._places.of_code(code).is_machinery:
                return code.co_filename.endswith("tree_util.py") and name != "__call__"
            if name in _PYTREE_METHODS or name in _COMPREHENSIONS or code in self._registry_code:
                return True
            frame = frame.f_back
        return False

    def _tracers_in(self, value: object, path: str, above: set[int]) -> Iterator[tuple[Birth, str]]:
        birth = self._ledger.births.get(id(value))
        if birth is not None:
            yield birth, path
        elif self.is_pytree_node(value) and id(value) not in above and len(above) < _DEEPEST_PYTREE:
            inside = above | {id(value)}
            for selector, member in members(value):
                yield from self._tracers_in(member, path + selector, inside)

    def is_pytree_node(self, value: object) -> bool:
        kind = type(value)
        return kind in (dict, list, tuple) or kind in self._registry or is_named_tuple(value)


def _arguments(frame: FrameType) -> list[tuple[str, object]]:
    code = frame.f_code
    count = code.co_argcount + code.co_kwonlyargcount + bin(code.co_flags & _VARIADIC).count("1")
    values = frame.f_locals
    return [(name, values[name]) for name in code.co_varnames[:count] if name in values]


def _function_name(code: CodeType, arguments: list[tuple[str, object]]) -> str:
    if arguments and arguments[0][0] == "self":
        return f"{type(arguments[0][1]).__name__}.{code.co_name}"
    return code.co_name


def _name_known_to_jax(scope: Scope) -> str | None:
    """The function's name as JAX has it, which sees through `functools.wraps`."""
    birth = next(iter(scope.births.values()), None)
    debug_info = getattr(birth.tracer(), "_debug_info", None) if birth else None
    source = getattr(debug_info, "func_src_info", None)
    return source.split(" ")[0] if isinstance(source, str) else None
