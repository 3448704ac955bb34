"""Pipfile.lock, with every category."""

import json

from harness.workflows.audit.pins import Need, Reading
from harness.workflows.audit.readers.pipfile import pin_from_table, required_python


def read(text: str) -> Reading:
    document = json.loads(text)
    reading = Reading(required_python(document.pop("_meta", {})))
    for category, entries in document.items():
        need = Need.REQUIRED if category == "default" else Need.OPTIONAL
        reading.pins += [pin_from_table(name, given, need) for name, given in entries.items()]
    return reading
