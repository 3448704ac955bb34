"""Other readings of a report's program, for when it does not show the bug as it stands."""

import ast
import re
from collections.abc import Iterator

from harness.corpus.names import unbound
from harness.intake.completion import with_statements
from harness.intake.report import BugReport


def second_tries(report: BugReport) -> Iterator[str]:
    """The program with errors or warnings raised, results printed, or unknown lines dropped."""
    if not report.text:
        return
    changed = _raising(report.code) if report.exceptions else _showing_results(report.code)
    yield from filter(None, (changed, _without_unknown_lines(report.code), _warning_raised(report)))


def _raising(program: str) -> str:
    """Each handler that only prints its exception raises it instead. Empty if there is none."""
    tree = ast.parse(program)
    handlers = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.ExceptHandler)
        and all(re.match(r"print\(|traceback\.|import ", ast.unparse(s)) for s in node.body)
    ]
    for handler in handlers:
        handler.body = [ast.Raise()]
    return ast.unparse(tree) + "\n" if handlers else ""


def _warning_raised(report: BugReport) -> str:
    """Only where the title is about a warning, since pasted output often has one by the way."""
    shown = re.search(r"Warning: (\w[\w ]{8,40})", f"{report.text}\n{report.code}")
    if not shown or "warn" not in report.title.lower():
        return ""
    setting = f"warnings.filterwarnings('error', {shown[1].strip()!r})"
    return with_statements(report.code, ["import warnings", setting])


def _showing_results(program: str) -> str:
    """What is assigned and never used is printed, beside its comment. Empty if nothing is."""
    tree, lines = ast.parse(program), program.split("\n")
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    used = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    shown = list(lines)
    for node in reversed(tree.body):
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], end_lineno=int(last)) if name not in used:
                rest = lines[last - 1].encode()[node.end_col_offset :].decode()
                if not isinstance(node.value, ast.Constant) and not rest.strip().startswith(";"):
                    shown.insert(last, f"print({name}){rest}")
    return "\n".join(shown) if shown != lines else ""


def _without_unknown_lines(program: str) -> str:
    """Without the lines that only show what nothing defines. Empty if there are none."""
    tree, lines = ast.parse(program), program.split("\n")
    unknown = unbound(tree)
    dropped = [node for node in tree.body if isinstance(node, ast.Expr) and unknown & unbound(node)]
    if not dropped:
        return ""
    gone = {n for node in dropped for n in range(node.lineno, (node.end_lineno or 0) + 1)}
    return "\n".join("" if n in gone else line for n, line in enumerate(lines, 1))
