"""Decides how a user's Python file runs: as a script, as test functions, or under pytest."""

import ast
import re
from dataclasses import replace

from harness.corpus.case import WHOLE_FILE, Case, PytestFile, Scenario
from harness.corpus.user_files.layout import Layout
from harness.corpus.user_files.project import Surroundings


def read_user_file(case: Case, tree: ast.Module) -> Case:
    """Adds the scenarios, packages and `reading` to a case that has only its text and header."""
    around = Surroundings(case.path)
    is_named_so = bool(re.match(r"test_|.*_tests?$", case.id))
    is_test_file = bool(around.conftests) or (is_named_so and around.configures_pytest)
    layout = Layout(tree, is_test_file=is_test_file)
    names = [] if case.cells else list(dict.fromkeys(test.name for test in layout.tests))
    pytest = (
        PytestFile(tuple(layout.helpers), layout.setup) if names and layout.needs_pytest else None
    )
    scenarios = list(map(Scenario, names))
    if not names or layout.has_own_main:
        unused = layout.uncalled + [test.name for test in layout.tests if case.cells]
        tests_nothing = not names and layout.only_defines
        hollow = (
            f"nothing calls {_listed(unused)}, so the file tests nothing" if tests_nothing else ""
        )
        scenarios.insert(0, Scenario(WHOLE_FILE, hollow=hollow))
    replaced = layout.replaced if names else []
    for name, line, later in replaced:
        reason = f"{name} on line {line} never runs: the one on line {later} replaces it"
        scenarios.append(Scenario(f"{name}@{line}", unreachable=reason))
    search_path = around.import_roots if pytest or (names and around.is_a_test_file) else []
    imports = around.imports(tree, under_pytest=pytest is not None, search_path=search_path)
    dependencies = case.dependencies if case.declares_dependencies else imports.packages
    case = replace(
        case,
        plain=True,
        scenarios=tuple(scenarios),
        dependencies=tuple(dict.fromkeys([*dependencies, *(["pytest"] if pytest else [])])),
        imports_neighbours=bool(imports.local),
        pytest=pytest,
        search_path=tuple(search_path),
        project_files=(*imports.files, *around.pytest_files) if search_path else (),
    )
    notes = [f"{case.path.name} was read as {_kind(case)}.", *case.reading]
    if layout.uncalled:
        notes.append(f"Nothing in it calls {_listed(layout.uncalled)}.")
    if layout.helpers and names:
        notes.append(f"It uses {_listed(layout.helpers)} itself, so that is no test.")
    if pytest and around.library in imports.packages:
        notes.append(f"{around.library} comes from the column; --with PATH tests the checkout.")
    return replace(case, reading=tuple(notes))


def _kind(case: Case) -> str:
    if case.cells:
        return "a notebook, run from its first cell to its last"
    names = [scenario.name for scenario in case.scenarios]
    script = "a script, run as `python FILE` would"
    tests = "tests, which pytest collects and runs" if case.pytest else "test functions"
    if names == [WHOLE_FILE]:
        return script
    return f"{script}, and as {tests}" if WHOLE_FILE in names else tests


def _listed(names: list[str]) -> str:
    return ", ".join(f"{name}()" for name in names[:5]) + (" and others" if names[5:] else "")
