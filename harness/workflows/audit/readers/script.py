"""The PEP 723 header of a Python script."""

import tomllib
from pathlib import Path

from harness.basics.errors import InputError
from harness.corpus.metadata import find_block
from harness.workflows.audit.pins import Reading, python_pins
from harness.workflows.audit.readers.requirements import read_entries


def read(text: str) -> Reading:
    try:
        block = find_block(Path(), text)
    except InputError:
        raise ValueError("its header is damaged") from None
    header = tomllib.loads("\n".join(block.toml_lines if block else []))
    reading = read_entries(header.get("dependencies", []))
    reading.pins += python_pins(header.get("requires-python"))
    return reading
