"""What a case needs, beyond a header that parses, to earn its place in the corpus."""

import ast
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from harness.basics.errors import InputError
from harness.basics.patterns import is_found
from harness.corpus.case import Case, Role, Rule
from harness.corpus.fields import Fields
from harness.corpus.loading import load_case
from harness.corpus.metadata import find_block, read_metadata
from harness.corpus.script import (
    is_neighbour,
    modules_imported_by,
    parse_source,
    refusing_deep_code,
)
from harness.corpus.standalone_start import main_block_problems

CASE_ID = re.compile(r"[a-z][a-z0-9_]*?_\d+_[a-z0-9_]+")
_BROAD = {"BaseException", "Exception", "AssertionError"}
_OWN_MODULES = {"harness", "jaxbugs", "cases", "tests", "noxfile"}


def lint_file(path: Path) -> tuple[Case | None, list[str]]:
    try:
        with refusing_deep_code(path):
            case = load_case(path)
            return case, case_problems(case)
    except InputError as error:
        return None, [str(error)]


def case_problems(case: Case) -> list[str]:
    """What is wrong with the case, each as a sentence with the file, the line and the remedy."""
    if case.plain:
        return [f"{case.path}:1: has no [tool.jaxbugs] table; make it a case with `jaxbugs add`."]
    header = read_metadata(case.path, case.source)
    tree = parse_source(case.path, case.source)
    in_code = [*_file_problems(case, tree), *main_block_problems(case, tree)]
    return [
        *(f"{field.place}: {problem}" for field, problem in _header_problems(case, header)),
        *(f"{case.path}:{line}: {problem}" for line, problem in in_code),
    ]


def _header_problems(case: Case, header: Fields) -> Iterator[tuple[Fields, str]]:
    table = header["tool"]["jaxbugs"]
    if not re.fullmatch(r"https?://[^\s/]+/\S+", case.issue):
        yield table["issue"], 'has no upstream link; add issue = "https://..." to [tool.jaxbugs].'
    if not case.declares_dependencies:
        yield header, "declares no packages, so `uv run` installs none; add `dependencies`."
    uv = header["tool"]["uv"]
    if not isinstance(uv.value, dict) or not _is_time(uv["exclude-newer"].value):
        yield (
            uv["exclude-newer"] if isinstance(uv.value, dict) else uv,
            'names no era; give [tool.uv] an exclude-newer like "2025-01-31T00:00:00Z" '
            "at which the bug shows.",
        )
    roles = {scenario.role for scenario in case.scenarios}
    if Role.BUG not in roles:
        yield table["scenarios"], 'has no bug scenario; give one role = "bug".'
    if Role.CONTROL not in roles:
        yield (
            table["scenarios"],
            'has no control; add the nearest program without the trigger, with role = "control".',
        )
    for scenario in (scenario for scenario in case.scenarios if scenario.role is Role.BUG):
        own, name = table["scenarios"][scenario.name], scenario.name
        if Role.CONTROL in roles and not scenario.controls:
            yield own["controls"], f"no control vouches for {name}; name one in `controls`."
        # A signature must be observed, and whoever writes a GPU's case may have no GPU.
        if not scenario.known_failures and not scenario.requires.needs_a_gpu:
            yield own, f"{name} has no signature; run it where it fails, then `jaxbugs accept`."
        for field, rule in zip(own["known_failures"].items(), scenario.known_failures, strict=True):
            if broad := _bare_class(rule):
                yield field, f"any {broad} would count as {name}'s bug; add `match` or `via`."


def _is_time(value: object) -> bool:
    try:
        return isinstance(value, str) and bool(datetime.fromisoformat(value))
    except ValueError:
        return False


def _bare_class(rule: Rule) -> str:
    # A pattern like `.*` narrows nothing.
    patterns = (rule.match, rule.via)
    is_bare = all(is_found(pattern, text) for pattern in patterns for text in ("a", "Z"))
    names = {name.rpartition(".")[2] for name in rule.raises} & _BROAD
    return min(names) if names and is_bare else ""


def _file_problems(case: Case, tree: ast.Module) -> Iterator[tuple[int, str]]:
    if not CASE_ID.fullmatch(case.id):
        yield 1, "is not named <project>_<number>_<slug>.py; rename it, in lower case."
    if not case.title:
        block = find_block(case.path, case.source)
        yield (
            block.end + 2 if block else 1,
            "has no docstring; add a title, then what goes wrong and what is right.",
        )
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom))
    for node in imports:
        for module in modules_imported_by(node):
            top = module.partition(".")[0]
            if not top or top in _OWN_MODULES or is_neighbour(module, case.path):
                yield node.lineno, f"imports {module} from this project; copy in what it needs."
