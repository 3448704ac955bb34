"""Writes the `__main__` block that makes a case show its bug when it is run alone."""

import ast

from harness.corpus.case import WHOLE_FILE, Case, Scenario
from harness.corpus.editing.formatting import formatted, with_sorted_imports
from harness.corpus.script import (
    executed,
    first_line,
    future_imports_end,
    is_main_guard,
    is_third_party_import,
    parse_source,
)
from harness.corpus.standalone_start import follow_start

GUARD = 'if __name__ == "__main__":'
VARIABLES_COMMENT = "# Libraries read their variables when they are imported."


def with_main_block(case: Case, scenario: Scenario) -> str:
    """The source of a formatted case, with the block. One that it has only gains variables."""
    tree = parse_source(case.path, case.source)
    if scenario.name == WHOLE_FILE:
        return case.source
    guards = [node for node in tree.body if is_main_guard(node)]
    existing = follow_start(case, tree)
    of_the_column = case.columns[0].env if case.columns else {}
    variables = {**of_the_column, **(existing.scenario or scenario).env}.items()
    unset = {name: value for name, value in variables if name not in existing.settings}
    lines = case.source.split("\n")
    settings = [f"    os.environ[{name!r}] = {value!r}" for name, value in unset.items()]
    calls = [f"    {scenario.name}()"]
    modules = ["os"] if settings else []
    if case.build and not guards:
        modules = ["os", "tempfile"]
        calls = [
            "    with tempfile.TemporaryDirectory() as build_folder:",
            '        os.environ["JAXBUGS_BUILD_DIR"] = build_folder',
            f"        {case.build}()",
            f"        {scenario.name}()",
        ]
    importing = [node for node in tree.body if any(map(is_third_party_import, executed(node)))]
    early = importing[0] if importing and settings else None
    late = [] if early else settings
    if guards:
        lines[guards[0].lineno : guards[0].lineno] = late
    else:
        lines += [GUARD, *late, *calls, ""]
    if early:
        start = _start(lines, early)
        lines[start:start] = ["", VARIABLES_COMMENT, GUARD, *settings, ""]
    above = tree.body[: tree.body.index(early)] if early else tree.body
    imported = {ast.unparse(node) for node in above}
    missing = [f"import {module}" for module in modules if f"import {module}" not in imported]
    start = future_imports_end(tree) or _start(lines, tree.body[0])
    lines[start:start] = missing
    text = "\n".join(lines)
    return with_sorted_imports(text) if missing or early else formatted(text)


def _start(lines: list[str], node: ast.stmt) -> int:
    """The index of a statement's first line, counting the comments just above it."""
    start = first_line(node) - 1
    while start and lines[start - 1].startswith("#") and lines[start - 1] != "# ///":
        start -= 1
    return start
