"""pylock.toml, the standard lock file."""

import tomllib
from collections.abc import Mapping
from typing import Any

from packaging.utils import canonicalize_name

from harness.workflows.audit.pins import Reading, link_to, pin_of, python_pins


def read(text: str) -> Reading:
    # Slow to import, and other formats do not need it.
    from packaging.pylock import Pylock, PylockValidationError

    document = tomllib.loads(text)
    packages = list(map(_without_downloads, document["packages"]))
    try:
        lock = Pylock.from_dict(
            {"lock-version": "1.0", "created-by": ""} | document | {"packages": packages}
        )
    except PylockValidationError as error:
        raise ValueError(str(error)) from None
    reading = Reading(python_pins(str(lock.requires_python or "")))
    for package, entry in zip(lock.packages, document["packages"], strict=True):
        marker, archive = str(package.marker or ""), entry.get("archive", {})
        if entry.get("directory", {}).get("path") == ".":
            reading.own_name = package.name
        elif package.version and not entry.keys() & {"vcs", "directory", "archive"}:
            reading.pins.append(pin_of(package.name, str(package.version), marker=marker))
        else:
            place = archive.get("url") or archive.get("path", "")
            reading.pins.append(link_to(package.name, place, marker=marker))
    return reading


def _without_downloads(entry: Mapping[str, Any]) -> dict[str, Any]:
    """An entry with a stand-in for its files, which an excerpt lacks and are slow to check."""
    kept = {key: entry[key] for key in ("version", "marker") if key in entry}
    archive = {"path": "none", "hashes": {"sha256": ""}}
    return kept | {"name": canonicalize_name(entry["name"]), "archive": archive}
