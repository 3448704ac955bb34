"""What `pip list --format json` and `conda list --json` print."""

import json

from harness.workflows.audit.pins import Reading, pin_of


def read(text: str) -> Reading:
    reading = Reading()
    for entry in json.loads(text):
        build = entry.get("build_string", "")
        reading.pins.append(pin_of(entry["name"], entry["version"], build=build))
    return reading
