"""Any of a user's files as a script that runs from top to bottom, and that script as a result."""

import ast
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
from harness.workflows.reduce.calling import with_call
from harness.workflows.reduce.gathering import gathered, is_main_block
from harness.workflows.shared.session import Session


def script_of(case: Case, scenario: Scenario) -> str:
    """One scenario as a script. It sets its own variables, so a needless one goes like any line."""
    body = parse_source(case.path, case.source).body
    if scenario.name != WHOLE_FILE:
        body = gathered(case) if case.search_path else body
        body = with_call(scenario.name, [node for node in body if not is_main_block(node)])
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
