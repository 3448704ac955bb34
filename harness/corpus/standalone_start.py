"""Checks that running a case alone does what its header says of a bug scenario."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from harness.corpus.case import WHOLE_FILE, Case, Role, Scenario
from harness.corpus.script import (
    Function,
    executed,
    is_main_guard,
    is_third_party_import,
    top_level_functions,
    variables_set_by,
)

BUILD_FOLDER = "JAXBUGS_BUILD_DIR"


@dataclass(frozen=True)
class SetVariable:
    value: str | None
    line: int
    # The line of a third-party import that ran first, if one did.
    after_import: int
    in_guard: bool


@dataclass
class Start:
    """What happens when the file is run, up to its first call of a bug scenario."""

    scenario: Scenario | None = None
    called: set[str] = field(default_factory=set)
    settings: dict[str, SetVariable] = field(default_factory=dict)


def follow_start(case: Case, tree: ast.Module) -> Start:
    """Traces a run of the file by reading it, as far as its first call of a bug scenario."""
    bugs = {scenario.name: scenario for scenario in case.scenarios if scenario.role is Role.BUG}
    functions = top_level_functions(tree)
    start, first_import = Start(), 0
    for statement in tree.body:
        in_guard = is_main_guard(statement)
        for node in _steps([statement], functions, start.called):
            line = getattr(node, "lineno", 0)
            if in_guard and _callee(node) in bugs:
                start.scenario = bugs[_callee(node)]
                return start
            if not first_import and is_third_party_import(node):
                first_import = line
            for name, value in variables_set_by(node).items():
                start.settings[name] = SetVariable(value, line, first_import, in_guard)
    return start


def main_block_problems(case: Case, tree: ast.Module) -> Iterator[tuple[int, str]]:
    bugs = [scenario.name for scenario in case.scenarios if scenario.role is Role.BUG]
    if not bugs or WHOLE_FILE in bugs:
        return
    guards = [node.lineno for node in tree.body if is_main_guard(node)]
    if not guards:
        last = case.source.rstrip().count("\n") + 1
        yield last, f'has no `if __name__ == "__main__":` block; add one that calls {bugs[0]}().'
        return
    start = follow_start(case, tree)
    if start.scenario is None:
        yield guards[-1], f"the __main__ block calls no bug scenario; call {bugs[0]}()."
        return
    if case.build and not (case.build in start.called and BUILD_FOLDER in start.settings):
        yield (
            guards[-1],
            f"the __main__ block must set {BUILD_FOLDER} and call {case.build}() first.",
        )
    # Any one of its own columns will do.
    choices = [{**column.env, **start.scenario.env} for column in case.columns]
    problems = (
        list(_variable_problems(start.scenario.name, wanted, start.settings, guards[0]))
        for wanted in choices or [dict(start.scenario.env)]
    )
    yield from min(problems, key=len)


def _variable_problems(
    scenario: str, wanted: dict[str, str], settings: dict[str, SetVariable], guard: int
) -> Iterator[tuple[int, str]]:
    for name, value in wanted.items():
        found = settings.get(name)
        if found is None or found.value != value:
            yield (
                found.line if found else guard,
                f"the __main__ block does not set {name} to {value!r} as the header does; "
                "set it in os.environ.",
            )
        elif found.after_import:
            yield (
                found.line,
                f"{name} is set after the import on line {found.after_import}; set it above that "
                "line, or move the import into a function.",
            )
    for name, found in settings.items():
        if found.in_guard and name not in (*wanted, BUILD_FOLDER):
            yield (
                found.line,
                f"the __main__ block sets {name}, but the header does not; "
                f"add it to the `env` of {scenario}, or take it out.",
            )


def _steps(
    statements: Iterable[ast.stmt], functions: dict[str, Function], called: set[str]
) -> Iterator[ast.AST]:
    """Each node that runs, going once into each of the file's functions that is called."""
    for statement in statements:
        for node in executed(statement):
            yield node
            if (name := _callee(node)) in functions and name not in called:
                called.add(name)
                yield from _steps(functions[name].body, functions, called)


def _callee(node: ast.AST) -> str:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""
