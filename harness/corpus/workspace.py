"""Where the cases, the matrix and the locks are, and which cases a user means."""

import glob
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from harness.basics.errors import InputError, nearest, suggest
from harness.basics.files import read_bytes
from harness.corpus.case import Case
from harness.corpus.loading import load_case
from harness.corpus.user_files.project import tests_in

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the corpus inside the package; a checkout has it beside the package.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


@dataclass(frozen=True)
class Workspace:
    # The folder that holds cases/, and with it the record of their last full run.
    root: Path
    matrix: Path
    locks: Path
    # The cases that ship with the package count too, though the root is another.
    with_bundled: bool = False

    @classmethod
    def find(cls, matrix: Path | None = None, bundled: bool = False) -> "Workspace":
        """The current folder's workspace. What it lacks comes from what ships with the package."""
        root = Path() if Path("cases").is_dir() else BUNDLED
        if matrix is None:
            local = Path("matrix.yaml")
            matrix = local if local.exists() else BUNDLED / local
        locks = Path("locks") if Path("locks").is_dir() else root / "locks"
        return cls(root, matrix, locks, bundled and root.resolve() != BUNDLED)

    @classmethod
    def of_known_bugs(cls, bundled: bool = False) -> "Workspace":
        """As `find`, but a cases/ folder counts only if a file in it has a case's header.

        Many projects have a folder of that name. Its scripts can be run, but are no known bugs.
        """
        if any(map(_has_header, _case_files(Path("cases")))):
            return cls.find(bundled=bundled)
        return replace(cls.find(), root=BUNDLED)

    @property
    def is_bundled(self) -> bool:
        return self.root.resolve() == BUNDLED

    @property
    def cases(self) -> Path:
        return self.root / "cases"

    @property
    def snapshot(self) -> Path:
        name = Path("reports", "snapshot", "results.json")
        is_ours = self.with_bundled and not (self.root / name).exists()
        return (BUNDLED if is_ours else self.root) / name

    @property
    def matrix_is_for_another_corpus(self) -> bool:
        return self.matrix == BUNDLED / "matrix.yaml" and not self.is_bundled

    @cached_property
    def paths(self) -> dict[str, Path]:
        """Each case's file, by id. A user's case takes the place of a bundled one."""
        folders = [BUNDLED / "cases", self.cases] if self.with_bundled else [self.cases]
        return {path.stem: path for folder in folders for path in _case_files(folder)}

    def select(self, patterns: Sequence[str] = ()) -> list[Case]:
        """The cases that the patterns name; with no pattern, the whole corpus."""
        if not patterns and not self.paths:
            raise InputError(f"{self.cases}: holds no case; add one, or name a script to run.")
        named = [self._split(pattern) for pattern in patterns]
        found = [(path, test) for pattern, test in named for path in self.match(pattern)]
        notes: dict[str, list[str]] = {}
        chosen: dict[str, Path] = {}
        tests: dict[str, list[str]] = {}
        for path, test in found or [(path, "") for path in self.paths.values()]:
            first = chosen.setdefault(path.stem, path)
            if first is not path and not first.samefile(path):
                if not any(Path(pattern) in path.parents[1:] for pattern in patterns):
                    raise InputError(f"{path}: has the same id as {first}; rename one of them.")
                note = f"{path} was left out, since it is named like {first}; run it by itself."
                notes.setdefault(path.stem, []).append(note)
            tests.setdefault(path.stem, []).append(test)
        cases = (_with_only(load_case(path), tests[id]) for id, path in chosen.items())
        return [
            replace(c, reading=(*c.reading, *notes[c.id])) if c.id in notes else c for c in cases
        ]

    @staticmethod
    def _split(pattern: str) -> tuple[str, str]:
        """FILE::TEST, as pytest spells it."""
        file, _, test = (pattern, "", "") if os.path.isfile(pattern) else pattern.partition("::")
        return file, test

    def select_one(self, pattern: str) -> Case:
        cases = self.select([pattern])
        if len(cases) > 1:
            raise InputError(f"{pattern!r} names {len(cases)} cases; name just one.")
        return cases[0]

    def match(self, pattern: str) -> list[Path]:
        """The files that a path, an id, a glob, or an unambiguous part of an id names."""
        path = Path(pattern)
        if os.path.isfile(pattern):
            return [path]
        if pattern in self.paths:
            return [self.paths[pattern]]
        is_glob = any(character in pattern for character in "*?[")
        ids = self._matching_ids(pattern.removesuffix(".py").lower(), is_glob)
        if len(ids) > 1 and not is_glob:
            raise InputError(f"{pattern!r} fits several cases; name one of {', '.join(ids)}.")
        if ids:
            return [self.paths[id] for id in ids]
        files: list[Path] = []
        for found in map(Path, sorted(glob.glob(pattern))):
            files += _files_in(found) if found.is_dir() else [found]
        files = [file for file in files if file.suffix.lower() in (".py", ".ipynb")]
        if not files:
            raise InputError(f"no file or case {pattern!r} in {self.cases}; {self._hint(path)}")
        return files

    def _matching_ids(self, pattern: str, is_glob: bool) -> list[str]:
        if is_glob:
            return [id for id in self.paths if fnmatchcase(id.lower(), pattern)]
        # diffrax_512 means that report, even beside a diffrax_5120.
        report = [id for id in self.paths if id.lower().startswith(f"{pattern}_")]
        return report or [id for id in self.paths if pattern in id.lower()]

    def _hint(self, path: Path) -> str:
        # People type the start of an id, so compare with starts of the same length.
        starts = {id[: len(path.stem) + 1]: id for id in self.paths}
        start = nearest(path.stem, starts)
        return f"did you mean {starts[start]!r}?" if start else "`jaxbugs list` shows them all."


def is_installed(path: Path) -> bool:
    """Whether the path is in the copy of the corpus that a wheel carries, which is only read."""
    return BUNDLED.name == "bundled" and path.is_relative_to(BUNDLED)


def _with_only(case: Case, tests: Sequence[str]) -> Case:
    if not all(tests):
        return case
    names = [scenario.name for scenario in case.scenarios]
    for test in tests:
        if test not in names and not case.pytest:
            raise InputError(f"{case.path}: has no test {test!r}; {suggest(test, names)}")
    return case.selecting(tests)


def _has_header(path: Path) -> bool:
    try:
        return b"tool.jaxbugs" in read_bytes(path)
    except InputError:
        return False


def _files_in(folder: Path) -> list[Path]:
    """In a folder of tests, any other file is a helper, unless it has a case's header."""
    files, tests = _case_files(folder), tests_in(folder)
    return list(dict.fromkeys([*filter(_has_header, files), *tests])) if tests else files


def _case_files(folder: Path) -> list[Path]:
    files = sorted(folder.glob("*.py"))
    return [f for f in files if not f.name.startswith(("_", ".")) and f.name != "conftest.py"]
