"""The files around a user's file: its conftest.py, its helper modules, its data and its project."""

import ast
import glob
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from packaging.utils import canonicalize_name

from harness.basics.errors import InputError
from harness.basics.files import read_input
from harness.corpus import script
from harness.corpus.case import Case

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", ".git")
_PYTEST_SETTINGS = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
MAX_MODULES = 200
# A case starts in an empty folder, so it takes one of these to reach another file.
_WAYS_OUT = re.compile(
    r"(?<![\w.])(?:__file__|__spec__|__import__|importlib|runpy|site\.\w|HOME\b)|\bsys\.(?:path|argv)"
    r"""|\b(?:getsourcefile|getfile|co_filename|expanduser|home\()|["'](?:~?/|\.\./)[\w.]"""
)


@dataclass(frozen=True)
class Imports:
    # The distributions that the file and the local modules behind it import.
    packages: tuple[str, ...]
    # The top-level modules that it takes from the user's own folders.
    local: tuple[str, ...]
    # The user's files that it loads, with its conftest.py.
    files: tuple[Path, ...]


class Surroundings:
    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        self._folder = self._path.parent

    @cached_property
    def root(self) -> Path:
        """The nearest folder above that is a project's; with none, the file's own."""
        folders = (f for f in self._path.parents if any((f / n).exists() for n in _PROJECT_FILES))
        return next(folders, self._folder)

    @cached_property
    def conftests(self) -> list[Path]:
        folders = (folder for folder in self._path.parents if folder.is_relative_to(self.root))
        return [file for folder in folders if (file := folder / "conftest.py").is_file()]

    @cached_property
    def configures_pytest(self) -> bool:
        texts = map(self._text, ("pyproject.toml", "setup.cfg", "tox.ini"))
        has_table = any(re.search(r"^\[(tool[.:])?pytest", text, re.MULTILINE) for text in texts)
        return has_table or (self.root / "pytest.ini").exists()

    @cached_property
    def library(self) -> str:
        """The package that the project builds, which its tests must take from the column."""
        for name in ("pyproject.toml", "setup.cfg", "setup.py"):
            named = re.search(r"""^\s*name\s*=\s*["']?([\w.-]+)["']?,?$""", self._text(name), re.M)
            if named and (self.root / named[1].replace("-", "_")).is_dir():
                return canonicalize_name(named[1])
        return ""

    @cached_property
    def is_a_test_file(self) -> bool:
        """Whether pytest would take it from a folder, by the project's `python_files`."""
        settings = "\n".join(map(self._text, _PYTEST_SETTINGS))
        given = re.search(r"^python_files\s*=\s*(\[[^]]*\]|.*(?:\n[ \t]+.*)*)", settings, re.M)
        patterns = re.findall(r"[\w*?./-]+", given[1]) if given else ["test_*.py", "*_test.py"]
        return any(map(self._path.match, patterns))

    @property
    def is_among_tests(self) -> bool:
        """Whether a folder of its project that holds it is named for tests."""
        inside = self._folder.parts[len(self.root.parts) - 1 :]
        return bool({"test", "tests", "testing"}.intersection(inside))

    @property
    def is_of_a_suite(self) -> bool:
        """Whether it is one of a project's tests, and not just a file that was saved there."""
        return self.is_a_test_file and (self._folder != self.root or bool(self.conftests))

    @cached_property
    def import_roots(self) -> list[Path]:
        """Where a test's imports are found. A project that is no package runs from its folder."""
        folders = [import_root(file) for file in (self._path, *self.conftests)]
        has_a_build = "[build-system]" in self._text("pyproject.toml") or self._text("setup.py")
        if self.is_a_test_file and not (has_a_build or self.library):
            folders += [self.root, self.root / "src"]
        return list(dict.fromkeys(folders))

    @cached_property
    def pytest_files(self) -> list[Path]:
        """What pytest reads beside the modules: its settings, and each package's start."""
        inside = (folder for folder in self._path.parents if folder.is_relative_to(self.root))
        files = [*(f / "__init__.py" for f in inside), *(self.root / n for n in _PYTEST_SETTINGS)]
        return [file for file in files if file.is_file()]

    def imports(
        self, tree: ast.Module, *, under_pytest: bool = False, search_path: Sequence[Path] = ()
    ) -> Imports:
        """What the file imports, also through local modules, whose needs are installed too."""
        waiting: list[tuple[Path, ast.Module | None]] = [(self._path, tree)]
        folders = [*search_path] or (self.import_roots if under_pytest else [self._folder])
        if under_pytest:
            waiting += [(file, None) for file in self.conftests]
        packages = set(self._named_in_pytest_options() if under_pytest else ())
        local, seen = set(), {file for file, _ in waiting}
        while waiting:
            file, parsed = waiting.pop()
            parsed = parsed or _parsed(file)
            found = _relative_imports(file, parsed)
            for module in script.imported_modules(parsed, optional=file == self._path):
                package = script.distribution_of(module)
                files = [f for folder in folders for f in files_of(folder, module)]
                if package in ("jax", "jaxlib") or (under_pytest and package == self.library):
                    files = []
                if files:
                    local.add(module.partition(".")[0])
                else:
                    packages.add(package)
                found += files
            new = [f for f in dict.fromkeys(found) if f not in seen][: MAX_MODULES - len(seen)]
            seen.update(new)
            waiting += [(f, None) for f in new]
        return Imports(tuple(sorted(packages)), tuple(sorted(local)), tuple(sorted(seen)))

    def _named_in_pytest_options(self) -> list[str]:
        """The project's own requirements that its `addopts` name, as equinox's do beartype."""
        text = self._text("pyproject.toml")
        options = re.search(r"^addopts\s*=\s*(\[[^]]*\]|.*)", text, re.MULTILINE)
        if options is None:
            return []
        required = re.findall(
            r'"([A-Za-z][\w-]+) ?(?:[<>=~][^"]*)?"\s*[],]', text.replace(options[0], "")
        )
        named = set(re.findall(r"[=,]([A-Za-z]\w+)", options[1]))
        return [canonicalize_name(name) for name in required if name in named]

    def _text(self, name: str) -> str:
        with suppress(InputError):
            return read_input(self.root / name)
        return ""


