"""Typed access to a table that a user wrote, with errors that name the place."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NoReturn, TypeVar

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from harness.basics.errors import InputError, suggest

T = TypeVar("T")
Keys = tuple[str | int, ...]


# Not frozen, which is several times slower to make, and a corpus makes tens of thousands.
@dataclass(slots=True)
class Fields:
    """A value at `keys` in a file. `line_of` finds the line of any key path."""

    value: object
    path: Path
    line_of: Callable[[Keys], int]
    keys: Keys = ()

    def __getitem__(self, key: str) -> "Fields":
        return self._child(key, self._mapping().get(key))

    @property
    def present(self) -> bool:
        return self.value is not None

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line_of(self.keys)}"

    def fail(self, problem: str) -> NoReturn:
        raise InputError(f"{self.place}: {problem}")

    def only(self, allowed: Collection[str]) -> "Fields":
        """Itself, after refusing any key that is not allowed."""
        for key in self._mapping():
            if key not in allowed:
                self[key].fail(f"unknown key {key!r}; {suggest(key, allowed)}")
        return self

    def entries(self) -> dict[str, "Fields"]:
        return {key: self[key] for key in self._mapping()}

    def items(self, *, or_one: bool = False) -> list["Fields"]:
        """The entries of a list. `or_one` takes a text for a list of one."""
        if self.value is None:
            return []
        if or_one and isinstance(self.value, str):
            return [self]
        if not isinstance(self.value, list):
            self.expected("a list")
        return [self._child(index, item) for index, item in enumerate(self.value)]

    def text(self) -> str:
        if self.value is None:
            return ""
        if not isinstance(self.value, str):
            self.expected("text in quotes")
        return self.value

    def parsed(self, parse: Callable[[str], T]) -> T:
        """Its text through `parse`, which raises ValueError with the problem and its remedy."""
        try:
            return parse(self.text())
        except ValueError as error:
            self.fail(str(error))

    def each(self, parse: Callable[[str], T], *, or_one: bool = False) -> tuple[T, ...]:
        return tuple(item.parsed(parse) for item in self.items(or_one=or_one))

    def whole_number(self, lowest: int, highest: int) -> int:
        if type(self.value) is not int or not lowest <= self.value <= highest:
            self.expected(f"a whole number from {lowest} to {highest}")
        return self.value

    def expected(self, what: str) -> NoReturn:
        name = next((repr(key) for key in reversed(self.keys) if isinstance(key, str)), "the file")
        entry = "each entry of " if self.keys and isinstance(self.keys[-1], int) else ""
        self.fail(f"{entry}{name} must be {what}, not {self.value!r:.60}.")

    def _mapping(self) -> dict[str, object]:
        if self.value is None:
            return {}
        if not isinstance(self.value, dict):
            self.expected("a table of keys and values")
        return self.value

    def _child(self, key: str | int, value: object) -> "Fields":
        return Fields(value, self.path, self.line_of, (*self.keys, key))


@cache
def parse_requirement(text: str) -> str:
    try:
        return str(Requirement(text))
    except InvalidRequirement:
        raise ValueError(
            f"{text!r} is not a requirement; write one like 'equinox' or 'equinox==0.11.7'."
        ) from None


def parse_package(text: str) -> str:
    try:
        return canonicalize_name(text.strip(), validate=True)
    except ValueError:
        raise ValueError(f"{text!r} is no package's name; write one like equinox.") from None


def parse_python(text: str) -> str:
    """Checks a major.minor version. Empty text means no preference."""
    if text and not re.fullmatch(r"3\.([7-9]|[1-9]\d)", text):
        raise ValueError(f"{text!r} is not a Python from 3.7 on; give major.minor, like '3.13'.")
    return text


def parse_pattern(text: str) -> str:
    try:
        re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(
            f"{text!r} is not a regular expression ({error}); escape special characters with \\."
        ) from None
    return text


def parse_class_name(text: str) -> str:
    if not all(part.isidentifier() for part in text.split(".")):
        raise ValueError(f"{text!r} is not a class name; write one like 'ValueError'.")
    return text


def parse_column_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w.+-]*", text) or ".." in text:
        raise ValueError(f"{text!r} is not a column name; use letters, digits, '.', '+' and '-'.")
    return text
