"""pixi.lock, which lists the files of each environment on each platform."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from harness.workflows.audit.pins import Need, Pin, Reading, Skipped, link_to, pin_of
from harness.workflows.audit.readers.conda import load_yaml, pin_from_url, platform_marker


def read(text: str) -> Reading:
    document = load_yaml(text)
    described = {_place(entry): entry for entry in document.get("packages") or []}
    # From version 7 on, a platform may have a name of the project's own.
    subdirs = {each["name"]: each.get("subdir") for each in document.get("platforms") or []}
    reading = Reading()
    for name, environment in document["environments"].items():
        need = Need.REQUIRED if name == "default" else Need.OPTIONAL
        for platform, entries in (environment.get("packages") or {}).items():
            marker = platform_marker(subdirs.get(platform) or platform)
            for place in map(_place, entries):
                if pin := pin_from_url(place) or _pin(place, described.get(place, {})):
                    reading.pins.append(replace(pin, marker=marker, need=need))
                else:
                    reading.skipped.append(Skipped(0, place))
    return reading


def _place(entry: Mapping[str, Any]) -> str:
    """Where a package's file is. Before version 6 the key was `url` or `path`."""
    keys = ("conda", "pypi", "conda_source", "url", "path")
    return next((str(entry[key]) for key in keys if key in entry), "")


def _pin(place: str, entry: Mapping[str, Any]) -> Pin | None:
    if "name" not in entry:
        return None
    if "version" in entry and place.startswith(("http://", "https://")):
        return pin_of(entry["name"], entry["version"])
    return link_to(entry["name"], place)
