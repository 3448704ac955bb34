"""Calls a test as pytest would: with its parameters and its fixtures, after its set-up."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field

Loop = tuple[list[str], str]
# What pytest calls before any test, each with a stand-in for every argument.
_SET_UPS = ("pytest_configure", "pytest_sessionstart", "setUpModule", "setup_module")


def with_call(test: str, body: Sequence[ast.stmt]) -> list[ast.stmt]:
    """The statements and then the call. Only a run can tell if that is as under pytest."""
    owner, _, name = test.partition("[")[0].partition("@")[0].rpartition("::")
    if not (name.isidentifier() and (owner.isidentifier() or not owner)):
        return list(body)
    home = next((n for n in body if isinstance(n, ast.ClassDef) and n.name == owner), None)
    functions, methods = _functions(body), _functions(home.body if home else [])
    function = (methods if home else functions).get(name)
    marks = [*_taken(function, "parametrize"), *_taken(home, "parametrize")]
    fixtures = _Fixtures(functions, [loop for mark in marks if (loop := _loop_over(mark))])
    used = [*_taken(function, "usefixtures"), *_taken(home, "usefixtures")]
    texts = (n.value for mark in used for n in ast.walk(mark) if isinstance(n, ast.Constant))
    fixtures.values([*fixtures.automatic, *map(str, texts)])
    if home and home.bases:
        calls = [f"{owner}.setUpClass()"] if "setUpClass" in methods else []
        calls.append(f"{owner}({name!r}).debug()")
    else:
        values = fixtures.values(_needs(function))
        arguments = ", ".join(f"{each}={value}" for each, value in values.items())
        calls = [f"{owner}().{name}({arguments})" if owner else f"{name}({arguments})"]
    lines = [*fixtures.lines, *calls]
    for names, rows in fixtures.loops:
        lines = [f"for {', '.join(names)} in {rows}:", *(f"    {line}" for line in lines)]
    set_ups = [_set_up(functions[each]) for each in _SET_UPS if each in functions]
    return [*body, *ast.parse("\n".join([*set_ups, *lines])).body]


@dataclass
class _Fixtures:
    """Writes a line for each fixture, after those of the fixtures that it needs."""

    functions: dict[str, ast.FunctionDef]
    loops: list[Loop]
    lines: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        taken = {name: _taken(each, "fixture") for name, each in self.functions.items()}
        self._waiting = {name: marks[0] for name, marks in taken.items() if marks}
        self._values = {name: name for names, _ in self.loops for name in names}
        switches = {name: _option(mark, "autouse") for name, mark in self._waiting.items()}
        self.automatic = [n for n, on in switches.items() if on and ast.unparse(on) != "False"]

    def values(self, names: Sequence[str]) -> dict[str, str]:
        """The code for each of these that is a fixture or a parameter."""
        for name in names:
            if name in self._waiting and name not in self._values:
                self._write(name, self._waiting.pop(name))
        return {name: self._values[name] for name in names if name in self._values}

    def _write(self, name: str, mark: ast.expr) -> None:
        function = self.functions[name]
        values = self.values(_needs(function))
        if (rows := _option(mark, "params")) and "request" in _needs(function):
            self.loops.append(([f"{name}_param"], _rows(rows)))
            self.lines.append("import types")
            values["request"] = f"types.SimpleNamespace(param={name}_param)"
        call = f"{name}({', '.join(values[each] for each in _needs(function) if each in values)})"
        if any(isinstance(node, ast.Yield) for node in ast.walk(function)):
            # A generator that nothing holds would be closed, and so tear the fixture down.
            self.lines.append(f"{name}_steps = {call}")
            call = f"next({name}_steps)"
        self.lines.append(f"{name}_value = {call}")
        self._values[name] = f"{name}_value"


def _set_up(function: ast.FunctionDef) -> str:
    stand_ins = ["unittest.mock.MagicMock()" for _ in _needs(function)]
    call = f"{function.name}({', '.join(stand_ins)})"
    return f"import unittest.mock\n{call}" if stand_ins else call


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


def _loop_over(mark: ast.expr) -> Loop | None:
    """The names of a `parametrize`, and its rows as code."""
    if not isinstance(mark, ast.Call) or len(mark.args) < 2:
        return None
    texts = (n.value for n in ast.walk(mark.args[0]) if isinstance(n, ast.Constant))
    names = [name for text in texts for name in str(text).replace(",", " ").split()]
    return (names, _rows(mark.args[1])) if names and all(map(str.isidentifier, names)) else None


def _rows(rows: ast.expr) -> str:
    if isinstance(rows, ast.List | ast.Tuple):
        rows = ast.List([_without_param(row) for row in rows.elts])
    return ast.unparse(rows)


def _without_param(row: ast.expr) -> ast.expr:
    if isinstance(row, ast.Call) and _last_name(row) == "param" and row.args:
        return ast.Tuple(row.args) if row.args[1:] else row.args[0]
    return row


def _needs(function: ast.FunctionDef | None) -> list[str]:
    return [each.arg for each in function.args.args] if function else []


def _option(decorator: ast.expr, name: str) -> ast.expr | None:
    keywords = decorator.keywords if isinstance(decorator, ast.Call) else []
    return next((each.value for each in keywords if each.arg == name), None)
