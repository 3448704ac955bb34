"""Decides whether two releases' results of one computation differ by rounding, or by a cause.

Say that a jitted scan of 1,000 steps gives 2.19 on one and 2.35 on the other.

1. Is the gap small, and does nudging the inputs in their last place move the result as far? Then it
   is rounding. A large gap never passes so: a chaotic loop would explain any bug away.
2. Step through each loop on both, with the second going on from the first's carry. Each step then
   has the same inputs, and one whose results differ is examined in the same way. If none has a
   cause, the loop only amplified rounding; the rest is examined with the same loop results on both.
3. With no loop left, run each release's operations one by one in float64. If those two differ, the
   releases mean different things. If they agree, the release far from them is wrong.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from .blaming import WIDE_TOLERANCE
from .values import (
    FEW_ULPS,
    beyond_rounding,
    differences,
    epsilon,
    error,
    gaps,
    is_close,
    is_inexact,
    paired,
    paired_arrays,
    signature,
    sizes,
    too_much,
)

Cause = dict[str, Any]
# A subject's number on each side.
Pair = Sequence[int]
STEPS_AT_ONCE = 1024
# A gap may be this many times what the nudges gave.
NOISE_MARGIN = 8


class Allowance:
    """How much of one computation's differing has been shown to be rounding, output by output."""

    def __init__(self) -> None:
        self._shown: dict[int, float] = {}

    def covers(self, place: int, errors: Any, dtype: Any) -> Any:
        """Nothing but equality is covered before the first examination."""
        if not self._shown:
            return errors == 0
        shown = min(NOISE_MARGIN * self._shown.get(place, 0.0), 10 * too_much(dtype))
        return errors <= max(shown, FEW_ULPS * epsilon(dtype))

    def extend(self, errors: dict[int, float]) -> None:
        for place, each in errors.items():
            self._shown[place] = max(self._shown.get(place, 0.0), each)


