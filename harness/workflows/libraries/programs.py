"""The programs of libraries/: one file a library, with a scenario for each part of it."""

import ast
from dataclasses import dataclass
from pathlib import Path

from harness.basics.errors import InputError
from harness.basics.files import digest
from harness.corpus.case import Case, Scenario
from harness.corpus.conditions import Coordinates
from harness.corpus.loading import load_case
from harness.corpus.requirements import name_of
from harness.corpus.script import parse_source, statements, top_level_functions


@dataclass(frozen=True)
class Program:
    # The first of its dependencies.
    library: str
    case: Case
    # By scenario, the module that it tries: the first that its function imports.
    parts: dict[str, str]
    import_lines: frozenset[int]
    # Of its code and its scenarios, so that a new comment does not discard the runs.
    digest: str

    def scenarios_for(self, version: str) -> list[Scenario]:
        """The scenarios whose `requires` holds for this release of the library."""
        where = Coordinates({self.library: version})
        return [scenario for scenario in self.case.scenarios if scenario.requires.holds(where)]


def load_programs(folder: Path) -> dict[str, Program]:
    """Each use_*.py of the folder, by its library."""
    programs: dict[str, Program] = {}
    for path in sorted(folder.glob("use_*.py")):
        program = load_program(path)
        if (first := programs.setdefault(program.library, program)) is not program:
            raise InputError(
                f"{path}: tries {program.library}, as {first.case.path} does; make them one file."
            )
    return programs


def load_program(path: Path) -> Program:
    case = load_case(path)
    if case.plain or not case.declares_dependencies or not case.dependencies:
        raise InputError(
            f"{path}:1: needs a header with the library as its first dependency, and a scenario; "
            "copy that of libraries/use_optax.py."
        )
    tree = parse_source(path, case.source)
    functions = top_level_functions(tree)
    parts = {}
    for scenario in case.scenarios:
        function = functions.get(scenario.name)
        module = _first_import(function) if function else ""
        if not module:
            raise InputError(
                f"{path}:{function.lineno if function else 1}: {scenario.name} imports nothing; "
                "import the part of the library that it tries inside the function."
            )
        parts[scenario.name] = module
    imports = [node for node in statements(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    lines = {n for node in imports for n in range(node.lineno, (node.end_lineno or 0) + 1)}
    body = tree.body[1:] if ast.get_docstring(tree) else tree.body
    code = [case.dependencies, *(ast.unparse(node) for node in body)]
    code += [scenario.requires.text for scenario in case.scenarios]
    return Program(name_of(case.dependencies[0]), case, parts, frozenset(lines), digest(code))


def _first_import(function: ast.FunctionDef | ast.AsyncFunctionDef) -> str:
    for node in function.body:
        if isinstance(node, ast.Import):
            return node.names[0].name
        if isinstance(node, ast.ImportFrom):
            return f"{node.module}.{node.names[0].name}"
    return ""
