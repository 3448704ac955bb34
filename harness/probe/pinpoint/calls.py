"""Hands each computation that the program starts to a watcher.

A computation is one call of a jitted function, one operation outside `jit`, or one gradient that is
taken outside `jit`. It patches JAX, and needs JAX's private names.
"""

from __future__ import annotations

import contextlib
import functools
import io
import logging
import threading
import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import jax
import numpy as np
from jax._src import api, core, pjit

from .places import Frame, Place, current_frames, place_in
from .values import as_numpy, digest

# The user's file and line, and the function's name.
Key = tuple[str, int, str]


class Call:
    """One computation, before it has run."""

    def __init__(
        self,
        name: str,
        place: Place,
        args: list[Any],
        run: Callable[[], list[Any]],
        jaxpr: Callable[[], Any],
        donated: tuple[bool, ...] = (),
    ) -> None:
        self.name, self.place, self.args, self.run, self.jaxpr = name, place, args, run, jaxpr
        self._donated = donated
        user = place.user or Frame("", 0, "")
        self.key: Key = (user.file, user.line, name)
        # How many calls with its key came before it.
        self.occurrence = 0
        # What it took from its closure, as far as that was asked for.
        self.closed_over: list[Any] = []

    def keep_inputs(self) -> None:
        """Copies the arguments that the run will consume."""
        donated = [*self._donated, *[False] * len(self.args)]
        self.args = [
            arg.copy() if donated[n] and hasattr(arg, "copy") else arg
            for n, arg in enumerate(self.args)
        ]


class Calls:
    """A watcher subclasses this, and gives each call's outputs from `on_call`."""

    def __init__(self, task: dict[str, Any], tell: Callable[..., None]) -> None:
        self.task, self.tell, self.root = task, tell, task["root"]
        self.count = 0
        self._occurrences: Counter[Key] = Counter()
        self._current: Call | None = None
        self._digests: dict[int, tuple[Any, int]] = {}
        self._thread = threading.current_thread()
        # Before the program sets any of them.
        values = {name: getattr(value, "value", value) for name, value in jax.config.values.items()}
        self.defaults = {n: v for n, v in values.items() if isinstance(v, bool | int | str)}
        # With no fast path, every call comes through Python.
        pjit._get_fastpath_data = lambda *_, **__: None
        pjit._pjit_call_impl_python = self._watching(pjit._pjit_call_impl_python)
        jax.value_and_grad = api.value_and_grad = self._watching_gradients(api.value_and_grad)

    def on_call(self, call: Call) -> list[Any]:
        return call.run()

    def on_gradient(self, function: Callable[..., Any], args: Any, gradient: Any) -> None:
        """A gradient of `function` by `args` was taken or traced."""

    def finish(self) -> None:
        """The program has ended, or has raised."""

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """Our own work: it is not watched, and what it has the program's code print is dropped."""
        thread, self._thread = self._thread, None  # type: ignore[assignment]
        # A callback that fails is logged, and the probe would take that for the program's failure.
        level = logging.root.manager.disable
        logging.disable()
        try:
            with contextlib.redirect_stdout(io.StringIO()), np.errstate(all="ignore"):
                yield
        finally:
            logging.disable(level)
            self._thread = thread

    def digests(self, values: list[Any]) -> list[int]:
        """An array that one call gave and the next takes is read only once."""
        found = []
        for value in values:
            known = self._digests.get(id(value))
            if known is None:
                known = None, digest(as_numpy(value))
                if isinstance(value, jax.Array):
                    forget = functools.partial(self._digests.pop, id(value))
                    self._digests[id(value)] = weakref.ref(value, forget), known[1]
            found.append(known[1])
        return found

    def _is_watching(self) -> bool:
        return threading.current_thread() is self._thread and self._current is None

    def _handle(self, call: Call) -> list[Any]:
        call.occurrence = self._occurrences[call.key]
        self._occurrences[call.key] += 1
        self._current = call
        try:
            return self.on_call(call)
        finally:
            self._current = None
            self.count += 1

    def _watching(self, execute: Callable[..., Any]) -> Callable[..., Any]:
        def watched(*args: Any, **params: Any) -> Any:
            if not self._is_watching():
                if self._current and threading.current_thread() is self._thread:
                    self._current.closed_over += [*args, *params["jaxpr"].consts]
                return execute(*args, **params)
            rest: list[Any] = []

            def run() -> list[Any]:
                outputs, *rest[:] = execute(*args, **params)
                return list(outputs)

            place = place_in(current_frames(), self.root)
            jaxpr, donated = params["jaxpr"], tuple(params["donated_invars"])
            call = Call(params["name"], place, list(args), run, lambda: jaxpr, donated)
            call.closed_over += jaxpr.consts
            return (self._handle(call), *rest)

        return watched

    def _watching_gradients(self, value_and_grad: Callable[..., Any]) -> Callable[..., Any]:
        """Outside `jit`, a gradient's steps pass values that differ by release and mean nothing."""

        @functools.wraps(value_and_grad)
        def watched(
            fun: Any, argnums: Any = 0, has_aux: bool = False, *more: Any, **named: Any
        ) -> Any:
            real = value_and_grad(fun, argnums, has_aux, *more, **named)

            def noting(*args: Any, **kwargs: Any) -> Any:
                numbers = [argnums] if isinstance(argnums, int) else list(argnums)

                def of_those(*those: Any) -> Any:
                    given = dict(zip((n % len(args) for n in numbers), those))
                    value = fun(*(given.get(n, arg) for n, arg in enumerate(args)), **kwargs)
                    return value[0] if has_aux else value

                result = real(*args, **kwargs)
                self.on_gradient(of_those, [args[n] for n in numbers], result[1])
                return result

            @functools.wraps(real)
            def as_one_call(*args: Any, **kwargs: Any) -> Any:
                if not (self._is_watching() and core.trace_state_clean()):
                    return noting(*args, **kwargs)
                return self._handle_whole(getattr(fun, "__name__", ""), noting, real, args, kwargs)

            return as_one_call

        return watched

    def _handle_whole(self, name: str, run: Any, trace: Any, args: Any, kwargs: Any) -> Any:
        leaves, tree = jax.tree_util.tree_flatten((args, kwargs))
        places = [
            n for n, leaf in enumerate(leaves) if isinstance(leaf, (jax.Array, np.ndarray, float))
        ]
        result: list[Any] = []

        def on(function: Any, arrays: Any) -> list[Any]:
            given = dict(zip(places, arrays))
            its_args, its_kwargs = tree.unflatten([given.get(n, x) for n, x in enumerate(leaves)])
            outputs, shape = jax.tree_util.tree_flatten(function(*its_args, **its_kwargs))
            if function is run:
                result[:] = outputs, shape
            return [each for each in outputs if isinstance(each, jax.Array)]

        arrays = [leaves[n] for n in places]
        call = Call(
            f"grad({name})",
            place_in(current_frames(), self.root),
            arrays,
            run=lambda: on(run, arrays),
            jaxpr=lambda: jax.make_jaxpr(lambda *given: on(trace, given))(*arrays),
        )
        given = iter(self._handle(call))
        return result[1].unflatten(
            [next(given) if isinstance(x, jax.Array) else x for x in result[0]]
        )