class Examiner:
    def __init__(self, first: Any, second: Any, deadline: float) -> None:
        self._sides = first, second
        self._deadline = deadline
        self.steps = 0
        # Loops whose later steps were left out, for want of time or of a counterpart.
        self.unfinished_loops = 0
        # The gaps of the loop-free computations that differed, in units of the last place.
        self.ulps: list[float] = []

    def _both(self, method: str, pair: Pair, *args: Sequence[Any]) -> list[Any]:
        """Asks each side. Each further argument has an item for each."""
        return [getattr(s, method)(n, *rest) for s, n, *rest in zip(self._sides, pair, *args)]

    def examine(self, pair: Pair) -> Cause | None:
        """None if the two differ by no more than rounding explains."""
        these, those = self._both("outputs", pair)
        outputs = [(i, j) for i, j in paired_arrays(these, those) if error(these[i], those[j])]
        loops = paired(*self._both("loops", pair))
        if not loops:
            self.ulps += [
                _ulps(these[i], those[j]) for i, j in outputs if is_inexact(these[i].dtype)
            ]
        if not any(beyond_rounding(these[i], those[j]).any() for i, j in outputs):
            return None
        is_small = all(error(these[i], those[j]) < too_much(these[i].dtype) for i, j in outputs)
        if is_small and not self._unexplained(pair):
            return None
        tentative = None
        for loop in loops:
            results = self._both("loop_results", pair, loop)
            places = self._paired_results(pair, loop, results)
            if not any(beyond_rounding(results[0][i], results[1][j]).any() for i, j in places):
                continue
            tentative = self._through_loop(pair, loop, places)
            if tentative is None:
                same = {j: results[0][i] for i, j in places}
                return self.examine(self._both("without_loop", pair, loop, [{}, same]))
            if not tentative.get("is_upstream"):
                return tentative
            break
        cause = self._without_loops(pair)
        has_unstepped_loops = tentative or len(loops) < max(map(len, self._both("loops", pair)))
        if cause is None and not is_small and has_unstepped_loops:
            self.unfinished_loops += 1
        if tentative and cause and {"scan", "while", "cond"} & set(cause["operations"]):
            return {**tentative, "is_upstream": cause.get("is_upstream")}
        return cause

    def _unexplained(self, pair: Pair) -> list[tuple[int, int, Any]]:
        """Each output, on each side, with the elements whose gap a nudge does not match on both."""
        these, those = self._both("outputs", pair)
        noises = self._both("noise", pair)
        found = []
        for i, j in paired_arrays(these, those):
            one, other = these[i], those[j]
            where = beyond_rounding(one, other) & (
                _exceeds(one, other, noises[0][i]) | _exceeds(other, one, noises[1][j])
            )
            if where.any():
                found.append((i, j, where))
        return found

    def _paired_results(self, pair: Pair, loop: Pair, results: list[Any]) -> list[tuple[int, int]]:
        """Two releases of a library may carry other things. Then what starts alike is paired."""
        if list(map(signature, results[0])) == list(map(signature, results[1])):
            return paired_arrays(*results)
        carries = self._both("first_carry", pair, loop)
        places: list[tuple[int, int]] = []
        for i, value in enumerate(carries[0]):
            later = range(places[-1][1] + 1 if places else 0, len(carries[1]))
            twins = (j for j in later if carries[1][j].dtype == value.dtype)
            places += [(i, j) for j in twins if is_close(value, carries[1][j])][:1]
        here, there = map(len, carries)
        stacked = paired_arrays(results[0][here:], results[1][there:])
        return places + [(here + i, there + j) for i, j in stacked]

    def _through_loop(self, pair: Pair, loop: Pair, places: list[tuple[int, int]]) -> Cause | None:
        first, second = self._sides
        (one, carry), (other, their_carry) = self._both("start_steps", pair, loop)
        carried = [(i, j) for i, j in places if i < len(carry) and j < len(their_carry)]
        compared = [[i for i, _ in places], [j for _, j in places]]
        if not all(is_close(carry[i], their_carry[j]) for i, j in carried):
            return {"operations": [], "candidates": [], "is_upstream": True}
        second.force_carry(other, {j: carry[i] for i, j in carried})
        allowance, done, drift = Allowance(), 0, 0.0
        while True:
            count, these, carries = first.steps(one, STEPS_AT_ONCE if done else 16)
            if not count:
                break
            taken, those, _ = second.steps(other, count, {j: carries[i] for i, j in carried})
            if not taken:
                break
            errors = {i: _errors(these[i][:taken], those[j]) for i, j in places}
            for step in np.flatnonzero(np.any([each > 0 for each in errors.values()], axis=0)):
                at_step = {i: float(each[step]) for i, each in errors.items()}
                drift += max(at_step.values())
                if all(allowance.covers(i, each, these[i].dtype) for i, each in at_step.items()):
                    continue
                if time.monotonic() > self._deadline:
                    break
                cause = self.examine(
                    self._both("open_step", [one, other], [int(step)] * 2, compared)
                )
                if cause:
                    return {**cause, "steps": [done + int(step), *cause.get("steps", [])]}
                allowance.extend(at_step)
            done, self.steps = done + taken, self.steps + taken
            if time.monotonic() > self._deadline:
                self.unfinished_loops += 1
                return None
        return self._as_a_whole(self._both("open_loop", pair, loop, compared), drift)

    def _as_a_whole(self, pair: Pair, drift: float) -> Cause | None:
        """Every step agrees. Do their gaps, added up or amplified, account for the loop's?"""
        these, those = self._both("outputs", pair)
        places = paired_arrays(these, those)
        if all(error(these[i], those[j]) <= NOISE_MARGIN * drift for i, j in places):
            return None
        return self._without_loops(pair)

    def _without_loops(self, pair: Pair) -> Cause | None:
        unexplained = self._unexplained(pair)
        if not unexplained:
            return None
        # What a loop is handed may differ by rounding, which a cancellation in it then magnifies.
        alike = self._sides[1].with_inputs_of(pair[1], self._sides[0].inputs(pair[0]))
        if alike != pair[1]:
            return self._without_loops([pair[0], alike])
        outputs, references = self._both("outputs", pair), self._both("reference", pair)
        for i, j, where in unexplained:
            rights = references[0][i], references[1][j]
            if _have_other_meanings(*rights, where):
                shown = differences(outputs[0][i], outputs[1][j], where)
                cause = self._other_meaning(pair, (i, j))
                if not cause["operations"]:
                    return {"values": shown, "problem": "no line of it differs by itself"}
                return {**cause, "values": shown}
        for i, j, where in unexplained:
            values, right = (outputs[0][i], outputs[1][j]), references[0][i]
            wrong, where = _wrong_side(values, right, where)
            if wrong is None:
                continue
            cause = self._sides[wrong].blame("own_error", pair[wrong], (i, j)[wrong], where)
            if cause:
                return {**cause, "wrong": wrong, "values": differences(*values, where, right)}
        return None

    def _other_meaning(self, pair: Pair, output: Pair) -> Cause:
        crossings = [side.blame("crossings", n) for side, n in zip(self._sides, pair)]
        inputs = self._both("inputs", pair)
        causes = [
            side.blame("other_meaning", pair[n], output[n], crossings[1 - n], inputs[1 - n])
            for n, side in enumerate(self._sides)
        ]
        cause: Cause = dict(causes[1] if causes[1].get("user") else causes[0])
        alike = [each for each in causes if each.get("user") == cause.get("user")]
        cause["candidates"] = [candidate for each in alike for candidate in each["candidates"]]
        cause["operations"] = list(dict.fromkeys(n for each in alike for n in each["operations"]))
        agree = [each.get("numpy_agrees") for each in causes]
        if False in agree and True in agree:
            cause.update(wrong=agree.index(False), reference="NumPy")
        return {**cause, "is_traced_otherwise": True}


