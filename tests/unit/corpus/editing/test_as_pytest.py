import ast

import pytest

from harness.corpus.editing.as_pytest import as_pytest
from harness.corpus.loading import load_case

from support.paths import REPOSITORY


@pytest.mark.usefixtures("unmeasured")
def test_every_case_keeps_its_scenarios():
    for case in map(load_case, (REPOSITORY / "cases").glob("*.py")):
        if not case.build:
            tree = ast.parse(as_pytest(case))
            functions = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
            assert {scenario.name for scenario in case.scenarios} <= functions, case.id