def tests_in(folder: Path) -> list[Path]:
    """The test files in and under a folder of a project's tests, the nearest first.

    Empty for any other folder, such as one of scripts.
    """
    has_a_mark = any((folder / name).exists() for name in ("conftest.py", "__init__.py"))
    if not has_a_mark and not Surroundings(folder / "conftest.py").is_among_tests:
        return []
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if is_searched(Path(parent, name))]
        files += [Path(parent, name) for name in names if name.endswith(".py")]
    tests = [file for file in files if Surroundings(file).is_a_test_file]
    return sorted(tests, key=lambda file: (len(file.parts), file))


def is_searched(folder: Path) -> bool:
    """Whether pytest would look for tests in a folder."""
    is_left_out = re.fullmatch(r"[._].*cache.*|\..*|build|dist|node_modules", folder.name)
    return not is_left_out and not (folder / "pyvenv.cfg").exists()


def import_root(file: Path) -> Path:
    """The folder that pytest puts on sys.path for a file: the first above it that is no package."""
    return next(folder for folder in file.parents if not (folder / "__init__.py").exists())


def files_of(folder: Path, module: str) -> list[Path]:
    """The files under `folder` that importing the dotted name would run."""
    parts = module.split(".")
    stems = (folder.joinpath(*parts[: n + 1]) for n in range(len(parts)))
    candidates = (f for stem in stems for f in (Path(f"{stem}.py"), stem / "__init__.py"))
    return [file for file in candidates if os.path.isfile(file)]


def _relative_imports(file: Path, tree: ast.Module) -> list[Path]:
    return [
        found
        for node in script.statements(tree)
        if isinstance(node, ast.ImportFrom) and 0 < node.level <= len(file.parents)
        for alias in node.names
        for found in files_of(
            file.parents[node.level - 1], ".".join(filter(None, [node.module, alias.name]))
        )
    ]


def _parsed(file: Path) -> ast.Module:
    """A helper that cannot be read fails the run itself, in Python's own words."""
    with suppress(InputError):
        return script.parse_source(file, read_input(file))
    return ast.Module([], [])


def may_read_other_files(case: Case, variables: Mapping[str, str]) -> bool:
    """Whether a run might read other files, so that its text does not determine its result."""
    names_a_path = any("/" in value or "PATH" in name for name, value in variables.items())
    is_open = case.plain or case.imports_neighbours or names_a_path
    return is_open or bool(_WAYS_OUT.search(case.source))


def named_files(case: Case) -> dict[str, Path]:
    """The files and folders that a user's file names by a relative path, by their name.

    Those in the current folder, where `python FILE` would look, come before those beside the file.
    """
    texts = {
        node.value
        for node in ast.walk(script.parse_source(case.path, case.source))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    texts |= {word.rpartition("=")[2] for word in case.program.arguments} if case.program else set()
    names = {text.removeprefix("./").partition("/")[0] for text in texts if text.isprintable()}
    plausible = (name for name in names if len(name) < 200 and re.search(r"\w", name))
    patterns = [name if "*" in name else glob.escape(name) for name in plausible]
    beside = case.path.absolute().parent
    folders = [beside] if case.cells else [beside, Path.cwd()]
    return {
        name: folder / name
        for folder in folders
        for pattern in patterns
        for name in glob.glob(pattern, root_dir=folder)
    }
