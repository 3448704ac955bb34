"""Records a digest of what goes into and comes out of each computation."""

from __future__ import annotations

import pickle
from array import array
from collections.abc import Callable
from typing import Any

import jax

from .calls import Call, Calls, Key
from .values import combined


class Trace:
    """One run's computations, in order. It holds no array of the program's."""

    def __init__(self) -> None:
        self.keys: list[Key] = []
        self.inputs, self.outputs = array("Q"), array("Q")
        # The digest of each single output.
        self.values = array("Q")

    def save(self, path: str) -> None:
        with open(path, "wb") as file:
            pickle.dump(vars(self), file, protocol=4)

    @classmethod
    def load(cls, path: str) -> Trace:
        trace = cls()
        with open(path, "rb") as file:
            vars(trace).update(pickle.load(file))
        return trace


class Watcher(Calls):
    """Saves the trace to the task's `trace`, or holds the run against the one in `earlier`."""

    def __init__(self, task: dict[str, Any], tell: Callable[..., None]) -> None:
        super().__init__(task, tell)
        self._trace = Trace()
        self._keys: dict[Key, Key] = {}
        self._earlier = Trace.load(task["earlier"]) if task.get("earlier") else None
        self._parting: dict[str, Any] | None = None

    def on_call(self, call: Call) -> list[Any]:
        inputs = combined(self.digests(call.args))
        outputs = call.run()
        values, trace = self.digests(outputs), self._trace
        trace.keys.append(self._keys.setdefault(call.key, call.key))
        trace.inputs.append(inputs)
        trace.outputs.append(combined(values))
        trace.values.extend(values)
        if self._earlier and not self._parting:
            self._compare(call, self._earlier)
        return outputs

    def _compare(self, call: Call, earlier: Trace) -> None:
        n, trace = self.count, self._trace
        is_same_call = (
            earlier.keys[n : n + 1] == [call.key] and earlier.inputs[n] == trace.inputs[n]
        )
        if not is_same_call or earlier.outputs[n] != trace.outputs[n]:
            self._parting = {**call.place.as_dict(), "name": call.name, "same_inputs": is_same_call}

    def finish(self) -> None:
        if "trace" in self.task:
            self._trace.save(self.task["trace"])
        self.tell(
            calls=self.count,
            parting=self._parting,
            settings=self.defaults,
            devices=jax.device_count(),
        )
