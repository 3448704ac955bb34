"""A case as a plain pytest file, for a project's own test suite."""

import ast

from harness.basics.errors import InputError
from harness.corpus.case import WHOLE_FILE, Case, Role, Scenario
from harness.corpus.editing.formatting import without_unused_imports
from harness.corpus.editing.main_block import VARIABLES_COMMENT
from harness.corpus.metadata import find_block
from harness.corpus.names import mentioned
from harness.corpus.script import first_line, future_imports_end, is_main_guard, parse_source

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
    """The case without its header and `__main__` block, and the `left_out` that nothing calls."""
    if case.plain or case.build or any(s.name == WHOLE_FILE for s in case.scenarios):
        raise InputError(
            f"{case.path}: is not a case of test functions without a build step; copy it by hand."
        )
    tree, lines = parse_source(case.path, case.source), case.source.split("\n")
    called = {name for top in tree.body if not is_main_guard(top) for name in mentioned(top)}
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
    if any(line.startswith("@") for each in before.values() for line in each):
        before[min(before)].insert(0, _OWN_PROCESS)
        before.setdefault(future_imports_end(tree), []).insert(0, _ITS_IMPORTS)
    text = [f"# Reported in {' '.join(case.issue.split())}"] if case.issue else []
    for number, line in enumerate(lines):
        text += before.get(number, [])
        if number not in dropped and line != VARIABLES_COMMENT:
            text.append(line)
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
