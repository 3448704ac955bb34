"""Decides which shown value is wrong, and what is right, by holding one run against another.

The other run is of the same program: on another release, or by an independent reference. Only a
value that differs between the two can be called wrong, whatever the report's words seem to say.
The report then decides whether that difference is the one that it is about.
"""

import cmath
import math
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from harness.intake import assertions
from harness.intake.assertions import NOISE, TOLERANCE, Assertion, Basis, are_close
from harness.intake.claims import Claim, claims_in, flattened, numbers_in
from harness.intake.observations import CHANGE, ShownExpression, Value, shown_expressions

Values = Mapping[int, Sequence[Value]]
_NOT_A_RESULT = re.compile(r"__version__|devices\(|\btime(it)?\.|perf_counter|\bid\(")


class Trust(Enum):
    """When another run's value is taken as right, though the report does not name it."""

    NEVER = auto()
    IF_THE_WRONG_ONE_IS_SHOWN = auto()
    ALWAYS = auto()


@dataclass(frozen=True)
class OtherRun:
    # Like "jax 0.7.2" or "NumPy", for the comment above the assertion.
    name: str
    values: Values
    trust: Trust
    # A reference has dtypes of its own, and less precision near zero.
    is_release: bool = True


class Oracles:
    """The values that one run of a program showed, and what the report says of them."""

    def __init__(self, code: str, values: Values, text: str) -> None:
        """`text` is what the report says beside the code."""
        self._turns = {
            shown: values[shown.number]
            for shown in shown_expressions(code)
            if shown.number in values and not _NOT_A_RESULT.search(shown.text)
        }
        self._text = text
        self._words = "\n".join([text, *re.findall(r"#.*", code)])
        self._told = set(numbers_in(self._words))
        self._claimed = list(claims_in(text))

    @property
    def has_results(self) -> bool:
        """Whether it showed anything that another run could contradict."""
        return any(t[0].items is not None or t[0].is_dtype for t in self._turns.values())

    @property
    def shows_what_is_reported(self) -> bool:
        """Whether the report quotes the last value that was shown, and does not call it right."""
        last = list(self._turns)[-1:]
        return any(self._is_told(self._turns[s][0]) and not self._is_called_right(s) for s in last)

    @property
    def shows_only_what_is_reported(self) -> bool:
        """Whether it showed numbers, and the report quotes each of them."""
        values = [turns[0] for turns in self._turns.values() if turns[0].items]
        return bool(values) and all(map(self._is_told, values))

    def checks_by(self, other: OtherRun) -> list[Assertion]:
        """The assertions that this run fails and the other would pass, the best founded first."""
        checks = [
            check
            for shown in reversed(self._turns)
            if self.changes(shown, other) and not self._is_called_right(shown)
            for check in self._checks(shown, other)
        ]
        return sorted(checks, key=lambda check: list(Basis).index(check.basis))

    def changes(self, shown: ShownExpression, other: OtherRun) -> bool:
        """Whether the other run gave that expression another value, by more than rounding."""
        own = next((t for s, t in self._turns.items() if s.number == shown.number), ())
        pairs = zip(own, other.values.get(shown.number, ()), strict=False)
        return any(self._difference(seen, right, other.is_release) for seen, right in pairs)

    def unconfirmed_claim(self) -> tuple[ShownExpression, Value, Claim] | None:
        """A value that contradicts what the report seems to call right."""
        for shown, turns in reversed(self._turns.items()):
            for claim in self._claims_on(shown):
                if _agrees(turns[0], claim) is False and not self._is_called_right(shown):
                    return shown, turns[0], claim
        return None

    def steady_check(self, number: int, other: OtherRun) -> Assertion | None:
        """Asserts the value of that shown expression, if it is the same in the other run."""
        for shown, turns in self._turns.items():
            is_shared = shown.number == number and len(other.values.get(number, ())) == 1
            if is_shared and not turns[0].has_nan and not self.changes(shown, other):
                return assertions.literal_check(
                    shown, turns[0], other.values[number][0], other.name
                )
        return None

    def same_check(self, failing: Assertion) -> Assertion | None:
        """Another program's check, on the last result of this one."""
        if not self._turns or failing.twin:
            return None
        return Assertion(list(self._turns)[-1], failing.code, failing.origin, failing.basis)

    def hints(self) -> list[str]:
        """Comments that are ready to become assertions."""
        pairs = [(s.text, " ".join(t[0].text.split())[:100]) for s, t in self._turns.items()]
        return [f"# assert {text} == ...  # It printed {value}" for text, value in pairs[:20]]

    def _checks(self, shown: ShownExpression, other: OtherRun) -> Iterator[Assertion]:
        turns, theirs = self._turns[shown], other.values[shown.number]
        yield from self._by_twin(shown, other)
        yield from self._by_comparison(shown, turns, theirs, other.name)
        yield from self._by_nan(shown, turns, theirs, other.name)
        if len(turns) == len(theirs) == 1:
            yield from self._by_claim(shown, turns[0], theirs[0])
            yield from self._by_other_value(shown, turns[0], theirs[0], other)

    def _by_claim(self, shown: ShownExpression, seen: Value, right: Value) -> Iterator[Assertion]:
        for claim in self._claims_on(shown):
            if _agrees(right, claim) and _agrees(seen, claim) is False:
                where = "a comment" if claim not in self._claimed else "the report"
                origin = f"{where}, which says `{claim.quote}`"
                yield assertions.equals_check(
                    shown, seen, claim.value, origin, Basis.CLAIM, claim.rounding
                )
                return

    def _by_twin(self, shown: ShownExpression, other: OtherRun) -> Iterator[Assertion]:
        """Two values were meant to agree if they do in the other run."""
        turns, theirs = self._turns[shown], other.values[shown.number]
        for twin in sorted(self._turns, key=lambda each: self.changes(each, other)):
            wanted, also = self._turns[twin], other.values.get(twin.number, ())
            if twin is shown or not len(turns) == len(theirs) == len(wanted) == len(also):
                continue
            there = zip(theirs, also, strict=True)
            if turns[0].dtype == "bool" or not all(self._is_same(*pair) for pair in there):
                continue
            for got, want in zip(turns, wanted, strict=True):
                if aspect := self._difference(got, want, other.is_release):
                    yield assertions.twin_check(shown, twin, want, got.tolerance, aspect)
                    return

    def _by_comparison(
        self, shown: ShownExpression, turns: Sequence[Value], theirs: Sequence[Value], name: str
    ) -> Iterator[Assertion]:
        if {value.items for value in theirs} == {(True,)} and turns[0].dtype == "bool":
            origin = f"{name}, where this comparison holds"
            yield assertions.truth_check(shown, "got", "is false", origin, Basis.COMPARISON)

    def _by_nan(
        self, shown: ShownExpression, turns: Sequence[Value], theirs: Sequence[Value], name: str
    ) -> Iterator[Assertion]:
        is_gone = any(v.has_nan for v in turns) and not any(v.has_nan for v in theirs)
        if is_gone and re.search(r"\bnans?\b", self._words, re.IGNORECASE):
            test, origin = "not np.isnan(got).any()", f"{name}, which gives no NaN"
            yield assertions.truth_check(shown, test, "has a NaN", origin, Basis.NAN)

    def _by_other_value(
        self, shown: ShownExpression, seen: Value, right: Value, other: OtherRun
    ) -> Iterator[Assertion]:
        is_shown = other.trust is Trust.IF_THE_WRONG_ONE_IS_SHOWN and self._is_told(seen)
        if not (is_shown or other.trust is Trust.ALWAYS):
            return
        if self._difference(seen, right, other.is_release) == "dtype":
            dtype = right.dtype_name
            yield assertions.equals_check(shown, seen, dtype, other.name, Basis.OTHER_RUN)
        elif check := assertions.literal_check(shown, seen, right, other.name):
            yield check

    def _difference(self, got: Value, want: Value, with_dtypes: bool) -> str:
        """In what two values differ: "shape", "values", "signs" or "dtype". Empty if in nothing."""
        dtypes = {got.dtype_name, want.dtype_name}
        is_told = with_dtypes and all(dtype and dtype in self._words for dtype in dtypes)
        other_dtype = "dtype" if is_told and len(dtypes) == 2 else ""
        if got.items is None or want.items is None:
            return other_dtype
        if got.shape != want.shape:
            return "shape"
        sizes = [abs(item) for item in want.items if cmath.isfinite(item)]
        margin = max(sizes) * 1e-6 if sizes[1:] else 0.0
        # A tiny right value counts only where the report gives it: others are residuals.
        # Nor does a subnormal one, which XLA flushes to zero by design.
        if not (max(sizes, default=0) >= sys.float_info.min and self._is_told(want)):
            margin = max(margin, NOISE)
        if not are_close(got.items, want.items, max(got.tolerance, want.tolerance), margin):
            return "values"
        zeros = [[str(item) == "-0.0" for item in each.items or ()] for each in (got, want)]
        if zeros[0] != zeros[1] and re.search(r"-0\.?0?(?![.\d])", self._words):
            return "signs"
        return other_dtype

    def _is_same(self, got: Value, want: Value) -> bool:
        if got.items is None or want.items is None:
            return got.is_dtype and got.text == want.text
        return not self._difference(got, want, with_dtypes=False)

    def _claims_on(self, shown: ShownExpression) -> list[Claim]:
        return list(claims_in(shown.comment)) or self._claimed

    def _is_called_right(self, shown: ShownExpression) -> bool:
        """Whether all that the report seems to want of this value is so already."""
        turns = self._turns[shown]
        verdicts = {_agrees(turns[0], claim) for claim in self._claims_on(shown)}
        return len(turns) == 1 and verdicts - {None} == {True}

    def _is_told(self, value: Value) -> bool:
        """Whether the report quotes the value, or at least how it starts."""
        if value.is_dtype:
            return value.dtype_name in self._words
        if value.dtype == "bool":
            return all(str(item) in self._words for item in value.items or ())
        if len(value.shape or ()) > 1 and str(value.shape) in self._words:
            return True
        parts = [abs(item.real) for item in (value.items or ())[:3]]
        return bool(parts) and all(
            any(are_close([abs(number)], [part], CHANGE) for number in self._told) for part in parts
        )


def _agrees(seen: Value, claim: Claim) -> bool | None:
    """None where the claim cannot be about this value."""
    right = claim.value
    if isinstance(right, str):
        return seen.dtype_name == right if seen.dtype_name else None
    if seen.items is None:
        return None
    if isinstance(right, tuple):
        if not all(type(item) is int for item in right):
            return None
        return bool((seen.items if seen.kind == "tuple" else seen.shape) == right)
    wanted = flattened(right)
    is_of_its_kind = all(isinstance(item, bool) == (seen.dtype == "bool") for item in wanted)
    if (
        not is_of_its_kind
        or seen.kind == "tuple"
        or len(wanted) not in (1, math.prod(seen.shape or ()))
    ):
        return None
    if len(wanted) == 1 and len({repr(item) for item in seen.items}) > 1:
        return None
    return are_close(seen.items, wanted, max(TOLERANCE, claim.rounding))
