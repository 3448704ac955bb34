"""Holds what `--json` prints to the schemas in docs/reference/schemas."""

import json
from functools import cache

from support.paths import REPOSITORY

SCHEMAS = REPOSITORY / "docs" / "reference" / "schemas"


def _closed(node):
    """The published schemas allow for later fields. Here an undocumented one is an error."""
    if "properties" in node:
        return {"additionalProperties": False} | node
    return node


@cache
def _validator(command):
    # Most tests never need these, and they take a while to import.
    from jsonschema import Draft202012Validator
    from referencing import Registry, Resource

    schemas = {
        path.name: json.loads(path.read_text(), object_hook=_closed)
        for path in SCHEMAS.glob("*.schema.json")
    }
    registry = Registry().with_resources(
        (name, Resource.from_contents(schema)) for name, schema in schemas.items()
    )
    return Draft202012Validator(schemas[f"{command}.schema.json"], registry=registry)


def validate_answer(command, answer):
    """Fails unless `answer` is what the schema of `jaxbugs COMMAND --json` describes."""
    problems = [f"{e.json_path}: {e.message}" for e in _validator(command).iter_errors(answer)]
    assert not problems, f"docs/reference/schemas/{command}.schema.json is not met: {problems}"
