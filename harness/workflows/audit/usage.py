"""Where a user's code names some functions and modules. The code is read, never run."""

import ast
import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from harness.basics.errors import InputError
from harness.basics.files import read_input
from harness.corpus.script import parse_source
from harness.corpus.user_files.notebook import read_notebook
from harness.workflows.audit.conditional_code import guarded_nodes
from harness.workflows.audit.notes import UnreadSource

MAX_FILES = 20_000
_NOT_THEIRS = ("site-packages", "node_modules", "__pycache__")


@dataclass(frozen=True, order=True)
class Use:
    file: str
    # In a notebook, the code cell's number; the line then counts within it.
    cell: int
    line: int
    api: str
    is_import: bool = False
    # It may never run, or may fail without harm.
    is_guarded: bool = False

    def __str__(self) -> str:
        return f"{self.file}:{f'cell {self.cell}:' if self.cell else ''}{self.line}"


@dataclass(frozen=True, eq=False)
class SourceFile:
    path: Path
    # By the number of a notebook's code cell; a script is cell 0.
    cells: dict[int, ast.Module]
    aliases: dict[str, set[str]]


@dataclass(frozen=True)
class Usage:
    uses: list[Use] = field(default_factory=list)
    unread: list[UnreadSource] = field(default_factory=list)
    # Those that mention a package that was looked for. None where no code was given.
    files: list[SourceFile] | None = None


def find_usage(root: Path, apis: Collection[str]) -> Usage:
    """Reads the scripts and notebooks below a folder, or one file. Raises InputError."""
    if not root.exists():
        raise InputError(f"--source: {root} does not exist; name a folder of your code.")
    files: list[SourceFile] = []
    usage = Usage(files=files)
    packages = {api.partition(".")[0] for api in apis}
    for path in _files(root):
        try:
            is_notebook = path.suffix.lower() == ".ipynb"
            texts = read_notebook(path).cells if is_notebook else [read_input(path)]
            if not any(package in text for text in texts for package in packages):
                continue
            trees = [parse_source(path, text) for text in texts]
        except InputError as error:
            usage.unread.append(UnreadSource(str(error)))
            continue
        aliases = _aliases(trees)
        files.append(SourceFile(path, dict(enumerate(trees, 1 if is_notebook else 0)), aliases))
        for cell, tree in files[-1].cells.items():
            named = [(node, name) for node, name in _named_in(tree, aliases) if name in apis]
            guarded = guarded_nodes(tree) if named else set()
            uses = {
                Use(
                    str(path),
                    cell,
                    node.end_lineno or 0,
                    name,
                    is_import=isinstance(node, ast.alias),
                    is_guarded=node in guarded,
                )
                for node, name in named
            }
            usage.uses.extend(sorted(uses))
    return usage


def _named_in(
    tree: ast.Module, aliases: dict[str, set[str]]
) -> Iterator[tuple[ast.expr | ast.alias, str]]:
    """Each dotted name that an expression may mean, or that an import goes through."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name | ast.Attribute):
            if isinstance(node.ctx, ast.Load):
                yield from ((node, name) for name in meanings(node, aliases))
        elif isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level):
            module = [node.module or ""] if isinstance(node, ast.ImportFrom) else []
            for alias in node.names:
                parts = ".".join([*module, alias.name]).split(".")
                yield from ((alias, ".".join(parts[: n + 1])) for n in range(len(parts)))


def their_files(root: Path) -> Iterator[Path]:
    """The files below a folder, less those of environments and hidden folders."""
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if _is_theirs(Path(folder, name)))
        yield from (Path(folder, name) for name in sorted(names))


def _files(root: Path) -> list[Path]:
    found = [root] if root.is_file() else []
    for path in their_files(root):
        if path.suffix.lower() in (".py", ".ipynb"):
            found.append(path)
        if len(found) > MAX_FILES:
            raise InputError(f"--source: {root} has over {MAX_FILES:,} files; name a part of it.")
    return [path for path in found if path.is_file()]


def _is_theirs(folder: Path) -> bool:
    is_environment = os.path.exists(folder / "pyvenv.cfg")
    return not (is_environment or folder.name.startswith(".") or folder.name in _NOT_THEIRS)


def _aliases(trees: list[ast.Module]) -> dict[str, set[str]]:
    """All that each name may stand for, anywhere in the file. `*` has the modules starred in."""
    aliases: dict[str, set[str]] = defaultdict(set)
    for node in (node for tree in trees for node in ast.walk(tree)):
        match node:
            case ast.Import(names=names):
                for each in names:
                    top = each.name.partition(".")[0]
                    aliases[each.asname or top].add(each.name if each.asname else top)
            case ast.ImportFrom(module=str(module), names=names, level=0):
                for each in names:
                    meaning = module if each.name == "*" else f"{module}.{each.name}"
                    aliases[each.asname or each.name].add(meaning)
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                # Capped, since `a = a.b` would double them each time.
                aliases[name].update(list(meanings(value, aliases))[:10])
    return aliases


def meanings(node: ast.expr, aliases: dict[str, set[str]]) -> Iterator[str]:
    """The dotted names that an expression may stand for, by the imports of its file."""
    suffix = ""
    while isinstance(node, ast.Attribute):
        suffix = f".{node.attr}{suffix}"
        node = node.value
    if isinstance(node, ast.Name):
        starred = {f"{module}.{node.id}" for module in aliases.get("*", ())}
        yield from (start + suffix for start in sorted(aliases.get(node.id) or starred))
