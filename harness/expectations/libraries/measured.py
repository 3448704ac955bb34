"""The files of libraries/measured/: what was run, and how it ended. They hold no inference."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from harness.basics.errors import InputError
from harness.basics.files import write_atomically
from harness.basics.scrubbing import scrub

T = TypeVar("T")
JAX_FILE = "jax.json"
NAMES_FILE = "jax-names.json"
# What a failure to install is about, where another Python or platform may have the wheels.
PYTHON = "python"


class State(StrEnum):
    """How far a library's program came beside one JAX release."""

    WORKS = "works"
    DOES_NOT_INSTALL = "does not install"
    DOES_NOT_IMPORT = "does not import"
    # It raised, crashed or gave a wrong result after its imports.
    FAILS = "fails in use"


@dataclass(frozen=True)
class Failure:
    state: State
    # Like "AttributeError: module 'jax' has no attribute 'tree_map'", or the resolver's reason.
    error: str
    # The innermost ones, as `path:function`. The last is where it was raised.
    frames: tuple[str, ...] = ()
    # The package whose code last ran before JAX's did; empty if that was the program itself.
    raised_in: str = ""
    # The package that the error is about, as numpy in "module 'numpy' has no attribute 'x'".
    about: str = ""
    # The versions of those two, unless they are the library or JAX. Empty for an absent one.
    versions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    """One library release beside one JAX release."""

    date: str
    # By part, the key of its failure. A part that is not named worked.
    failed: dict[str, str] = field(default_factory=dict)


@dataclass
class LibraryRelease:
    version: str
    date: str
    # The modules that the program tries in this release, like flax.linen and flax.nnx.
    parts: tuple[str, ...]
    yanked: bool = False
    requires_python: str = ""
    # What its metadata asks of JAX and of the table's other libraries, like {"jax": ">=0.4.27"}.
    requires: dict[str, str] = field(default_factory=dict)
    # By JAX release.
    runs: dict[str, Run] = field(default_factory=dict)


@dataclass
class Library:
    name: str
    # A digest of its program. Another program's runs say nothing of this one.
    program: str
    # Oldest first.
    releases: list[LibraryRelease] = field(default_factory=list)
    failures: dict[str, Failure] = field(default_factory=dict)


@dataclass(frozen=True)
class JaxRelease:
    version: str
    date: str
    yanked: bool = False
    requires_python: str = ""
    # The caps on its own dependencies without which it does not run today, like "numpy<=1.26.4".
    needs: tuple[str, ...] = ()
    # How it fails without them.
    error: str = ""


@dataclass
class JaxReleases:
    """The table's columns, oldest first, and the one Python that all cells ran on."""

    python: str = ""
    releases: list[JaxRelease] = field(default_factory=list)


def read(path: Path, shape: type[T]) -> T | None:
    """The content of a measured file; None if there is no such file."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        raise InputError(
            f"{path}: is damaged ({error}); restore it, or delete it and measure again."
        ) from None


def write(path: Path, content: object, depth: int) -> None:
    """Writes JSON with a line for each value at `depth`, so that a diff shows what changed."""
    write_atomically(path, scrub(_as_lines(msgspec.to_builtins(content), depth, "")) + "\n")


def _as_lines(value: Any, depth: int, indent: str) -> str:
    items: Iterable[tuple[str, Any]]
    if depth and value and isinstance(value, dict):
        opening, closing = "{}"
        items = ((f"{_flat(key)}: ", item) for key, item in value.items())
    elif depth and value and isinstance(value, list | tuple) and isinstance(value[0], dict):
        opening, closing = "[]"
        items = (("", item) for item in value)
    else:
        return _flat(value)
    inner = f"{indent} "
    lines = (f"{inner}{label}{_as_lines(item, depth - 1, inner)}" for label, item in items)
    return opening + "\n" + ",\n".join(lines) + f"\n{indent}{closing}"


def _flat(value: object) -> str:
    return msgspec.json.encode(value).decode()
