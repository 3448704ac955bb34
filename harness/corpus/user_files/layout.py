"""What in a Python file is a test, what is a helper, and what runs when the file does."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from harness.corpus.names import Definition, mentioned
from harness.corpus.script import Function, executed, is_main_guard, needs_arguments

_RUNNER = re.compile(r"(\w+\.)*(unittest|absltest|pytest|googletest|test)\.main")
# Calls that prepare a run, and test nothing.
_SETUP = re.compile(r"print|.*\b(config|environ|warnings|logging|path)\b.*|.*\.(seed|devices)")
_PYTEST_NAMES = re.compile(r"pytest\w*|(setup|teardown)(_module|_function)?|(setUp|tearDown)Module")
_FIXTURES = re.compile(
    r"tmp_?(path|dir)\w*|cap(sys|fd|log)\w*|monkeypatch|request|recwarn|subtests"
)


class Layout:
    def __init__(self, tree: ast.Module, *, is_test_file: bool = False) -> None:
        """`is_test_file`: its name, or a conftest.py, says that it is meant for pytest."""
        self._tree = tree
        self._is_test_file = is_test_file
        self._guarded = [s for node in tree.body if is_main_guard(node) for s in _body(node)]
        self._top = [node for node in tree.body if not _tests_its_name(node)]
        self._definitions = [d for node in self._top for d in _definitions(node)]

    @cached_property
    def helpers(self) -> list[str]:
        """Functions that are named like tests, but that the file uses as something else."""
        calls = map(_bare_call, (*self._top, *self._guarded))
        # A plain call only starts a `test_*` function, as pytest would.
        starts = Counter(name for name in calls if name.startswith("test_"))
        uses = Counter(_names(ast.walk(self._tree)))
        return [
            function.name
            for function in self._named_like_tests
            if uses[function.name] > starts[function.name]
            if not (self._is_for_pytest and function.decorator_list)
        ]

    @cached_property
    def tests(self) -> list[Definition]:
        functions = [
            function
            for function in self._named_like_tests
            if function.name not in self.helpers and self._is_test(function)
        ]
        return [d for d in self._definitions if d in functions or self._is_test_class(d)]

    @cached_property
    def replaced(self) -> list[tuple[str, int, int]]:
        """Each test that a later one of its name replaces, with the lines of both."""
        found = []
        classes = [(f"{t.name}::", t.body) for t in self.tests if isinstance(t, ast.ClassDef)]
        for prefix, body in [("", self._tree.body), *classes]:
            tests = [
                node
                for node in body
                if node in self.tests or (prefix and _is_named_like_a_test(node))
                if isinstance(node, Definition)
            ]
            last = {test.name: test.lineno for test in tests}
            found += [
                (prefix + test.name, test.lineno, last[test.name])
                for test in tests
                if test.lineno != last[test.name]
            ]
        return found

    @property
    def needs_pytest(self) -> bool:
        """Whether pytest would do more than call each test function."""
        return self._is_for_pytest or not all(
            isinstance(test, ast.FunctionDef)
            and test in self._tree.body
            and not (test.decorator_list or needs_arguments(test))
            for test in self.tests
        )

    @property
    def setup(self) -> str:
        """What the `__main__` block does before it hands over to a test runner."""
        starts = [n for n, node in enumerate(self._guarded) if _starts_a_runner(node)]
        return "\n".join(map(ast.unparse, self._guarded[: starts[0]])) if starts else ""

    @property
    def has_own_main(self) -> bool:
        """Whether the `__main__` block does more than start the tests."""
        if any(map(_starts_a_runner, self._guarded)):
            return False
        started = {test.name for test in self.tests}
        rest = [node for node in self._guarded if _bare_call(node) not in started]
        return any(_is_work(node) or isinstance(node, ast.Assign) for node in rest)

    @cached_property
    def uncalled(self) -> list[str]:
        """Top-level functions that nothing in the file names."""
        used = {name for node in (*self._top, *self._guarded) for name in mentioned(node)}
        started = {test.name for test in self.tests}
        return [
            node.name
            for node in self._definitions
            if isinstance(node, Function) and node.name not in used | started
            # A decorator may register it, as `@f.defjvp` does.
            if all(re.search(r"jit|vmap|grad", ast.unparse(d)) for d in node.decorator_list)
        ]

    @property
    def only_defines(self) -> bool:
        """Whether running it sets things up, and never reaches any of its functions."""
        running = [
            node for node in (*self._top, *self._guarded) if not isinstance(node, Definition)
        ]
        used = set(_names(node for statement in running for node in executed(statement)))
        defined = {definition.name for definition in self._definitions}
        return (
            bool(self.uncalled or self.tests)
            and not used & defined
            and not any(map(_is_work, running))
        )

    @cached_property
    def _named_like_tests(self) -> list[Function]:
        return [
            d for d in self._definitions if isinstance(d, Function) and _is_named_like_a_test(d)
        ]

    @cached_property
    def _is_for_pytest(self) -> bool:
        names = [*mentioned(self._tree), *(d.name for d in self._definitions)]
        is_relative = any(isinstance(node, ast.ImportFrom) and node.level for node in self._top)
        imports = (node.module or "" for node in self._top if isinstance(node, ast.ImportFrom))
        return (
            self._is_test_file
            or is_relative
            or any(map(_PYTEST_NAMES.fullmatch, [*names, *imports]))
        )

    def _is_test(self, function: Function) -> bool:
        if self._is_for_pytest or not any(map(_is_work, (*self._top, *self._guarded))):
            return True
        # In a script that does work of its own, `test_model(model)` is a function left unused.
        has_fixtures = all(_FIXTURES.fullmatch(argument.arg) for argument in function.args.args)
        can_start = not needs_arguments(function) or has_fixtures or bool(function.decorator_list)
        return function.name.startswith("test_") and can_start

    def _is_test_class(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.ClassDef):
            return False
        bases = " ".join(map(ast.unparse, node.bases))
        has_tests = any(map(_is_named_like_a_test, ast.walk(node)))
        inherits = re.search(r"Test(Case|s?\b|Base)", bases)
        return bool(inherits) or (has_tests and bool(re.search(r"^Test|Tests?$", node.name)))


def _body(node: ast.stmt) -> list[ast.stmt]:
    return node.body if isinstance(node, ast.If) else []


def _tests_its_name(node: ast.stmt) -> bool:
    """The `__main__` guard, or a misspelt one, which never holds."""
    return isinstance(node, ast.If) and bool(
        re.match(r"__name__ == '\w*'$", ast.unparse(node.test))
    )


def _definitions(node: ast.AST) -> Iterator[Definition]:
    """Those of the module itself, under an `if` or a `try` too."""
    waiting = [node]
    while waiting:
        if isinstance(node := waiting.pop(), Definition):
            yield node
        elif not isinstance(node, ast.expr):
            waiting += reversed(list(ast.iter_child_nodes(node)))


def _names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    return (node.id for node in nodes if isinstance(node, ast.Name))


def _is_named_like_a_test(node: ast.AST) -> bool:
    return isinstance(node, Function) and node.name.startswith("test")


def _bare_call(node: ast.stmt) -> str:
    match node:
        case ast.Expr(value=ast.Call(func=ast.Name(id=name), args=[], keywords=[])):
            return name
    return ""


def _calls(node: ast.stmt) -> Iterator[str]:
    calls = (each.func for each in executed(node) if isinstance(each, ast.Call))
    return (ast.unparse(f) if isinstance(f, ast.Name | ast.Attribute) else "?" for f in calls)


def _starts_a_runner(node: ast.stmt) -> bool:
    return any(map(_RUNNER.fullmatch, _calls(node)))


def _is_work(node: ast.stmt) -> bool:
    """Whether a statement could show a bug by itself. An assignment only prepares."""
    if isinstance(node, Definition | ast.Assign | ast.AnnAssign):
        return False
    checks = any(isinstance(each, ast.Assert | ast.Raise) for each in executed(node))
    return checks or not all(map(_SETUP.fullmatch, _calls(node)))
