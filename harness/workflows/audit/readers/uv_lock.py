"""uv.lock, which has a package once for each fork of its resolution."""

import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from harness.workflows.audit.pins import Need, Reading, any_of, link_to, pin_of, python_pins

Entry = Mapping[str, Any]


def read(text: str) -> Reading:
    document = tomllib.loads(text)
    # Before uv 0.3 the tables were called `distribution`.
    entries = document.get("distribution") or document["package"]
    required = _required(entries)
    reading = Reading(python_pins(document.get("requires-python")))
    for entry in entries:
        name, source = entry["name"], entry.get("source", {})
        marker = any_of(entry.get("resolution-markers", []))
        need = Need.REQUIRED if name in required else Need.OPTIONAL
        if _is_the_project(entry):
            reading.own_name = name
        elif "version" in entry and (not source or "registry" in source):
            reading.pins.append(pin_of(name, entry["version"], marker=marker, need=need))
        else:
            place = source.get("url") or source.get("path", "")
            reading.pins.append(link_to(name, place, marker=marker, need=need))
    return reading


def _is_the_project(entry: Entry) -> bool:
    source = entry.get("source", {})
    return "." in (source.get("editable"), source.get("virtual"))


def _required(entries: Sequence[Entry]) -> set[str]:
    """The packages that the project needs with no extra or group; all, if it has no project."""
    by_name = defaultdict(list)
    for entry in entries:
        by_name[entry["name"]].append(entry)
    waiting = [(entry["name"], "") for entry in entries if _is_the_project(entry)]
    if not waiting:
        return set(by_name)
    reached = set()
    while waiting:
        name, extra = waiting.pop()
        if (name, extra) in reached:
            continue
        reached.add((name, extra))
        for entry in by_name[name]:
            edges = entry.get("dependencies", [])
            if extra:
                edges = entry.get("optional-dependencies", {}).get(extra, [])
            for edge in edges:
                waiting += [(edge["name"], each) for each in ("", *edge.get("extra", ()))]
    return {name for name, _ in reached}
