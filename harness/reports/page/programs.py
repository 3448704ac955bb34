"""A scenario as a program of its own, and as a change to the code that fails."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from harness.corpus.case import Role
from harness.corpus.script import (
    first_line,
    is_main_guard,
    modules_imported_by,
    parsed,
    variables_set_by,
)
from harness.expectations.bug_history import BugHistory

_WORD = re.compile(r"\w+")
_TOKEN = re.compile(r"\w+|\s+|.")


@dataclass(frozen=True)
class DiffLine:
    # "-", "+" or " ".
    sign: str
    # Every second part is what differs within the line.
    parts: Sequence[str]


@dataclass(frozen=True)
class Programs:
    history: BugHistory

    def whole(self, name: str) -> str:
        """A file that runs this scenario alone, with its variables. Empty without the source."""
        if not self._tree or not self.history.code_of(name):
            return ""
        body = self._tree.body[ast.get_docstring(self._tree) is not None :]
        guards = [node for node in body if isinstance(node, ast.If) and is_main_guard(node)]
        main = self._main(name, guards)
        kept = self._needed([node for node in body if node not in guards], main)
        future = [node for node in kept if modules_imported_by(node) == ["__future__"]]
        parts = [self._joined(future)]
        if variables := self._variables(name):
            parts += [
                "import os",
                "\n".join(["# Before the imports, which read them.", *variables]),
            ]
            kept = [node for node in kept if self._texts[node] != "import os"]
        parts.append(self._joined([node for node in kept if node not in future]))
        return "\n\n".join(filter(None, parts)) + f"\n\n\n{main}\n"

    def change(self, name: str) -> list[DiffLine]:
        """What sets a scenario apart from the bug scenario most like it. Empty if nothing does."""
        after = self._body(name)
        matchers = [
            SequenceMatcher(None, "\n".join(self._body(bug)), "\n".join(after))
            for bug in self.history.named(Role.BUG)
        ]
        if not after or not matchers:
            return []
        nearest = max(matchers, key=SequenceMatcher.quick_ratio)
        before = self._body(self.history.named(Role.BUG)[matchers.index(nearest)])
        return list(_diff(before, after)) if before != after else []

    def split_file(self) -> tuple[str, str]:
        """The case's file in two parts: its header with its docstring, and its code."""
        has_docstring = self._tree and ast.get_docstring(self._tree) is not None
        end = (self._tree.body[0].end_lineno or 0) if self._tree and has_docstring else 0
        source = self.history.info.source
        code = "\n".join(self._lines[end:]).lstrip("\n")
        return source.removesuffix(code), code

    @cached_property
    def _tree(self) -> ast.Module | None:
        return parsed(self.history.info.source)

    @cached_property
    def _lines(self) -> list[str]:
        return self.history.info.source.split("\n")

    @cached_property
    def _texts(self) -> dict[ast.stmt, str]:
        """Each statement of the top level, with the comment above it."""
        texts = {}
        for node in self._tree.body if self._tree else ():
            start = first_line(node) - 1
            while start and re.match(r"#(?! ///$)", self._lines[start - 1]):
                start -= 1
            texts[node] = "\n".join(self._lines[start : node.end_lineno])
        return texts

    def _main(self, name: str, guards: Sequence[ast.If]) -> str:
        """The file's own, since it may build something first, with this scenario in its place."""
        lines = [
            line
            for guard in guards
            for node in guard.body
            if not variables_set_by(node)
            for line in self._lines[node.lineno - 1 : node.end_lineno]
        ]
        calls = re.compile(rf"\b(?:{'|'.join(map(re.escape, self.history.info.roles))})\(\)")
        places = [place for place, line in enumerate(lines) if calls.search(line)]
        if len(places) == 1 and lines[0].startswith("    "):
            lines[places[0]] = calls.sub(f"{name}()", lines[places[0]])
        else:
            lines = [f"    {name}()"]
        indent = lines[0][: -len(lines[0].lstrip())]
        return "\n".join(['if __name__ == "__main__":', *lines, f'{indent}print("passed")'])

    def _needed(self, body: Sequence[ast.stmt], main: str) -> list[ast.stmt]:
        """Without the plain functions that nothing names. Anything else may have an effect."""
        spare = {n.name: n for n in body if isinstance(n, ast.FunctionDef) and not n.decorator_list}
        waiting = [main, *(self._texts[node] for node in body if node not in spare.values())]
        while waiting:
            named = spare.keys() & set(_WORD.findall(waiting.pop()))
            waiting += [self._texts[spare.pop(name)] for name in named]
        return [node for node in body if node not in spare.values()]

    def _joined(self, nodes: Sequence[ast.stmt]) -> str:
        text, end = "", 0
        for node in nodes:
            # Two statements on one line share their text.
            if node.lineno > end:
                start = (node.end_lineno or 0) - self._texts[node].count("\n")
                text += "\n" * min(start - end, 3) + self._texts[node]
                end = node.end_lineno or 0
        return text.lstrip("\n")

    def _variables(self, name: str) -> list[str]:
        pairs = self.history.scenario(name).env.items()
        return [f"os.environ[{_literal(key)}] = {_literal(value)}" for key, value in pairs]

    def _body(self, name: str) -> list[str]:
        for node in self._texts:
            if isinstance(node, ast.FunctionDef) and node.name == name:
                start = min(node.lineno, node.body[0].lineno - 1)
                code = textwrap.dedent("\n".join(self._lines[start : node.end_lineno]))
                return [*self._variables(name), *code.split("\n")]
        return []


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _diff(before: Sequence[str], after: Sequence[str]) -> Iterator[DiffLine]:
    for tag, low, high, start, end in SequenceMatcher(None, before, after).get_opcodes():
        old, new = before[low:high], after[start:end]
        if tag == "equal":
            yield from (DiffLine(" ", [line]) for line in old)
        elif len(old) == len(new) == 1:
            yield from _within(old[0], new[0])
        else:
            yield from (DiffLine("-", [line]) for line in old)
            yield from (DiffLine("+", [line]) for line in new)


def _within(old: str, new: str) -> list[DiffLine]:
    one, other = _TOKEN.findall(old), _TOKEN.findall(new)
    removed, added = [], []
    low = start = 0
    for at, to, size in SequenceMatcher(None, one, other).get_matching_blocks():
        removed += ["".join(one[low:at]), "".join(one[at : at + size])]
        added += ["".join(other[start:to]), "".join(other[to : to + size])]
        low, start = at + size, to + size
    return [DiffLine("-", ["", *removed]), DiffLine("+", ["", *added])]
