"""Turns a script that runs from top to bottom into one with a scenario."""

import ast
from collections.abc import Collection
from itertools import dropwhile
from pathlib import Path

from harness.corpus.names import Definition, declared_global, mentioned, name_bound_by
from harness.corpus.script import (
    executed,
    first_line,
    future_imports_end,
    is_main_guard,
    is_third_party_import,
    parse_source,
    variables_set_by,
)

SCENARIO = "test_reproducer"
_OPENING = ast.Import | ast.ImportFrom | Definition


def lift_variables(path: Path, code: str) -> tuple[str, dict[str, str]]:
    """Takes out the variables that a script sets before its first third-party import.

    `code` is formatted, so that each statement has its lines to itself.
    """
    lines: list[str | None] = list(code.split("\n"))
    variables: dict[str, str] = {}
    for node in parse_source(path, code).body:
        if any(map(is_third_party_import, executed(node))):
            break
        found = variables_set_by(node.value if isinstance(node, ast.Expr) else node)
        literal = {name: value for name, value in found.items() if value is not None}
        if found and literal == found:
            variables |= literal
            for number in range(node.lineno - 1, node.end_lineno or 0):
                lines[number] = None
    return "\n".join(line for line in lines if line is not None), variables


def without_calls(path: Path, code: str, names: Collection[str]) -> str:
    """Drops formatted `code`'s calls of its own tests, which would fail it while it loads."""
    calls = {f"{name}()" for name in names}
    body = parse_source(path, code).body
    dropped = {node.lineno for node in body if ast.unparse(node) in calls}
    return "\n".join(line for n, line in enumerate(code.split("\n"), 1) if n not in dropped)


def as_function(path: Path, code: str, name: str, module: str) -> str:
    """Another program as a function for `module`, without the opening that the two share."""
    there = {ast.unparse(node) for node in parse_source(path, module).body}
    lines = code.split("\n")
    body = parse_source(path, code).body
    opening = body[: _preamble_length(body)]
    own = {n for node in opening if ast.unparse(node) not in there for n in _names_bound_by(node)}
    for node in reversed(opening):
        # A shared function would not see this program's own version of a name.
        uses_own = own & mentioned(node)
        if ast.unparse(node) in there and not uses_own:
            del lines[first_line(node) - 1 : node.end_lineno]
    return wrapped(path, "\n".join(lines), name, whole=True)


def wrapped(path: Path, code: str, name: str = SCENARIO, *, whole: bool = False) -> str:
    """Formatted `code` as a function. Unless `whole`, its opening imports and definitions stay."""
    tree = parse_source(path, code)
    lines = code.split("\n")
    if whole:
        rest = [node for node in tree.body if node.lineno > future_imports_end(tree)]
    else:
        rest = tree.body[_opening_length(tree) :]
    if not rest:
        return f"{code}\n\ndef {name}():\n    pass\n"
    before = tree.body[: -len(rest)]
    start = before[-1].end_lineno or 0 if before else first_line(rest[0]) - 1
    # Indenting these would change the text of a string.
    in_strings = {
        number
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant | ast.JoinedStr)
        for number in range(node.lineno, node.end_lineno or 0)
    }
    top = lines[:start]
    inner = {
        n: lines[n] if n in in_strings else f"    {lines[n]}" for n in range(start, len(lines))
    }
    for node in rest:
        span = range(node.lineno - 1, node.end_lineno or 0)
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            top += [inner.pop(number).strip() for number in span]
        elif is_main_guard(node) and isinstance(node, ast.If):
            # The guard is false in a scenario, so its body takes its place.
            end = node.body[-1].end_lineno or 0
            inner |= {number: lines[number] for number in span}
            for number in (span[0], *range(end, span.stop)):
                del inner[number]
    shared = sorted(declared_global(tree))
    declaration = [f"    global {', '.join(shared)}"] if shared else []
    statements = dropwhile(lambda line: not line.strip(), inner.values())
    return "\n".join([*top, f"def {name}():", *declaration, *statements, ""])


def fails_in_opening(code: str, failing: int) -> bool:
    """Whether that top-level statement would stay outside the scenario, as an import does."""
    return failing < _opening_length(ast.parse(code))


def _opening_length(tree: ast.Module) -> int:
    if ast.get_docstring(tree) is None:
        return _preamble_length(tree.body)
    return 1 + _preamble_length(tree.body[1:])


def _preamble_length(body: list[ast.stmt]) -> int:
    """The opening imports and definitions, as far as they use nothing that the rest binds."""
    length = next((n for n, node in enumerate(body) if not isinstance(node, _OPENING)), len(body))
    while True:
        later = {name for node in body[length:] for name in _names_bound_by(node)}
        for number, node in enumerate(body[:length]):
            names = mentioned(node)
            local = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
            if ((names - local) | _names_bound_by(node)) & later:
                length = number
                break
        else:
            return length


def _names_bound_by(statement: ast.stmt) -> set[str]:
    # A handler's name is gone after its block.
    nodes = (node for node in executed(statement) if not isinstance(node, ast.ExceptHandler))
    return set(map(name_bound_by, nodes)) - {""}
