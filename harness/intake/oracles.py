"""Decides which shown value is wrong, and what is right, from nothing but the report.

Each oracle gives a check only if the value that was seen fails it.
"""

import cmath
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from harness.intake import assertions
from harness.intake.assertions import TOLERANCE, Assertion, are_close
from harness.intake.claims import Claim, claims_in, flattened, literal_at, numbers_in
from harness.intake.completion import with_imports
from harness.intake.observations import ShownExpression, Value, shown_expressions
from harness.intake.twins import ValueOrigins, is_called_right, is_called_wrong

TWIN_TOLERANCE = 1e-3
_COMPARISON = re.compile(r"allclose|array_equal|isclose|tree_equal| == |isfinite")
_WRONG = re.compile(
    r"wrong|incorrect|inconsistent|mismatch|differ|invalid|(not|n't) (match|agree)|disagree"
    r"|inaccura|unexpected (result|value|output)|off by|\d off\b"
    r"|\b(as|like|unlike|whereas|while|but|match\w*) (in |does )?`?(np|numpy|scipy)\b",
    re.IGNORECASE,
)
_WANTS_A_DIFFERENCE = re.compile(r"ignor|no effect|identical|(?<!not )the same \w+ for", re.I)
_FINDS_NAN = re.compile(r"isnan|isinf")
_NOT_A_RESULT = re.compile(r"__version__|devices\(|\btime(it)?\.|perf_counter|\bid\(")


