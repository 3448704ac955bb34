"""A case as a plain pytest file, for a project's own test suite."""

import ast

from harness.basics.errors import InputError
from harness.corpus.case import WHOLE_FILE, Case, Role, Scenario
from harness.corpus.editing.formatting import without_unused_imports
from harness.corpus.metadata import find_block
from harness.corpus.script import parse_source
from harness.corpus.syntax import first_line, is_main_guard

_OWN_PROCESS = '''
def in_own_process(variables, timeout, repeat=1):
    """For a test that needs variables set before any import, or that could harm other tests."""

    def decorate(test):
        @functools.wraps(test)
        def run():
            code = f"import runpy; runpy.run_path({__file__!r})[{test.__name__!r}].__wrapped__()"
            env = {**os.environ, **variables}
            for _ in range(repeat):
                subprocess.run([sys.executable, "-c", code], env=env, timeout=timeout, check=True)

        return run

    return decorate
'''
_ITS_IMPORTS = "import functools\nimport os\nimport subprocess\nimport sys"


def as_pytest(case: Case, left_out: frozenset[str] = frozenset()) -> str:
    """`left_out` names functions to drop, unless the rest calls them."""
    if case.plain or case.build or any(s.name == WHOLE_FILE for s in case.scenarios):
        raise InputError(
            f"{case.path}: is not a case of test functions without a build step; copy it by hand."
        )
    tree, lines = parse_source(case.path, case.source), case.source.split("\n")
    called = {
        node.id
        for top in tree.body
        for node in ([] if is_main_guard(top) else ast.walk(top))
        if isinstance(node, ast.Name)
    }
    block = find_block(case.path, case.source)
    dropped = set(range(block.start, block.end + 1)) if block else set()
    scenarios = {scenario.name: scenario for scenario in case.scenarios}
    before: dict[int, list[str]] = {}
    for node in tree.body:
        name = node.name if isinstance(node, ast.FunctionDef) else ""
        if is_main_guard(node) or (name in left_out and name not in called):
            dropped |= set(range(first_line(node) - 1, node.end_lineno or 0))
        elif name in scenarios:
            before[first_line(node) - 1] = _preamble(case, scenarios[name])
    opening = [n for n in tree.body[:1] if ast.get_docstring(tree) is not None]
    opening += [n for n in tree.body if isinstance(n, ast.ImportFrom) and n.module == "__future__"]
    top = opening[-1].end_lineno or 0 if opening else 0
    if any(line.startswith("@") for each in before.values() for line in each):
        before[min(before)].insert(0, _OWN_PROCESS)
        before.setdefault(top, []).insert(0, _ITS_IMPORTS)
    text = [f"# Reported in {' '.join(case.issue.split())}"] if case.issue else []
    for number, line in enumerate(lines):
        is_ours = line == "# Libraries read their variables when they are imported."
        text += before.get(number, []) + [line] * (number not in dropped and not is_ours)
    return without_unused_imports("\n".join(text))


def _preamble(case: Case, scenario: Scenario) -> list[str]:
    kinds = {Role.BUG: "The bug", Role.CONTROL: "The same without the trigger"}
    needs = f"; it needs {scenario.requires.text}" if scenario.requires.text else ""
    lines = [f"# {kinds.get(scenario.role, 'A workaround')}{needs}."]
    ends_the_process = any(not rule.raises for rule in scenario.known_failures)
    changes_settings = "config.update" in case.source or "environ[" in case.source
    if scenario.env or scenario.repeat > 1 or ends_the_process or changes_settings:
        repeat = f", repeat={scenario.repeat}" if scenario.repeat > 1 else ""
        lines.append(
            f"@in_own_process({dict(scenario.env)!r}, timeout={scenario.timeout:g}{repeat})"
        )
    return lines
