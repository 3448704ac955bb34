"""The second release's part of a run side by side: it finds the computation at which they part.

Where its results differ from the first release's by rounding, it goes on with the first's, so that
every later computation again has the same inputs on both. The first real difference is left to flow
on. If the program then still prints what the first release printed, that difference did not matter.
"""

from __future__ import annotations

import bisect
import functools
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from .calls import Call, Calls, Key
from .examining import Allowance, Cause, Examiner
from .graph import LOOPS, Graph, Scope
from .messages import problem_of, receive, save, send
from .recording import Trace
from .side import Side
from .values import as_numpy, combined, error, is_close, like, paired_arrays, signature


class Leader:
    """The first release's `Side`, in its own process."""

    def __init__(self, questions: Any, answers: Any) -> None:
        self._questions, self._answers = questions, answers

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return functools.partial(self._ask, method)

    def _ask(self, method: str, *args: Any) -> Any:
        send(self._questions, (method, args))
        answer, problem = receive(self._answers)
        if problem:
            raise RuntimeError(problem)
        return answer


class Counterparts:
    """Finds, for a call, the first release's call that does the same."""

    def __init__(self, theirs: Trace, own: Trace) -> None:
        self.theirs = theirs
        self._by_inputs: dict[tuple[Key, int], list[int]] = defaultdict(list)
        self._by_key: dict[Key, list[int]] = defaultdict(list)
        for index, key in enumerate(theirs.keys):
            self._by_inputs[key, theirs.inputs[index]].append(index)
            self._by_key[key].append(index)
        self._own_counts = Counter(own.keys)
        self._values = np.unique(np.frombuffer(theirs.values, np.uint64))

    def with_inputs(self, call: Call, inputs: int) -> list[int]:
        return self._by_inputs.get((call.key, inputs), [])

    def by_turn(self, call: Call) -> list[int]:
        """Only where both releases make that call equally often."""
        theirs = self._by_key.get(call.key, [])
        is_in_step = len(theirs) == self._own_counts[call.key]
        return theirs[call.occurrence : call.occurrence + 1] if is_in_step else []

    def turn_of(self, index: int) -> int:
        return self._by_key[self.theirs.keys[index]].index(index)

    def lacks(self, digests: list[int]) -> list[int]:
        """The values that no call of the first release gave."""
        values = np.array(digests, np.uint64)
        places = np.searchsorted(self._values, values)
        return [d for d, p in zip(digests, places) if list(self._values[p : p + 1].tolist()) != [d]]


