"""Attach to JAX: the only module that knows its private names."""

from __future__ import annotations

import functools
import importlib.abc
import importlib.util
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

_DIFFERENTIATION = (("jax._src.api", "_jvp"), ("jax._src.interpreters.ad", "linearize"))


class UnsupportedJaxError(Exception):
    """This release lacks something that the hooks need."""


class AfterImport(importlib.abc.MetaPathFinder):
    """Calls back when a module has been imported, so that the script can configure it first."""

    def __init__(self, name: str, callback: Callable[[ModuleType], None]) -> None:
        self._name = name
        self._callback = callback
        self._is_searching = False

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname != self._name or self._is_searching:
            return None
        self._is_searching = True
        try:
            spec = importlib.util.find_spec(fullname)
        finally:
            self._is_searching = False
        if spec is not None and spec.loader is not None:
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_call_back(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == self._name:
                    self._callback(module)

            loader.exec_module = execute_and_call_back
        return spec


class Internals(NamedTuple):
    core: Any
    pytree_registry: Mapping[type, Any]

    @classmethod
    def find(cls) -> Internals:
        core = sys.modules.get("jax._src.core") or sys.modules.get("jax.core")
        for name in ("Tracer", "Trace", "maybe_find_leaked_tracers"):
            if not hasattr(core, name):
                raise UnsupportedJaxError(f"its core module has no {name}")
        return cls(core, getattr(sys.modules.get("jax._src.tree_util"), "_registry", {}))

    @property
    def has_main_traces(self) -> bool:
        """Whether a `Trace` is a passing view of a `MainTrace` that lasts, as before 0.4.36."""
        return hasattr(self.core, "new_main") and hasattr(self.core, "Sublevel")

    @property
    def trace_types(self) -> tuple[type, ...]:
        lasting = (self.core.MainTrace,) if self.has_main_traces else ()
        return (*lasting, self.core.Trace)

    def on_new_trace(self, callback: Callable[[object, FrameType], None]) -> None:
        _on_new(self.trace_types[0], lambda trace, _, frame: callback(trace, frame))

    def on_new_tracer(self, callback: Callable[[object, object, FrameType], None]) -> None:
        has_main_traces = self.has_main_traces

        def with_trace(tracer: object, trace: object, frame: FrameType) -> None:
            callback(tracer, getattr(trace, "main", None) if has_main_traces else trace, frame)

        _on_new(self.core.Tracer, with_trace)

    def on_trace_end(self, callback: Callable[[object], None]) -> None:
        """Take the place of the search in JAX's checker, which then finds nothing to raise."""

        def find_none(ended: object) -> list[object]:
            callback(ended)
            return []

        self.core.maybe_find_leaked_tracers = find_none

    def around_differentiation(self, begin: Callable[[], Callable[[], None]]) -> None:
        """Check around `jvp` and `grad`, which JAX from 0.4.36 may not. `begin` returns a check."""
        if self.has_main_traces:
            return
        for module_name, name in _DIFFERENTIATION:
            module = sys.modules.get(module_name)
            if hasattr(module, name):
                setattr(module, name, _followed_by_check(getattr(module, name), begin))

    def on_breakpoint(self, callback: Callable[[list[object], CodeType], None]) -> None:
        """Call back with the variables that `jax.debug.breakpoint` takes from a frame."""
        frame_class = getattr(sys.modules.get("jax._src.debugger.core"), "DebuggerFrame", None)
        if frame_class is None:
            return
        flatten = frame_class.tree_flatten

        def tree_flatten(frame: object) -> Any:
            variables, static = flatten(frame)
            callback(variables, flatten.__code__)
            return variables, static

        frame_class.tree_flatten = tree_flatten

    def sublevel_members(self, ended: object, tracers: list[Any]) -> Iterator[int]:
        """The ids of the tracers of a `Sublevel` that ended: before 0.4.36, a call in a trace."""
        if self.has_main_traces and isinstance(ended, self.core.Sublevel):
            for tracer in tracers:
                if getattr(getattr(tracer, "_trace", None), "sublevel", None) is ended:
                    yield id(tracer)


def _followed_by_check(
    function: Callable[..., Any], begin: Callable[[], Callable[[], None]]
) -> Callable[..., Any]:
    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        check = begin()
        result = function(*args, **kwargs)
        check()
        return result

    return checked


def _on_new(base: Any, callback: Callable[[object, object, FrameType], None]) -> None:
    """Hook `__new__`, since many subclasses never call the `__init__` of their base."""
    allocate = base.__new__

    def new(cls: type, *args: Any, **kwargs: Any) -> object:
        instance = allocate(cls) if allocate is object.__new__ else allocate(cls, *args, **kwargs)
        callback(instance, args[0] if args else kwargs.get("trace"), sys._getframe(1))
        return instance

    base.__new__ = staticmethod(new)
