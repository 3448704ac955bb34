"""Times the tracing, the compiling and the running of each computation."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import jax
import jax.monitoring

from .calls import Call, Calls
from .graph import LOOPS, Graph, Scope

_PHASES = {
    "/jax/core/compile/jaxpr_trace_duration": "tracing",
    "/jax/core/compile/jaxpr_to_mlir_module_duration": "compiling",
    "/jax/core/compile/backend_compile_duration": "compiling",
}


class Watcher(Calls):
    def __init__(self, task: dict[str, Any], tell: Callable[..., None]) -> None:
        super().__init__(task, tell)
        # The phase, start and length of what JAX has reported since the last call.
        self._events: list[tuple[str, float, float]] = []
        self._computations: dict[str, dict[str, Any]] = {}
        self._places: dict[int, tuple[Any, dict[str, Any]]] = {}
        jax.monitoring.register_event_duration_secs_listener(self._on_event)

    def _on_event(self, event: str, seconds: float, **_: Any) -> None:
        if event in _PHASES:
            start = time.perf_counter() - seconds
            # A function's tracing includes that of the functions that it calls.
            self._events = [each for each in self._events if each[1] < start - 1e-4]
            self._events.append((_PHASES[event], start, seconds))

    def on_call(self, call: Call) -> list[Any]:
        start = time.perf_counter()
        outputs: list[Any] = jax.block_until_ready(call.run())
        running = time.perf_counter() - start
        events, self._events = self._events, []
        with self.aside():
            about = self._about(call)
        self._events = []
        key = f"{call.name} {about['user']}"
        phases = dict.fromkeys(("tracing", "compiling", "running", "calls", "compilations"), 0)
        times = self._computations.setdefault(key, {**about, **phases})
        for phase, began, seconds in events:
            times[phase] += seconds
            running -= seconds if began >= start else 0
        times["running"] += max(running, 0)
        times["calls"] += 1
        times["compilations"] += any(phase == "compiling" for phase, _, _ in events)
        return outputs

    def _about(self, call: Call) -> dict[str, Any]:
        """Its loop, or else its own first line, since one function may be called from many."""
        at_the_call = {**call.place.as_dict(), "name": call.name, "operations": []}
        if call.name.startswith("grad("):
            return at_the_call
        jaxpr = call.jaxpr()
        if id(jaxpr) not in self._places:
            operations = Graph.of(jaxpr, Scope(self.root, list)).operations
            loops = [each for each in operations if each.name in LOOPS[:2]]
            first = next((each for each in [*loops, *operations] if each.place.user), None)
            names = list(dict.fromkeys(each.name for each in loops or operations))
            about = {"operations": names if len(names) <= 3 else []}
            self._places[id(jaxpr)] = jaxpr, {**about, **(first.place.as_dict() if first else {})}
        return {**at_the_call, **self._places[id(jaxpr)][1]}

    def finish(self) -> None:
        self.tell(
            computations=self._computations, calls=self.count, parting=None, settings=self.defaults
        )
