"""The schemas of `--json`. `Project.jaxbugs` holds every answer in the other tests to them."""

import json

import pytest
from jsonschema import Draft202012Validator

from docs.generate import all_commands, has_json
from harness.verdict.status import Status

from support.schemas import SCHEMAS, validate_answer

FILES = sorted(SCHEMAS.glob("*.schema.json"))
MATCH = {"case": "lib_1_bug", "why": "", "title": "", "issue": "", "story": ""}


def test_every_command_with_json_has_a_schema():
    commands = {name for name, command in all_commands().items() if has_json(command)}
    assert {path.name.removesuffix(".schema.json") for path in FILES} == commands | {"common"}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_schema_is_valid_and_describes_every_field(path):
    def described(node):
        for name, field in node.get("properties", {}).items():
            assert field.get("description"), f"{name} has no description"
        return node

    Draft202012Validator.check_schema(json.loads(path.read_text(), object_hook=described))


def test_the_statuses_are_those_of_the_harness():
    common = json.loads((SCHEMAS / "common.schema.json").read_text())
    assert set(common["$defs"]["status"]["enum"]) == {s for s in Status if not s.is_rolled_up}


def test_an_undocumented_field_fails_a_test_at_any_depth():
    validate_answer("search", {"matches": [MATCH], "known": 1})
    with pytest.raises(AssertionError, match=r"\$\.matches\[0\].*'score' was unexpected"):
        validate_answer("search", {"matches": [MATCH | {"score": 1}], "known": 1})