class Oracles:
    def __init__(self, code: str, values: Mapping[int, Sequence[Value]], text: str) -> None:
        """`text` is what the report says beside the code."""
        self._code, self._origins = code, ValueOrigins(code)
        self._expressions = shown_expressions(code)
        self._turns = {s: values[n] for n, s in enumerate(self._expressions) if n in values}
        self._seen = {s: t[0] for s, t in self._turns.items() if not _NOT_A_RESULT.search(s.text)}
        self._text = text
        self._words = "\n".join([text, *re.findall(r"#.*", code)])
        self._told = set(numbers_in(self._words))

    def failing_check(self) -> Assertion | None:
        return next(self.failing_checks(), None)

    def failing_checks(self) -> Iterator[Assertion]:
        """The assertions that the report supports and the run fails, the best founded first."""
        oracles = (
            self._by_comment,
            self._by_twin,
            self._by_prose,
            self._by_own_test,
            self._by_difference,
            self._by_nan,
            self._by_infinity,
            self._by_complaint,
        )
        return (check for oracle in oracles for check in oracle())

    def check_by_release(self, good: "Oracles", again: "Oracles", release: str) -> Assertion | None:
        """Asserts a value that differs from that of two runs on a release that is said to work."""
        steady = {
            s.text: v
            for s, v in good._seen.items()
            if v.text in (w.text for w in again._seen.values())
        }
        for shown in reversed(self._results()):
            seen, right = self._seen[shown], steady.get(shown.text)
            if right and right.items is not None and math.prod(right.shape or ()) <= 50:
                same_shape = seen.shape == right.shape
                value = _nested(list(right.items), right.shape or ()) if same_shape else right.shape
                value = tuple(right.items) if right.kind == "tuple" else value
                if _agrees(seen, Claim(value, "", TWIN_TOLERANCE)) is False:
                    return assertions.equals_check(shown, seen, value, f"{release}, said to work")
        return None

    def passing_check(self, failing: Assertion) -> Assertion | None:
        """Asserts a sibling of the wrong value, which the report gives as right."""
        stated = [c for text in (failing.shown.comment, self._text) for c in claims_in(text)]
        called = set(self._origins.calls(failing.shown))
        for shown in self._results():
            if shown.statement is failing.shown.statement or not called & set(
                self._origins.calls(shown)
            ):
                continue
            # A comment that merely echoes a value does not say that it is right.
            value, written = literal_at(shown.comment)
            echoed = [Claim(value, written, 0)] if written and is_called_right(shown) else []
            for claim in list(claims_in(shown.comment)) or echoed or stated:
                if _agrees(self._seen[shown], claim):
                    return self._equals(shown, claim, "the report")
        return None

    def with_numpy_twins(self) -> str:
        """The program, with NumPy's answer beside each value that the report shows and calls wrong.

        Empty if there is none.
        """
        results, title = self._results(), self._text.partition("\n")[0]
        is_the_complaint = len(results) == 1 and _WRONG.search(title)
        twins = {
            shown.statement: twin
            for shown in results
            if (twin := self._origins.in_numpy(shown))
            and (is_the_complaint or self._is_told(shown))
        }
        if not twins or not _WRONG.search(self._words):
            return ""
        lines = self._code.split("\n")
        for statement in sorted(twins, key=lambda each: -each.lineno):
            lines.insert(
                statement.lineno - 1, f"{' ' * statement.col_offset}print({twins[statement]})"
            )
        return with_imports("\n".join(lines))

    def same_check(self, failing: Assertion) -> Assertion | None:
        """Another program's check, on the last result of this one."""
        results = self._results()
        if not results or failing.twin:
            return None
        return Assertion(results[-1], failing.code, failing.origin)

    def hints(self) -> list[str]:
        """Comments that are ready to become assertions."""
        pairs = [(s.text, " ".join(v.text.split())[:100]) for s, v in self._seen.items()]
        return [f"# assert {text} == ...  # It printed {value}" for text, value in pairs[:20]]

    def _results(self) -> list[ShownExpression]:
        origins = self._origins
        return [s for s in self._seen if not origins.is_input(s) and not origins.is_reference(s)]

    def _equals(self, shown: ShownExpression, claim: Claim, where: str) -> Assertion:
        origin = f"{where}, which says `{claim.quote}`"
        return assertions.equals_check(
            shown, self._seen[shown], claim.value, origin, claim.rounding
        )

    def _by_comment(self) -> Iterator[Assertion]:
        last_of_each = {shown.statement: shown for shown in self._results()}
        for shown in last_of_each.values():
            claim = next(claims_in(shown.comment), None)
            if (
                claim
                and len(self._turns[shown]) == 1
                and _agrees(self._seen[shown], claim) is False
            ):
                yield self._equals(shown, claim, "a comment")

    def _by_twin(self) -> Iterator[Assertion]:
        for shown, twin in self._origins.twins(list(self._seen)):
            is_rough = re.search(r"fd|finite|numeric", f"{twin.label} {twin.text}", re.IGNORECASE)
            tolerance = 0.05 if is_rough else TWIN_TOLERANCE
            is_same_code = self._origins.expanded(shown, True) == self._origins.expanded(twin, True)
            in_one_block = shown.statement.col_offset == twin.statement.col_offset or is_same_code
            for got, want in zip(self._turns[shown], self._turns[twin], strict=False):
                aspect = self._difference(got, want, tolerance)
                if in_one_block and (aspect in ("values", "signs") or (aspect and is_same_code)):
                    yield assertions.twin_check(shown, twin, want, tolerance, aspect)

    def _difference(self, got: Value, want: Value, tolerance: float) -> str:
        if got.items is None or want.items is None:
            both_dtypes = "dtype" in got.kind.lower() and "dtype" in want.kind.lower()
            is_told = both_dtypes and got.text != want.text and "float64" not in want.text
            return "text" if is_told else ""
        if got.shape != want.shape and max(len(got.items), len(want.items)) != 1:
            return "shape"
        sizes = [abs(item) for item in want.items if cmath.isfinite(item)]
        if not are_close(got.items, want.items, tolerance, max(sizes) * 1e-6 if sizes[1:] else 0):
            return "values"
        signs = [[str(item).startswith("-") for item in each.items or ()] for each in (got, want)]
        is_about_signs = re.search(
            r"-0\b|signed zero|negative zero|sign of zero", self._words, re.I
        )
        return "signs" if is_about_signs and signs[0] != signs[1] else ""

    def _by_prose(self) -> Iterator[Assertion]:
        """The report must show the wrong value too, or else no result may have the right one."""
        for claim in claims_in(self._text):
            single = (shown for shown in self._results() if len(self._turns[shown]) == 1)
            verdicts = {shown: _agrees(self._seen[shown], claim) for shown in single}
            wrong = [shown for shown, agrees in verdicts.items() if agrees is False]
            if told := list(filter(self._is_told, wrong)):
                yield self._equals(told[-1], claim, "the report")
            elif len(wrong) == 1 and True not in verdicts.values():
                yield self._equals(wrong[0], claim, "the report")

    def _is_told(self, shown: ShownExpression) -> bool:
        """Whether the report shows the value that was seen."""
        items = (self._seen[shown].items or ())[:3]
        return bool(items) and all(
            any(are_close([n], [i], 1e-3) for n in self._told) for i in items
        )

    def _by_difference(self) -> Iterator[Assertion]:
        for shown in self._results():
            seen = self._seen[shown]
            is_a_distance = re.match(
                r"[\w.(]*\b(abs|norm)\(.* - ", self._origins.expanded(shown, False)
            )
            is_large = seen.shape == () and seen.items and abs(seen.items[0]) > 0.01
            if is_a_distance and is_large and self._is_told(shown):
                origin = "the difference that the report prints"
                yield assertions.truth_check(shown, "got < 1e-3", "is {got}, not small", origin)

    def _by_own_test(self) -> Iterator[Assertion]:
        # There, what is equal is the bug, and a false comparison is right.
        if _WANTS_A_DIFFERENCE.search(self._text.partition("\n")[0]):
            return
        for shown, turns in self._turns.items():
            text = self._origins.expanded(shown, False)
            outcomes = {value.items for value in turns if value.dtype == "bool"}
            origin = "the comparison that the report prints"
            if (False,) in outcomes and _COMPARISON.search(text) and not _FINDS_NAN.search(text):
                yield assertions.truth_check(shown, "got", "is false", origin)
            elif (True,) in outcomes and _FINDS_NAN.search(text) and not self._may_want_nan():
                yield assertions.truth_check(shown, "not got", "is true", origin)

    def _by_nan(self) -> Iterator[Assertion]:
        if not re.search(r"\bnans?\b", self._words, re.IGNORECASE) or self._may_want_nan():
            return
        for shown in self._results():
            if any(value.has_nan for value in self._turns[shown]):
                test, origin = "not np.isnan(got).any()", "the report, which calls a NaN the bug"
                yield assertions.truth_check(shown, test, "has a NaN", origin)

    def _by_infinity(self) -> Iterator[Assertion]:
        is_the_complaint = re.search(r"\binf\b|overflow", self._text.partition("\n")[0], re.I)
        if not is_the_complaint or re.search(
            r"\.inf\b|['\"]-?inf|should \w+ -?inf", self._code + self._text
        ):
            return
        for shown in self._results():
            if any(cmath.isinf(item) for value in self._turns[shown] for item in value.items or ()):
                origin = "the report, which calls an infinity the bug"
                yield assertions.truth_check(shown, "np.isfinite(got).all()", "is infinite", origin)

    def _by_complaint(self) -> Iterator[Assertion]:
        """A comment may show the wrong value, and not say what is right."""
        for shown in self._results():
            seen, told = self._seen[shown], numbers_in(shown.comment)
            is_real = (
                seen.shape == () and seen.items and not isinstance(seen.items[0], complex | bool)
            )
            if (
                is_called_wrong(shown)
                and is_real
                and len(told) == 1
                and are_close(told, seen.items or (), 1e-6)
            ):
                test, origin = (
                    f"not math.isclose(got, {told[0]}, rel_tol=1e-6)",
                    "nowhere: a comment only calls this one wrong",
                )
                if math.isfinite(told[0]):
                    yield assertions.truth_check(shown, test, "is {got}", origin)

    def _may_want_nan(self) -> bool:
        wanted = (item for claim in claims_in(self._words) for item in flattened(claim.value))
        return any(item != item for item in wanted) or bool(
            re.search(r"\.nan\b|['\"]nan['\"]", self._code)
        )


def _agrees(seen: Value, claim: Claim) -> bool | None:
    """None where the claim cannot be about this value."""
    right = claim.value
    if isinstance(right, str):
        if "dtype" in seen.kind.lower():
            return right in re.findall(r"\w+", seen.text)
        return None if seen.dtype is None else seen.dtype == right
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


def _nested(items: list[Any], shape: Sequence[int]) -> Any:
    if not shape:
        return items[0]
    size = math.prod(shape[1:])
    return [_nested(items[n * size : (n + 1) * size], shape[1:]) for n in range(shape[0])]
