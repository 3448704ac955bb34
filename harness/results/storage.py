"""Reads and writes results.json, and its JSON Schema."""

import json
import shlex
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import msgspec

from harness.basics.errors import InputError
from harness.basics.files import read_input, write_atomically
from harness.results.model import Result, Run, stored_override
from harness.verdict.status import Status

FORMAT = 1
MAX_STORED_BYTES = 1_000_000_000

Stored = TypeVar("Stored")


def write_run(run: Run, path: Path) -> None:
    write_atomically(path, to_json(run, FORMAT))


def read_run(path: Path) -> Run:
    remedy = "use a results.json that `jaxbugs run` wrote"
    run = read_json(path, Run, FORMAT, remedy)
    first_seen: dict[tuple[str, ...], int] = {}
    for index, result in enumerate(run.results):
        if (first := first_seen.setdefault(result.key, index)) != index:
            raise InputError(
                f"{path}: `$.results[{index}]` repeats `$.results[{first}]`; {remedy}."
            )
    return replace(run, results=list(map(_migrated, run.results)))


def _migrated(result: Result) -> Result:
    """Before `overrides`, the command for people to copy was the only record of them."""
    if result.overrides is not None:
        return result
    flags = ("--env", "--with", "--python")
    try:
        words = shlex.split(result.command) if any(f in result.command for f in flags) else []
    except ValueError:
        return replace(result, overrides=[("an unreadable command", "")])
    overrides = [stored_override(flag, value) for flag, value in pairwise(words) if flag in flags]
    return replace(result, overrides=overrides)


def to_json(record: object, version: int) -> str:
    """A dataclass as JSON with one list item a line, so that a diff names what changed."""
    members = []
    for name, value in {"format": version, **msgspec.to_builtins(record)}.items():
        if value and isinstance(value, list):
            members.append(f'"{name}": [\n' + ",\n".join(map(_one_line, value)) + "\n]")
        else:
            members.append(f'"{name}": {_one_line(value)}')
    return "{\n" + ",\n".join(members) + "\n}\n"


def read_json(path: Path, shape: type[Stored], version: int, remedy: str) -> Stored:
    """What `to_json` wrote. Unknown fields are ignored, and absent ones take their defaults."""
    text = read_input(path, MAX_STORED_BYTES)
    try:
        document = json.loads(text, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        place = f"{path}:{error.lineno}:{error.colno}"
        raise InputError(f"{place}: is not valid JSON ({error.msg}); {remedy}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: is not valid JSON ({error}); {remedy}.") from None
    found = document.get("format") if isinstance(document, dict) else None
    if type(found) is int and found > version:
        raise InputError(
            f"{path}: `$.format` is {found}, and this jaxbugs reads {version}; upgrade jaxbugs."
        )
    if type(found) is not int or found != version:
        raise InputError(f'{path}: has no `"format": {version}` at its top level; {remedy}.')
    try:
        return msgspec.convert(document, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"{path}: {str(error).replace(' - at ', ' at ')}; {remedy}.") from None


def _one_line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def render_schema() -> str:
    _, definitions = msgspec.json.schema_components([Run], schema_hook=_any_value)
    run = definitions.pop("Run")
    of_one_result = sorted(status for status in Status if not status.is_rolled_up)
    definitions["Result"]["properties"]["status"] = {"enum": of_one_result}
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


def recorded_results(snapshot: Path) -> list[Result]:
    """The results of a corpus's last full run; none where it keeps no snapshot."""
    return read_run(snapshot).results if snapshot.exists() else []


class RecordedFailure(msgspec.Struct):
    """The few fields of a result that say what a bug did. They decode faster than all."""

    case: str
    scenario: str
    status: str
    detail: str = ""
    output: str = ""
    packages: dict[str, str] = {}


class _Failures(msgspec.Struct):
    results: list[RecordedFailure]


def recorded_failures(snapshot: Path) -> list[RecordedFailure]:
    """The results of a snapshot that reproduced a bug; none where it cannot be read."""
    try:
        results = msgspec.json.decode(snapshot.read_bytes(), type=_Failures).results
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        # They only illustrate an answer, which stands without them.
        return []
    return [result for result in results if result.status == Status.REPRODUCED]
