"""Applies --scenario, --env, --raises and --match to the cases that a command was given."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from harness.basics.errors import InputError, suggest
from harness.corpus.case import Case, Rule
from harness.corpus.fields import parse_class_name, parse_pattern


def parse_flag(flag: str, parse: Callable[[str], str], text: str) -> str:
    try:
        return parse(text)
    except ValueError as error:
        raise InputError(f"{flag}: {error}") from None


def parse_variables(assignments: Sequence[str]) -> dict[str, str]:
    """The variables of --env."""
    variables = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not name or not equals:
            raise InputError(f"--env: {assignment!r} is not an assignment; write NAME=VALUE.")
        variables[name] = value
    return variables


def _with_variables(cases: Sequence[Case], assignments: Sequence[str]) -> list[Case]:
    variables = parse_variables(assignments)
    if not variables:
        return list(cases)
    return [
        replace(
            case, scenarios=tuple(replace(s, env={**s.env, **variables}) for s in case.scenarios)
        )
        for case in cases
    ]


def _with_signature(cases: Sequence[Case], raises: Sequence[str], match: str) -> list[Case]:
    if not raises and not match:
        return list(cases)
    if not any(case.plain for case in cases):
        raise InputError(
            "--raises and --match are for plain scripts; a case has known_failures in its header."
        )
    names = [name.strip() for text in raises for name in text.split(",")]
    rule = Rule(
        raises=tuple(parse_flag("--raises", parse_class_name, name) for name in names),
        match=parse_flag("--match", parse_pattern, match),
    )
    return [
        replace(case, scenarios=tuple(replace(s, known_failures=(rule,)) for s in case.scenarios))
        if case.plain
        else case
        for case in cases
    ]


def with_expected_output(cases: Sequence[Case], texts: tuple[str, ...]) -> list[Case]:
    if not texts:
        return list(cases)
    if not all(case.plain for case in cases):
        raise InputError("--expect is for your own files; a case asserts what is right.")
    if not all(text.strip() for text in texts):
        raise InputError(
            "--expect: the text is empty; give what should be printed, like 'slope 8'."
        )
    return [
        replace(case, scenarios=tuple(replace(s, must_print=texts) for s in case.scenarios))
        for case in cases
    ]


def _only_scenarios(cases: Sequence[Case], names: Sequence[str]) -> list[Case]:
    if not names:
        return list(cases)
    known = dict.fromkeys(scenario.name for case in cases for scenario in case.scenarios)
    for name in names:
        if name not in known and not any(case.pytest for case in cases):
            raise InputError(f"--scenario: no scenario {name!r}; {suggest(name, known)}")
    narrowed = (case.selecting(names) for case in cases)
    return [case for case in narrowed if case.scenarios]


def with_overrides(
    cases: Sequence[Case],
    scenarios: Sequence[str],
    env: Sequence[str],
    raises: Sequence[str],
    match: str,
) -> list[Case]:
    return _with_signature(_with_variables(_only_scenarios(cases, scenarios), env), raises, match)
