"""Catches one line's calls of JAX's public functions, and writes each as a candidate.

Such a call means the same on every release, which the operations that it is traced to need not.
NumPy or SciPy may have a function of that name, too, to tell which release is right.
"""

from __future__ import annotations

import functools
import importlib
import inspect
import os
import re
import string
from collections.abc import Callable
from typing import Any

import jax
import numpy as np
from jax._src.interpreters import batching

from .calls import Call, Calls
from .functions import function_named
from .messages import load, save
from .places import current_frames, place_in
from .values import as_numpy
from .writing import Candidate, gradients_of, jitted


class Written:
    """A call as source, with a letter for each array. Raises TypeError if it cannot be written."""

    def __init__(self, name: str, args: Any, kwargs: Any) -> None:
        self.name = name
        # For each array: its whole batch, and the axes that vmaps take from that, outermost first.
        self.arrays: list[Any] = []
        self.axes: list[list[int]] = []
        words = [*map(self._source, args), *(f"{k}={self._source(v)}" for k, v in kwargs.items())]
        self.words = ", ".join(words)
        self.keys = [
            letter
            for letter, array in zip(string.ascii_lowercase, self.arrays)
            if not isinstance(array.dtype, np.dtype)
        ]
        self.pick = ""

    def _source(self, value: Any) -> str:
        if isinstance(value, (jax.Array, np.ndarray, np.generic)):
            axes = []
            # Each transformation wraps what the one around it sees.
            while isinstance(value, batching.BatchTracer) or hasattr(value, "primal"):
                axes += [value.batch_dim] if getattr(value, "batch_dim", None) is not None else []
                value = value.primal if hasattr(value, "primal") else value.val
            self.arrays.append(value)
            self.axes.append(axes[::-1])
            return string.ascii_lowercase[len(self.arrays) - 1]
        if isinstance(value, (tuple, list)):
            items = ", ".join(map(self._source, value))
            return (
                f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
            )
        if value is None or isinstance(value, (bool, int, float, str)):
            return re.sub(r"^(-?)(inf|nan)$", r"\1np.\2", repr(value))
        if value in (bool, int, float, complex):
            return str(value.__name__)
        return repr(np.dtype(value).name)

    def candidates(self, arrays: list[Any], *, with_gradients: bool) -> list[Candidate]:
        """The plainest first: one row with a reference, one row, and then the whole batch."""
        call = f"{self.name.replace('jax.numpy', 'jnp')}({self.words}){self.pick}"
        rows = [
            functools.reduce(lambda x, axis: np.take(x, 0, axis), axes, array)
            for array, axes in zip(arrays, self.axes)
        ]
        forms = [self._candidate(rows, call)]
        if max(map(len, self.axes), default=0) == 1:
            letters = ", ".join(forms[0]["arguments"])
            axes = tuple(each[0] if each else None for each in self.axes)
            mapped = f"jax.vmap(lambda {letters}: {call}, {axes})({letters})"
            forms.append(self._candidate(arrays, mapped))
        found = list(map(jitted, forms))
        twin = self.name.replace("jax.numpy", "np").replace("jax.scipy", "scipy")
        if twin != self.name:
            reference = "NumPy" if twin.startswith("np.") else "SciPy"
            wanted = f"{twin}({self.words}){self.pick}"
            found.insert(0, {**found[0], "wanted": wanted, "reference": reference})
        return found + [each for form in forms if with_gradients for each in gradients_of(form)]

    def _candidate(self, arrays: list[Any], call: str) -> Candidate:
        return {
            "arguments": dict(zip(string.ascii_lowercase, map(np.asarray, arrays))),
            "constants": {},
            "keys": self.keys,
            "body": [f"return {call}"],
            "module": self.name.rpartition(".")[0],
        }


class Watcher(Calls):
    """Runs the program up to the call that has the cause."""

    def __init__(self, task: dict[str, Any], tell: Callable[..., None]) -> None:
        super().__init__(task, tell)
        self._is_in_the_call = self._is_inside_a_function = False
        # By function: its last call before that one, and the first and the wanted step within it.
        self._kept: dict[str, list[tuple[Written, list[Any]]]] = {}
        self._seen: dict[str, int] = {}
        for name in task["functions"]:
            if function := function_named(name):
                module, _, word = name.rpartition(".")
                catching = self._catching(name, function)
                setattr(importlib.import_module(module), word, catching)
                # JAX's own functions, such as its initializers, call it from where it is defined.
                home = inspect.unwrap(function).__globals__
                if home.get(word) is function:
                    home[word] = catching

    def _catching(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def catching(*args: Any, **kwargs: Any) -> Any:
            place = place_in(current_frames(), self.root).as_dict()
            if self._is_inside_a_function or place != self.task["at"]:
                return function(*args, **kwargs)
            try:
                written = Written(name, args, kwargs)
            except TypeError:
                return function(*args, **kwargs)
            arrays = [
                x if isinstance(x.dtype, np.dtype) else jax.random.key_data(x)
                for x in written.arrays
            ]
            with self.aside():
                jax.debug.callback(functools.partial(self._keep, written), arrays)
            self._is_inside_a_function = True
            try:
                result = function(*args, **kwargs)
            finally:
                self._is_inside_a_function = False
            written.pick = "[0]" if isinstance(result, (tuple, list)) else ""
            return result

        return catching

    def _keep(self, written: Written, arrays: list[Any]) -> None:
        kept = written, [np.array(as_numpy(each)) for each in arrays]
        if not self._is_in_the_call:
            self._kept[written.name] = [kept]
            return
        step = self._seen[written.name] = self._seen.get(written.name, -1) + 1
        if step in (0, self.task["step"]):
            self._kept[written.name] = [kept, *self._kept.get(written.name, [])][:2]

    def on_call(self, call: Call) -> list[Any]:
        if [list(call.key), call.occurrence] != [self.task["key"], self.task["turn"]]:
            return call.run()
        jax.effects_barrier()
        self._is_in_the_call = True
        jax.block_until_ready(call.run())
        jax.effects_barrier()
        candidates = [
            candidate
            for name in self.task["functions"]
            for written, arrays in self._kept.get(name, [])
            for candidate in written.candidates(arrays, with_gradients=self.task["is_derivative"])
        ]
        path = self.task["candidates"]
        save(path, [*candidates, *load(path)])
        # The rest of the program has nothing to add.
        os._exit(0)
