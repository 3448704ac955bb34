"""A Dockerfile: the commands that it runs, with its variables, its copies and its Python."""

import json
import re
import shlex
from dataclasses import replace
from pathlib import PurePosixPath

from harness.workflows.audit.pins import Reading, python_pins
from harness.workflows.audit.readers import shell

_RUNS_NOTHING = {"CMD", "ENTRYPOINT", "LABEL", "MAINTAINER", "HEALTHCHECK"}


def read(text: str) -> Reading:
    lines, python = [], ""
    # By the name that a copy has in the image, the file that it was made from.
    copied = {}
    for number, line in shell.logical_lines(text):
        instruction, _, rest = " ".join(line.split()).partition(" ")
        instruction, rest = instruction.upper(), re.sub(r"^(--\S+ )+", "", rest)
        if instruction == "FROM":
            if image := re.match(r"(?:\S*/)?python:(\d+\.\d+)", rest):
                python = image[1]
        elif instruction in ("COPY", "ADD"):
            if len(places := rest.split()) == 2:
                source, copy = map(PurePosixPath, places)
                copied[copy.name if copy.suffix else source.name] = str(source)
        elif instruction in ("ARG", "ENV"):
            lines.append((number, re.sub(r"^(\w+) (.+)", r'\1="\2"', rest)))
        elif instruction == "RUN":
            lines.append((number, _as_shell(rest)))
        elif instruction not in _RUNS_NOTHING:
            # It may be a line of a here-document.
            lines.append((number, line))
    reading = shell.read_lines(lines)
    reading.pins += python_pins(python)
    reading.includes = [
        replace(each, path=copied.get(PurePosixPath(each.path).name, each.path))
        for each in reading.includes
    ]
    return reading


def _as_shell(command: str) -> str:
    """A command as a shell reads it, also where it is written as a JSON list."""
    try:
        return shlex.join(json.loads(command)) if command.startswith("[") else command
    except (ValueError, TypeError):
        return command
