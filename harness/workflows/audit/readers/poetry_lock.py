"""poetry.lock, old and new."""

import tomllib

from harness.workflows.audit.pins import Need, Reading, any_of, link_to, pin_of, python_pins
from harness.workflows.audit.readers.poetry_tables import as_specifier

_PLACES = ("git", "directory", "file", "url")


def read(text: str) -> Reading:
    document = tomllib.loads(text)
    python = document.get("metadata", {}).get("python-versions", "")
    reading = Reading(python_pins(as_specifier(python)))
    for entry in document["package"]:
        name, source = entry["name"], entry.get("source", {})
        groups = entry.get("groups") or [entry.get("category", "main")]
        marker = entry.get("markers") or entry.get("marker", "")
        if isinstance(marker, dict):
            # A group that has no marker needs the package everywhere.
            marker = any_of(list(marker.values())) if set(groups) <= set(marker) else ""
        need = Need.OPTIONAL if entry.get("optional") or "main" not in groups else Need.REQUIRED
        if source.get("type") in _PLACES:
            pin = link_to(name, source.get("url", ""), marker=marker, need=need)
        else:
            pin = pin_of(name, entry["version"], marker=marker, need=need)
        reading.pins.append(pin)
    return reading
