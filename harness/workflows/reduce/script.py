"""Any of a user's files as a script that runs from top to bottom, and that script as a result."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from harness.basics.scrubbing import is_secret
from harness.corpus.case import WHOLE_FILE, Case, Scenario
from harness.corpus.editing.formatting import with_sorted_imports
from harness.corpus.editing.header import Header
from harness.corpus.loading import parse_case
from harness.corpus.requirements import name_of
from harness.corpus.script import distribution_of, imported_modules, parse_source
from harness.execution.findings import Finding
from harness.workflows.add.uv_header import put_era
from harness.workflows.shared.session import Session


def script_of(case: Case, scenario: Scenario) -> str:
    """One scenario as a script. It sets its own variables, so a needless one goes like any line."""
    body = parse_source(case.path, case.source).body
    if scenario.name != WHOLE_FILE:
        body = [node for node in body if not _is_main_block(node)]
        body = _with_call(scenario.name, body)
    future = [n for n in body if isinstance(n, ast.ImportFrom) and n.module == "__future__"]
    lines = [f"os.environ[{k!r}] = {v!r}" for k, v in scenario.env.items() if not is_secret(k, v)]
    setting = ast.parse("\n".join(["import os", *lines] if lines else [])).body
    return ast.unparse(ast.Module([*future, *setting, *(n for n in body if n not in future)], []))


def as_case(case: Case, scenario: Scenario, source: str, timeout: float) -> Case:
    """A trial's source in place of the file's own, as one scenario."""
    secrets = {name: value for name, value in scenario.env.items() if is_secret(name, value)}
    whole = Scenario(WHOLE_FILE, env=secrets, timeout=timeout, must_print=scenario.must_print)
    return replace(case, source=source, scenarios=(whole,), plain=True, cells=(), pytest=None)


def standalone(session: Session, finding: Finding, source: str) -> str:
    """The source, formatted, under a header with which `uv run` installs what showed the bug."""
    case, request = finding.job.case, finding.request
    imported = set(map(distribution_of, imported_modules(ast.parse(source))))
    # Where a distribution is not named like its module, only the file's own list can tell.
    declared = [each for each in case.dependencies if name_of(each) in imported]
    is_whole = imported <= set(map(name_of, declared))
    dependencies = declared if is_whole else list(case.dependencies)
    text = f"# /// script\n# dependencies = []\n# ///\n{with_sorted_imports(source)}"
    header = Header(case.path, text)
    header.put((), "dependencies", dependencies)
    if request:
        put_era(header, parse_case(case.path, header.text), request, session.environments)
    return header.text


def _is_main_block(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and "__main__" in ast.unparse(node.test)


def _with_call(test: str, body: Sequence[ast.stmt]) -> list[ast.stmt]:
    """The file's statements and then the call. Only a run can tell if that is as under pytest."""
    owner, _, name = test.partition("[")[0].partition("@")[0].rpartition("::")
    if not (name.isidentifier() and (owner.isidentifier() or not owner)):
        return list(body)
    home = next((n for n in body if isinstance(n, ast.ClassDef) and n.name == owner), None)
    if home and home.bases:
        return [*body, *ast.parse(f"{owner}({name!r}).debug()").body]
    function = _functions(home.body if home else body).get(name)
    marks = [*_taken(function, "parametrize"), *_taken(home, "parametrize")]
    fixtures = {n: each for n, each in _functions(body).items() if _taken(each, "fixture")}
    loops = [loop for mark in marks if (loop := _loop_over(mark))]
    parameters = {each for names, _ in loops for each in names}
    wanted = [each for each in _needs(function) if each in parameters or each in fixtures]
    lines = list(dict.fromkeys(_set_up(wanted, fixtures, parameters)))
    arguments = ", ".join(f"{each}={_value_of(each, parameters)}" for each in wanted)
    lines.append(f"{owner}().{name}({arguments})" if owner else f"{name}({arguments})")
    for names, rows in loops:
        lines = [f"for {', '.join(names)} in {rows}:", *(f"    {line}" for line in lines)]
    return [*body, *ast.parse("\n".join(lines)).body]


def _functions(body: Sequence[ast.stmt]) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in body if isinstance(node, ast.FunctionDef)}


def _taken(node: ast.FunctionDef | ast.ClassDef | None, kind: str) -> list[ast.expr]:
    """Takes the decorators of this kind off the definition."""
    if node is None:
        return []
    found = [each for each in node.decorator_list if _last_name(each) == kind]
    node.decorator_list = [each for each in node.decorator_list if each not in found]
    return found


def _last_name(node: ast.expr) -> str:
    return ast.unparse(node.func if isinstance(node, ast.Call) else node).rpartition(".")[2]


def _loop_over(mark: ast.expr) -> tuple[list[str], str] | None:
    """The names of a `parametrize`, and its rows as code."""
    if not isinstance(mark, ast.Call) or len(mark.args) < 2:
        return None
    texts = (n.value for n in ast.walk(mark.args[0]) if isinstance(n, ast.Constant))
    names = [name for text in texts for name in str(text).replace(",", " ").split()]
    rows = mark.args[1]
    if isinstance(rows, ast.List | ast.Tuple):
        rows = ast.List([_without_param(row) for row in rows.elts])
    return (names, ast.unparse(rows)) if names and all(map(str.isidentifier, names)) else None


def _without_param(row: ast.expr) -> ast.expr:
    if isinstance(row, ast.Call) and _last_name(row) == "param" and row.args:
        return ast.Tuple(row.args) if row.args[1:] else row.args[0]
    return row


def _needs(function: ast.FunctionDef | None) -> list[str]:
    return [each.arg for each in function.args.args] if function else []


def _value_of(name: str, parameters: set[str]) -> str:
    return name if name in parameters else f"{name}_value"


def _set_up(
    names: Sequence[str], fixtures: Mapping[str, ast.FunctionDef], parameters: set[str]
) -> Iterator[str]:
    """A line for each fixture, after those of the fixtures that it needs."""
    for name in (each for each in names if each in fixtures and each not in parameters):
        others = {other: each for other, each in fixtures.items() if other != name}
        needs = [each for each in _needs(fixtures[name]) if each in others or each in parameters]
        yield from _set_up(needs, others, parameters)
        call = f"{name}({', '.join(_value_of(each, parameters) for each in needs)})"
        if any(isinstance(node, ast.Yield) for node in ast.walk(fixtures[name])):
            # A generator that nothing holds would be closed, and so tear the fixture down.
            yield f"{name}_steps = {call}"
            call = f"next({name}_steps)"
        yield f"{name}_value = {call}"
