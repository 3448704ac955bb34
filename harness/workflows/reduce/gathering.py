"""Puts a test's conftest.py and its helper modules in front of it, to make one script."""

import ast
from dataclasses import dataclass, field
from pathlib import Path

from harness.basics.files import read_input
from harness.corpus.case import Case
from harness.corpus.script import parse_source
from harness.corpus.user_files.project import Surroundings, files_of, import_root


def gathered(case: Case) -> list[ast.stmt]:
    """The statements of each conftest.py, outermost first, and then the test file's."""
    path, around = case.path.absolute(), Surroundings(case.path)
    own = parse_source(case.path, case.source).body
    script = _Script(around, taken=_defined(own), seen={path, *around.conftests})
    conftests = {file: _statements(file) for file in reversed(around.conftests)}
    script.taken.update(*map(_defined, conftests.values()))
    for file, body in {**conftests, path: own}.items():
        script.add(file, body)
    return script.body


@dataclass
class _Script:
    around: Surroundings
    # The names that its files define. A helper that defines one of them too stays an import.
    taken: set[str]
    seen: set[Path]
    body: list[ast.stmt] = field(default_factory=list)

    def add(self, file: Path, body: list[ast.stmt]) -> None:
        for node in ast.walk(ast.Module(body, [])):
            if isinstance(node, ast.ImportFrom) and node.level:
                package = file.parent.relative_to(import_root(file)).parts
                parts = [*package[: len(package) + 1 - node.level], node.module]
                node.module, node.level = ".".join(filter(None, parts)), 0
        for node in body:
            if isinstance(node, ast.ImportFrom) and self._take_in(node):
                renamed = (f"{each.asname} = {each.name}" for each in node.names if each.asname)
                self.body += ast.parse("\n".join(renamed)).body
            else:
                self.body.append(node)

    def _take_in(self, node: ast.ImportFrom) -> bool:
        """Whether the names that it imports from a helper are now the script's own."""
        helper = self._helper(node.module or "")
        if helper is None:
            return False
        if helper not in self.seen:
            body = _statements(helper)
            if _defined(body) & self.taken:
                return False
            self.seen.add(helper)
            self.taken |= _defined(body)
            self.add(helper, body)
        return True

    def _helper(self, module: str) -> Path | None:
        """A module among the tests. The project's own code is what is tested, and stays apart."""
        for folder in self.around.import_roots:
            for file in files_of(folder, module)[-1:]:
                is_the_module = file == folder.joinpath(*module.split(".")).with_suffix(".py")
                if is_the_module and (file in self.seen or Surroundings(file).is_among_tests):
                    return file
        return None


def _statements(file: Path) -> list[ast.stmt]:
    body = parse_source(file, read_input(file)).body
    return [node for node in body if not is_main_block(node)]


def is_main_block(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and "__main__" in ast.unparse(node.test)


def _defined(body: list[ast.stmt]) -> set[str]:
    names = {node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    targets = (target for node in body if isinstance(node, ast.Assign) for target in node.targets)
    return names | {target.id for target in targets if isinstance(target, ast.Name)}