def _ulps(one: Any, other: Any) -> float:
    return error(one, other) / epsilon(one.dtype)


def _errors(these: Any, those: Any) -> Any:
    """As `error`, for each of some stacked steps."""
    rows = len(these), -1 if these.size else 0
    largest = gaps(these, those).reshape(rows).max(axis=1, initial=0.0)
    scale = sizes(these, those).reshape(rows).max(axis=1, initial=0.0) * is_inexact(these.dtype)
    return np.where(largest == 0, 0.0, largest / scale)


def _exceeds(mine: Any, theirs: Any, noise: Any) -> Any:
    """Which elements lie further from the other side's than this side's own noise explains."""
    if not is_inexact(mine.dtype):
        is_explained = NOISE_MARGIN * np.count_nonzero(noise) >= np.count_nonzero(mine != theirs)
        return np.full(mine.shape, not is_explained)
    # What is left of a cancellation comes in steps, so a few nudges may hardly move it.
    is_cancelled = (noise == 0) | (noise > 100 * epsilon(mine.dtype) * sizes(mine))
    usual = np.percentile(np.nan_to_num(noise, posinf=0.0), 90) if noise.size else 0.0
    return gaps(mine, theirs) > NOISE_MARGIN * np.maximum(noise, is_cancelled * usual)


def _have_other_meanings(one: Any, other: Any, where: Any) -> bool:
    if not is_inexact(one.dtype):
        return bool(np.any((one != other) & where))
    floor = 1e-9 * np.max(sizes(one, other))
    return bool(
        np.any((gaps(one, other) > 10 * WIDE_TOLERANCE * sizes(one, other) + floor) & where)
    )


def _wrong_side(values: Sequence[Any], right: Any, where: Any) -> tuple[int | None, Any]:
    """The side that has lost half its digits where the other has not, and at which elements."""
    right = right.astype(values[0].dtype)
    apart = [gaps(each, right) for each in values]
    far = [
        where & (apart[n] > too_much(right.dtype) * sizes(right)) & (apart[1 - n] <= apart[n] / 30)
        for n in (0, 1)
    ]
    counts = [int(np.sum(each)) for each in far]
    side = int(counts[1] > counts[0])
    # Where rounding decides, each side is the luckier one at some elements.
    is_one_sided = counts[side] > 10 * counts[1 - side] and 4 * counts[side] >= np.sum(where)
    return (side if is_one_sided else None), far[side]
