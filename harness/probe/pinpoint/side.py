"""What can be asked of one release about a computation. The answers hold only plain data."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import blaming
from .calls import Call
from .evaluating import Nudged, compiled, evaluate, evaluate_wide, float64
from .graph import LOOPS, Graph, Scope, scan_parts, while_parts
from .places import Place
from .stepping import Stepper
from .values import NOTHING, as_numpy, error, gaps, is_close, like

NUDGES = 6
NUDGE_ULPS = 4
CHUNK_BYTES = 30_000_000


class Subject:
    """A graph with its inputs, and what it gave for them when compiled as a whole."""

    def __init__(self, graph: Graph, inputs: Sequence[Any], outputs: Sequence[Any]) -> None:
        self.graph = graph
        pairs = zip(inputs, (graph.avals[number] for number in graph.inputs))
        self.inputs = [
            np.asarray(x, a.dtype) if isinstance(a.dtype, np.dtype) else x for x, a in pairs
        ]
        self.outputs = list(map(as_numpy, outputs))

    @functools.cached_property
    def alone(self) -> dict[int, Any]:
        """Every value, with each operation compiled alone."""
        return evaluate(self.graph, self.inputs)

    @functools.cached_property
    def wide(self) -> dict[int, Any]:
        """Every value, with each operation alone and in float64."""
        with float64():
            values = evaluate_wide(self.graph, self.inputs)
        return {number: as_numpy(value) for number, value in values.items()}


class Side:
    """Subjects and loops are known by numbers, so that another process can ask about them."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._graphs: dict[tuple[int, Place], tuple[Any, Graph]] = {}
        self._nudged: dict[Graph, Nudged] = {}
        self._subjects: list[Subject] = []
        self._steppers: list[tuple[Stepper, list[Any]]] = []
        self._call: tuple[Call, list[Any]] | None = None

    def stand_at(self, call: Call, outputs: list[Any]) -> None:
        self._call, self._subjects, self._steppers = (call, outputs), [], []

    def open_call(self, inputs: dict[int, Any]) -> int:
        """The call at hand as a subject. With `inputs` in place of its own, it is run again."""
        assert self._call
        call, outputs = self._call
        jaxpr = call.jaxpr()
        key = id(jaxpr), call.place
        if key not in self._graphs:
            self._graphs[key] = jaxpr, Graph.of(jaxpr, Scope.here(self._root))
        graph = self._graphs[key][1]
        args = [like(x, inputs[n]) if n in inputs else x for n, x in enumerate(call.args)]
        return self._add(Subject(graph, args, compiled(graph)(*args) if inputs else outputs))

    def _add(self, subject: Subject) -> int:
        self._subjects.append(subject)
        return len(self._subjects) - 1

    def inputs(self, number: int) -> list[Any]:
        subject = self._subjects[number]
        return list(map(as_numpy, [*subject.inputs, *subject.graph.constants.values()]))

    def with_inputs_of(self, number: int, theirs: list[Any]) -> int:
        """The subject with their input wherever its own differs by rounding, or else itself."""
        subject = self._subjects[number]
        inputs = list(subject.inputs)
        for place, mine in enumerate(map(as_numpy, subject.inputs)):
            twins = [x for x in theirs if x.dtype == mine.dtype and is_close(mine, x)]
            nearest = min(twins, key=functools.partial(error, mine), default=mine)
            if error(mine, nearest):
                inputs[place] = nearest
        if all(new is old for new, old in zip(inputs, subject.inputs)):
            return number
        return self._add(Subject(subject.graph, inputs, compiled(subject.graph)(*inputs)))

    def outputs(self, number: int) -> list[Any]:
        return self._subjects[number].outputs

    def noise(self, number: int) -> list[Any]:
        """How far each element of each output moves when the inputs are nudged."""
        subject = self._subjects[number]
        if subject.graph not in self._nudged:
            self._nudged[subject.graph] = Nudged(subject.graph)
        nudged = self._nudged[subject.graph]
        still = nudged(0, 0, subject.inputs)
        noise = [np.zeros(each.shape) for each in still]
        for seed in range(NUDGES):
            moved = nudged(1000 * seed, NUDGE_ULPS, subject.inputs)
            noise = [np.maximum(n, gaps(a, b)) for n, a, b in zip(noise, still, moved)]
        return noise

    def loops(self, number: int) -> list[tuple[str, str, int]]:
        """For each loop, what the other release's should have too."""
        loops = self._loops(number)
        return [(each.name, *(each.place.user or ("", 0))[:2]) for each in loops]

    def _loops(self, number: int) -> list[Any]:
        return [each for each in self._subjects[number].graph.operations if each.name in LOOPS]

    def loop_results(self, number: int, loop: int) -> list[Any]:
        subject = self._subjects[number]
        return [as_numpy(subject.alone[each]) for each in self._loops(number)[loop].outputs]

    def open_loop(self, number: int, loop: int, results: list[int]) -> int:
        """One loop by itself as a subject, with those of its results."""
        subject, operation = self._subjects[number], self._loops(number)[loop]
        graph = subject.graph.part([operation], [operation.outputs[n] for n in results])
        inputs, outputs = ([subject.alone[n] for n in ns] for ns in (graph.inputs, graph.outputs))
        return self._add(Subject(graph, inputs, outputs))

    def without_loop(self, number: int, loop: int, results: dict[int, Any]) -> int:
        """The subject with a loop's results as constants, and these in place of its own."""
        subject, operation = self._subjects[number], self._loops(number)[loop]
        values = [subject.alone[each] for each in operation.outputs]
        values = [like(x, results[n]) if n in results else x for n, x in enumerate(values)]
        graph = subject.graph.with_constants(operation, values)
        return self._add(Subject(graph, subject.inputs, compiled(graph)(*subject.inputs)))

    def first_carry(self, number: int, loop: int) -> list[Any]:
        subject, operation = self._subjects[number], self._loops(number)[loop]
        if operation.name == "cond":
            return []
        operands = [as_numpy(subject.alone[each]) for each in operation.inputs]
        if operation.name == "scan":
            return scan_parts(operation.params, operands)[1]
        return while_parts(operation.params, operands)[2]

    def start_steps(self, number: int, loop: int) -> tuple[int, list[Any]]:
        """A stepper's number, and its first carry."""
        subject, operation = self._subjects[number], self._loops(number)[loop]
        stepper = Stepper(operation, [subject.alone[each] for each in operation.inputs])
        self._steppers.append((stepper, []))
        return len(self._steppers) - 1, list(map(as_numpy, stepper.carry))

    def steps(
        self, number: int, most: int, carries: dict[int, Any] | None = None
    ) -> tuple[int, list[Any], list[Any]]:
        """Takes steps, and gives their count, and their outputs and carries, each stacked.

        `carries` has, by place, the value to go on from after each step.
        """
        stepper, taken = self._steppers[number]
        taken.clear()
        outputs, kept, size = [], [], 0
        while len(taken) < most and (carries is not None or size < CHUNK_BYTES):
            step = stepper.step()
            if step is None:
                break
            for place, stacked in (carries or {}).items():
                stepper.force(place, stacked[len(taken)])
            taken.append(step)
            outputs.append(list(map(as_numpy, step[1])))
            kept.append([] if carries is not None else list(map(as_numpy, stepper.carry)))
            size += 2 * sum(each.nbytes for each in outputs[-1])
        return len(taken), _stacked(outputs), _stacked(kept)

    def force_carry(self, number: int, carry: dict[int, Any]) -> None:
        for place, array in carry.items():
            self._steppers[number][0].force(place, array)

    def open_step(self, number: int, step: int, results: list[int]) -> int:
        """One of the steps that were taken last as a subject, with those of its results."""
        stepper, taken = self._steppers[number]
        inputs, outputs = taken[step]
        return self._add(Subject(stepper.giving(results), inputs, [outputs[n] for n in results]))

    def reference(self, number: int) -> list[Any]:
        subject = self._subjects[number]
        return [subject.wide.get(each, NOTHING) for each in subject.graph.outputs]

    def blame(self, how: str, number: int, *args: Any) -> Any:
        """Calls a function of blaming.py on a subject."""
        return getattr(blaming, how)(self._subjects[number], *args)


def _stacked(rows: list[list[Any]]) -> list[Any]:
    return [np.stack(column) for column in zip(*rows)]
