"""The rules of harness/intake, each with a switch, to learn which of them earn their place."""

import importlib
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from types import GeneratorType
from typing import Any
from unittest.mock import patch

# It has a group, since a replacement may name one.
_NEVER = re.compile("((?!))")


def _unchanged(first: Any, *_: Any) -> Any:
    return first


def _nothing(*_: Any, **__: Any) -> Any:
    return []


def _empty(*_: Any) -> Any:
    return ""


def _yes(*_: Any) -> Any:
    return True


# Rules that are functions, by what stands in for them when they are off.
_FUNCTIONS: dict[Callable[..., Any], str] = {
    _unchanged: """
        completion.with_lazy_annotations completion.with_calls completion.with_exit_as_assertion
        completion.up_to issue_text._without_comments references.on_numpy references.with_loops
        references.with_finite_differences references.loosened""",
    _nothing: """
        oracles.Oracles._by_claim oracles.Oracles._by_twin oracles.Oracles._by_comparison
        oracles.Oracles._by_nan oracles.Oracles._by_other_value
        oracles.Oracles.same_check oracles.Oracles._is_called_right snippets.loose_code
        variations._untransformed variations._one_argument_less variations._other_dtype
        variations._other_number symptoms.is_about_speed
        symptoms.misuses_an_api
        references.checks_a_slope_at_a_kink references.may_be_reordered""",
    _empty: """
        second_tries._raising second_tries._warning_raised second_tries._showing_results
        second_tries._without_unknown_lines controls._working_start symptoms.missing_submodule
        intent.called_intended intent.deliberate_raiser issue_text._day_it_was_opened
        issue_text._own_address references.wholly_on_numpy
        variations.on_jaxs_transformations""",
    _yes: "references._is_pure",
}
# The signs of a hang and of a flaky failure have no switch: one takes minutes, one run of the other
# shows nothing.
# Rules that are patterns, which then match nothing. Those that only parse a format are not rules.
_PATTERNS = """
    claims._A_QUANTITY completion._ZERO_MEANS_BUG completion._BUG_THEN_ZERO
    completion._FINDS_A_FAULT intent._DOCUMENTED intent._IN_DOUBT issue_text._LINE_OF_CODE
    issue_text._SHELL_LINE observations._PLOT oracles._NOT_A_RESULT
    references._UNLIKE_NUMPY references._KINK references._OWN_RULE references._EXTREME
    snippets._TIMEIT snippets._ONE_LINER snippets._PROMPT snippets.ADVICE symptoms._CRASH
    symptoms._RAISES symptoms._ABOUT_WORDING symptoms._WANTS_AN_ERROR
    variations._OF_THE_VERDICT
    versions._PRINTED versions._ROW versions._WORKS versions._MAY_WORK versions._BREAKS
    versions._UPGRADE"""


@dataclass(frozen=True)
class Switch:
    # Like `oracles.Oracles._by_nan`.
    name: str
    stand_in: Any

    @contextmanager
    def off(self) -> Iterator[None]:
        with self._replaced(self.stand_in):
            yield

    @contextmanager
    def watched(self, acted: set[str]) -> Iterator[None]:
        """Leaves the rule on, and adds its name to `acted` once it does what no stand-in would."""
        rule, name = getattr(*self._home()), self.name

        def noting(on: Callable[..., Any], off: Callable[..., Any]) -> Callable[..., Any]:
            def call(*arguments: Any, **keywords: Any) -> Any:
                result = _settled(on(*arguments, **keywords))
                if (result or None) != (_settled(off(*arguments, **keywords)) or None):
                    acted.add(name)
                return result

            return call

        class WatchedPattern:
            def __getattr__(self, method: str) -> Any:
                return noting(getattr(rule, method), getattr(_NEVER, method))

        is_pattern = isinstance(rule, re.Pattern)
        with self._replaced(WatchedPattern() if is_pattern else noting(rule, self.stand_in)):
            yield

    def _home(self) -> tuple[Any, str]:
        module, *classes, attribute = self.name.split(".")
        owner = importlib.import_module(f"harness.intake.{module}")
        return getattr(owner, classes[0]) if classes else owner, attribute

    @contextmanager
    def _replaced(self, new: Any) -> Iterator[None]:
        """In its own module or class, and wherever it was imported by name."""
        owner, attribute = self._home()
        old = getattr(owner, attribute)
        modules = [each for name, each in sys.modules.items() if name.startswith("harness.")]
        with ExitStack() as stack:
            for each in {owner, *(m for m in modules if getattr(m, attribute, None) is old)}:
                stack.enter_context(patch.object(each, attribute, new))
            yield


def switches() -> list[Switch]:
    """One for each rule, by name."""
    found = [Switch(name, off) for off, names in _FUNCTIONS.items() for name in names.split()]
    found += [Switch(name, _NEVER) for name in _PATTERNS.split()]
    return sorted(found, key=lambda switch: switch.name)


def _settled(result: Any) -> Any:
    is_lazy = isinstance(result, GeneratorType | type(_NEVER.finditer("")))
    return list(result) if is_lazy else result
