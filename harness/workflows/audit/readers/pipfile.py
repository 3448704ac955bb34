"""A Pipfile, with every category."""

import tomllib
from collections.abc import Mapping
from typing import Any

from harness.workflows.audit.pins import Need, Pin, Reading, all_of, link_to, pin_of, python_pins

_NO_CATEGORY = ("source", "requires", "scripts", "pipenv", "pipfile")
_PLACES = ("git", "hg", "svn", "bzr", "path", "file", "url")
_MARKER_KEYS = ("sys_platform", "platform_system", "platform_machine", "os_name", "python_version")


def read(text: str) -> Reading:
    document = tomllib.loads(text)
    reading = Reading(required_python(document))
    for category, entries in document.items():
        if category not in _NO_CATEGORY:
            need = Need.REQUIRED if category == "packages" else Need.OPTIONAL
            reading.pins += [pin_from_table(name, given, need) for name, given in entries.items()]
    return reading


def required_python(table: Mapping[str, Any]) -> list[Pin]:
    """The pin for the Python of a `requires` table, which the lock has too."""
    requires = table.get("requires", {})
    return python_pins(requires.get("python_full_version") or requires.get("python_version"))


def pin_from_table(name: str, given: str | Mapping[str, Any], need: Need, marker: str = "") -> Pin:
    """The pin for `name = "==1.0"`, or for a table with a version or a place."""
    if isinstance(given, str):
        return pin_of(name, given, marker=marker, need=need)
    own = [f"{key} {given[key]}" for key in _MARKER_KEYS if key in given]
    marker = all_of([marker, given.get("markers", ""), *own])
    for key in _PLACES:
        if key in given:
            return link_to(name, given[key], marker=marker, need=need)
    extras = tuple(given.get("extras", ()))
    return pin_of(name, given.get("version", ""), marker=marker, extras=extras, need=need)