class Watcher(Calls):
    def __init__(self, task: dict[str, Any], tell: Callable[..., None]) -> None:
        super().__init__(task, tell)
        self._leader, self._side = Leader(*task["pipes"]), Side(self.root)
        self._counterparts = Counterparts(*map(Trace.load, task["traces"]))
        deadline = time.monotonic() + task["seconds"]
        self._examiner = Examiner(self._leader, self._side, deadline)
        self._leader_is_at = -1
        self._harmless = {tuple(key) for key in task["harmless"]}
        self._allowances: dict[Key, Allowance] = defaultdict(Allowance)
        self._cause: Cause | None = None
        # The digests of what depends on the cause.
        self._tainted: set[int] = set()
        # By digest, where a value that the first release lacks came from, uncompared.
        self._strays: dict[int, dict[str, Any]] = {}
        self._found: dict[str, Any] = {"rounded": 0, "first_rounded": None, "keys": set()}

    def on_call(self, call: Call) -> list[Any]:
        inputs = self.digests(call.args)
        call.keep_inputs()
        outputs = call.run()
        values, counterparts = self.digests(outputs), self._counterparts
        if self._tainted and not self._tainted.isdisjoint([*inputs, *self._closure_of(call)]):
            self._tainted.update(counterparts.lacks(values))
            return outputs
        indexes = counterparts.with_inputs(call, combined(inputs))
        has_same_inputs, in_turn = bool(indexes), counterparts.by_turn(call)
        indexes = in_turn if not indexes or set(in_turn) & set(indexes) else indexes
        if any(counterparts.theirs.outputs[index] == combined(values) for index in indexes[:50]):
            return outputs
        ahead = indexes[bisect.bisect_right(indexes, self._leader_is_at) :]
        with self.aside():
            forced = self._compare(call, outputs, ahead[0], has_same_inputs) if ahead else None
        if forced is None:
            self._note_strays(call, inputs, counterparts.lacks(values))
        return outputs if forced is None else forced

    def _closure_of(self, call: Call) -> list[int]:
        return self.digests([x for x in call.closed_over if not getattr(x, "is_deleted", bool)()])

    def _compare(self, call: Call, outputs: list[Any], index: int, has_same_inputs: bool) -> Any:
        """The outputs to go on with; None if the two calls cannot be compared."""
        try:
            self._leader_is_at = index
            key, their_inputs, theirs = self._leader.go_to(index)
        except (EOFError, OSError):
            self._leader_is_at = len(self._counterparts.theirs.keys)
            return None
        replaced = {} if has_same_inputs else _matched(list(map(as_numpy, call.args)), their_inputs)
        if key != call.key:
            return None
        if replaced is None:
            return self._note_other_inputs(call, outputs)
        mine = list(map(as_numpy, outputs))
        places = paired_arrays(theirs, mine)
        errors = {i: error(theirs[i], mine[j]) for i, j in places}
        allowance = self._allowances[call.key]
        is_covered = all(allowance.covers(i, each, theirs[i].dtype) for i, each in errors.items())
        if not (is_covered or self._cause or call.key in self._harmless):
            cause = self._examine(call, outputs, replaced)
            if cause:
                self._take_cause(cause, call, self._counterparts.turn_of(index))
                self._tainted.update(self.digests([outputs[j] for i, j in places if errors[i]]))
                return outputs
            allowance.extend(errors)
        if any(errors.values()) and call.key not in self._harmless:
            self._found["rounded"] += 1
            self._found["keys"].add(call.key)
            self._found["first_rounded"] = self._found["first_rounded"] or _about(call)
        forced = {j: like(outputs[j], theirs[i]) for i, j in places if errors[i]}
        return [forced.get(j, output) for j, output in enumerate(outputs)]

    def _examine(self, call: Call, outputs: list[Any], replaced: dict[int, Any]) -> Cause | None:
        self._side.stand_at(call, outputs)
        try:
            pair = self._leader.open_call({}), self._side.open_call(replaced)
            return self._examiner.examine(pair)
        except Exception as error:
            return {"problem": problem_of(error)}
        finally:
            self._side.stand_at(call, [])

    def _take_cause(self, cause: Cause, call: Call, their_turn: int) -> None:
        save(self.task["candidates"], cause.pop("candidates", []))
        place = {} if cause.get("user") else call.place.as_dict()
        turns = [their_turn, call.occurrence]
        self._cause = {**cause, **place, "call": _about(call), "key": call.key, "turns": turns}

    def _note_strays(self, call: Call, inputs: list[int], lacking: list[int]) -> None:
        if not lacking:
            return
        origin = next((self._strays[each] for each in inputs if each in self._strays), None)
        if origin is None:
            origin = {**_about(call), "key": call.key, "jaxpr": call.jaxpr}
            self._found.setdefault("first_uncompared", _about(call))
        self._strays.update(dict.fromkeys(lacking, origin))

    def _note_other_inputs(self, call: Call, outputs: list[Any]) -> Any:
        """The same call has other inputs: from outside JAX, or from a line traced otherwise."""
        origins = [self._strays[d] for d in self.digests(call.args) if d in self._strays]
        if not origins:
            self._found.setdefault("other_inputs", _about(call))
        crossed = next((each for each in origins if each["key"][:2] != call.key[:2]), None)
        if not crossed or self._cause or "other_inputs" in self._found:
            return None
        if crossed["key"] in self._harmless:
            return None
        operations = _names_in(crossed["jaxpr"], self.root)
        if operations and not set(operations) & set(LOOPS):
            about = {name: crossed[name] for name in ("user", "library", "name")}
            self._cause = {**about, "call": about, "key": crossed["key"], "operations": operations}
            self._cause["is_traced_otherwise"] = True
            self._tainted.update(self.digests(outputs))
            return outputs
        return None

    def finish(self) -> None:
        examiner = self._examiner
        self.tell(
            **{**self._found, "keys": sorted(self._found["keys"])},
            cause=self._cause,
            calls=self.count,
            steps=examiner.steps,
            unfinished_loops=examiner.unfinished_loops,
            ulps=float(np.median(examiner.ulps)) if examiner.ulps else 0.0,
        )


def _about(call: Call) -> dict[str, Any]:
    return {**call.place.as_dict(), "name": call.name}


def _names_in(jaxpr: Callable[[], Any], root: str) -> list[str]:
    try:
        graph = Graph.of(jaxpr(), Scope.here(root))
    except Exception:
        return []
    return list(dict.fromkeys(each.name for each in graph.operations))


def _matched(mine: list[Any], theirs: list[Any]) -> dict[int, Any] | None:
    """Their input for each of mine that it equals only to rounding. None if one of mine is far."""
    spare = Counter(map(signature, mine))
    spare.subtract(map(signature, theirs))
    in_order = {j: i for i, j in paired_arrays(theirs, mine)}
    replaced = {}
    for place, value in enumerate(mine):
        choices = [*([theirs[in_order[place]]] if place in in_order else []), *theirs]
        twin = next((x for x in choices if x.dtype == value.dtype and is_close(value, x)), None)
        if twin is None:
            # Another release of a library may pass more.
            spare[signature(value)] -= 1
            if spare[signature(value)] < 0:
                return None
        elif error(value, twin):
            replaced[place] = twin
    return replaced
