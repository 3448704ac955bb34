"""The JSON Schema of results.json, derived from the classes that it is read into."""

import json

import msgspec

from harness.results.model import Run
from harness.results.storage import FORMAT


def render_schema() -> str:
    _, definitions = msgspec.json.schema_components([Run], schema_hook=_any_value)
    run = definitions.pop("Run")
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "jaxbugs results.json",
        "type": "object",
        "required": ["format", *run["required"]],
        "properties": {"format": {"const": FORMAT}, **run["properties"]},
        "$defs": definitions,
    }
    return json.dumps(schema, indent=2) + "\n"


def _any_value(_: type) -> dict[str, object]:
    """msgspec has no schema of its own for `object`."""
    return {"description": "Any JSON value."}
