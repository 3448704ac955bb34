"""Reads the [tool.jaxbugs.scenarios] tables of a header."""

import signal
from dataclasses import replace

from harness.basics.errors import suggest
from harness.corpus.case import DEFAULT_TIMEOUT, Role, Rule, Scenario
from harness.corpus.conditions import ALWAYS, When, parse_when
from harness.corpus.fields import Fields, parse_class_name, parse_pattern
from harness.corpus.marks import parse_mark

SCENARIO_KEYS = (
    *("role", "controls", "requires", "known_failures"),
    *("env", "timeout", "repeat", "marks"),
)
FAILURE_KINDS = ("raises", "signal", "exit", "hangs")
MAX_TIMEOUT = 86_400
MAX_REPEAT = 10_000


def read_scenarios(tables: dict[str, Fields]) -> tuple[Scenario, ...]:
    scenarios = [_read_scenario(name, table) for name, table in tables.items()]
    controls = tuple(scenario.name for scenario in scenarios if scenario.role is Role.CONTROL)
    return tuple(
        replace(scenario, controls=_read_controls(scenario, tables[scenario.name], controls))
        for scenario in scenarios
    )


def read_when(field: Fields) -> When:
    return field.parsed(parse_when) if field.present else ALWAYS


def read_variables(table: Fields) -> dict[str, str]:
    variables = {name: field.text() for name, field in table.entries().items()}
    for name, value in variables.items():
        if not name or "=" in name or "\0" in name + value:
            table[name].fail(f"{name!r} cannot be set as a variable; take out any '=' or NUL.")
    return variables


def _read_scenario(name: str, table: Fields) -> Scenario:
    table.only(SCENARIO_KEYS)
    role = table["role"].text().lower()
    if not role:
        table.fail(f'{name} has no role; add role = "bug", "control" or "workaround".')
    if role not in list(Role):
        table["role"].fail(f"unknown role {role!r}; {suggest(role, map(str, Role))}")
    return Scenario(
        name=name,
        role=Role(role),
        requires=read_when(table["requires"]),
        known_failures=tuple(map(read_rule, table["known_failures"].items())),
        env=read_variables(table["env"]),
        timeout=_read_timeout(table["timeout"]),
        repeat=table["repeat"].whole_number(1, MAX_REPEAT) if table["repeat"].present else 1,
        marks=table["marks"].each(parse_mark, or_one=True),
    )


def _read_controls(scenario: Scenario, table: Fields, controls: tuple[str, ...]) -> tuple[str, ...]:
    field = table["controls"]
    if not field.present:
        return () if scenario.role is Role.CONTROL else controls
    names = field.each(str, or_one=True)
    if names and scenario.role is Role.CONTROL:
        field.fail("a control is never masked, so it has no controls; remove the key.")
    for name in names:
        if name not in controls:
            field.fail(f"{name!r} is not a control of this case; {suggest(name, controls)}")
    return names


def _read_timeout(field: Fields) -> float:
    seconds = field.value if field.present else DEFAULT_TIMEOUT
    if isinstance(seconds, bool) or not isinstance(seconds, int | float):
        field.expected("a number of seconds")
    if not 0 < seconds <= MAX_TIMEOUT:
        field.expected(f"above 0 and at most {MAX_TIMEOUT} seconds")
    return float(seconds)


def read_rule(table: Fields) -> Rule:
    table.only(("when", *FAILURE_KINDS, "match", "via"))
    kinds = [kind for kind in FAILURE_KINDS if table[kind].present and table[kind].value != []]
    if len(kinds) != 1:
        table.fail("a known failure needs exactly one of raises, signal, exit and hangs.")
    if table["hangs"].present and table["hangs"].value is not True:
        table["hangs"].expected("true")
    return Rule(
        when=read_when(table["when"]),
        raises=table["raises"].each(parse_class_name, or_one=True),
        signal=table["signal"].each(_parse_signal, or_one=True),
        exit=table["exit"].whole_number(0, 255) if table["exit"].present else None,
        hangs=table["hangs"].present,
        match=table["match"].parsed(parse_pattern),
        via=table["via"].parsed(parse_pattern),
    )


def _parse_signal(text: str) -> str:
    name = "SIG" + text.upper().removeprefix("SIG")
    names = signal.Signals.__members__
    if name not in names:
        raise ValueError(f"unknown signal {text!r}; {suggest(name, names)}")
    return names[name].name
