"""The tables under [tool.poetry], old and new, and Poetry's way to write a range."""

import re
from collections.abc import Mapping
from typing import Any

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from harness.workflows.audit.pins import Need, Pin, Reading, all_of, any_of
from harness.workflows.audit.readers.pipfile import pin_from_table


def read_tables(poetry: Mapping[str, Any]) -> Reading:
    tables = [(poetry.get("dependencies", {}), Need.REQUIRED)]
    tables.append((poetry.get("dev-dependencies", {}), Need.OPTIONAL))
    for group in poetry.get("group", {}).values():
        tables.append((group.get("dependencies", {}), Need.OPTIONAL))
    reading = Reading()
    for table, need in tables:
        for name, given in table.items():
            choices = given if isinstance(given, list) else [given]
            reading.pins += [_pin(name, choice, need) for choice in choices]
    return reading


def as_specifier(constraint: str) -> str:
    """A constraint like `^3.10` or `>=1 <2` as packaging writes it; one with `|` stays as it is."""
    if "|" in constraint:
        return constraint
    parts = []
    for operator, version in re.findall(r"([<>=!~^]*)\s*([^\s,]+)", constraint):
        numbers = [int(number) for number in re.findall(r"\d+", version)[:3]]
        if operator in ("^", "~") and numbers:
            place = min(1, len(numbers) - 1)
            if operator == "^":
                place = next((n for n, number in enumerate(numbers) if number), len(numbers) - 1)
            end = ".".join(map(str, [*numbers[:place], numbers[place] + 1]))
            parts += [f">={version}", f"<{end}"]
        elif version != "*":
            parts.append(f"=={version}" if operator in ("", "=") else operator + version)
    return ",".join(parts)


def _pin(name: str, given: str | Mapping[str, Any], need: Need) -> Pin:
    fields = {"version": given} if isinstance(given, str) else dict(given)
    fields["version"] = as_specifier(fields.get("version", ""))
    markers = [_python_marker(fields.get("python", ""))]
    if "platform" in fields:
        markers.append(f'sys_platform == "{fields["platform"]}"')
    if fields.get("optional"):
        need = Need.OPTIONAL
    return pin_from_table(name, fields, need, all_of(markers))


def _python_marker(constraint: str) -> str:
    choices = []
    for choice in re.split(r"\|+", constraint):
        try:
            limits = sorted(SpecifierSet(as_specifier(choice)), key=str)
        except InvalidSpecifier:
            return ""
        clauses = []
        for limit in limits:
            variable = "python_full_version" if limit.version.count(".") > 1 else "python_version"
            clauses.append(f'{variable} {limit.operator} "{limit.version}"')
        choices.append(" and ".join(clauses))
    return any_of(choices)
