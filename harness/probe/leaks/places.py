"""Whose code a file is: the user's, a library's or JAX's."""

from __future__ import annotations

import os
import re
import sysconfig
from types import CodeType
from typing import NamedTuple

USER = "user"
JAX = "jax"
PYTHON = "python"
PROBE = "probe"
UNKNOWN = "unknown"

_INSTALLED = re.compile(r".*[/\\](?:site|dist)-packages[/\\](.*)")
_JAX_PACKAGES = ("jax", "jaxlib", "jax_plugins")
_PROBE_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__))) + os.sep
_STANDARD_LIBRARY = sysconfig.get_paths()["stdlib"] + os.sep


class SourceFile(NamedTuple):
    """A file's owner (a constant above, or a library's import name) and its path for display."""

    owner: str
    path: str

    @property
    def is_machinery(self) -> bool:
        return self.owner in (JAX, PYTHON, PROBE)


class SourceFiles:
    """Classifies files, remembering the answers because it is asked about every frame."""

    def __init__(self, script: str, jax_folder: str) -> None:
        self._script_folder = os.path.dirname(os.path.abspath(script)) + os.sep
        self._script = os.path.abspath(script)
        self._jax_folder = os.path.abspath(jax_folder) + os.sep
        self._known: dict[str, SourceFile] = {}

    def of_file(self, filename: str) -> SourceFile:
        place = self._known.get(filename)
        if place is None:
            place = self._known[filename] = self._classify(filename)
        return place

    def of_code(self, code: CodeType) -> SourceFile:
        return self.of_file(code.co_filename)

    def of_namespace(self, namespace: dict[str, object]) -> SourceFile:
        filename = namespace.get("__file__")
        return self.of_file(filename if isinstance(filename, str) else "<built-in>")

    def line(self, code: CodeType, number: int | None = None) -> str:
        return f"{self.of_code(code).path}:{number or code.co_firstlineno}"

    def _classify(self, filename: str) -> SourceFile:
        if filename.startswith("<"):
            return SourceFile(PYTHON, filename)
        path = os.path.abspath(filename)
        # The script and the probe come first: both may be installed in a site-packages folder.
        if path == self._script:
            return SourceFile(USER, os.path.basename(path))
        if path.startswith(_PROBE_FOLDER):
            return SourceFile(PROBE, os.path.basename(path))
        if path.startswith(self._jax_folder):
            return SourceFile(JAX, "jax/" + path[len(self._jax_folder) :])
        installed = _INSTALLED.match(path)
        if installed:
            package = re.split(r"[/\\.]", installed.group(1))[0]
            return SourceFile(JAX if package in _JAX_PACKAGES else package, installed.group(1))
        if path.startswith(_STANDARD_LIBRARY):
            return SourceFile(PYTHON, path[len(_STANDARD_LIBRARY) :])
        if path.startswith(self._script_folder):
            return SourceFile(USER, path[len(self._script_folder) :])
        return SourceFile(USER, path)
