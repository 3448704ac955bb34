"""A copy of a program's folder for one run, and what the run wrote into it."""

import contextlib
import os
import shutil
from pathlib import Path

from harness.corpus.case import Program
from harness.corpus.user_files.program_folder import LARGEST_COPIED

MAX_KEPT_BYTES = 100_000_000


class Mirror:
    def __init__(self, program: Program, root: Path) -> None:
        self.program, self.root = program, root
        for name in program.entries:
            source, copy = program.folder / name, root / name
            # A file that has gone, or that we may not read, is the program's to miss.
            with contextlib.suppress(OSError):
                if source.is_dir() and not source.is_symlink():
                    copy.mkdir()
                elif source.is_dir() or source.stat().st_size > LARGEST_COPIED:
                    copy.symlink_to(source)
                else:
                    shutil.copy2(source, copy)
        self.start = self.of(program.start)
        self.start.mkdir(parents=True, exist_ok=True)
        self._before: dict[Path, tuple[int, int]] = {}

    def of(self, path: Path) -> Path:
        """Where a path in the program's folder lies in the copy."""
        return self.root / Path(os.path.abspath(path)).relative_to(self.program.folder)

    def arguments(self) -> list[str]:
        """The program's own, with each path that would miss the copy, or the file, set right."""
        words = []
        for word in self.program.arguments:
            flag, equals, value = word.rpartition("=")
            if value.startswith(("/", "../")):
                path = Path(os.path.abspath(value))
                value = str(self.of(path) if path.is_relative_to(self.program.folder) else path)
            words.append(flag + equals + value)
        return words

    def note_the_start(self) -> None:
        self._before = self._stamps()

    def keep_written(self, folder: Path) -> list[str]:
        """Moves what is new or changed into a folder, smallest first, up to MAX_KEPT_BYTES."""
        written = {p: stamp for p, stamp in self._stamps().items() if self._before.get(p) != stamp}
        names, total = [], 0
        for path, (size, _) in sorted(written.items(), key=lambda item: item[1]):
            total += size
            if total <= MAX_KEPT_BYTES:
                names.append(str(path.relative_to(self.root)))
                (folder / names[-1]).parent.mkdir(parents=True, exist_ok=True)
                path.rename(folder / names[-1])
        return sorted(names)

    def _stamps(self) -> dict[Path, tuple[int, int]]:
        paths = (Path(parent, name) for parent, _, names in os.walk(self.root) for name in names)
        stats = {path: path.stat() for path in paths if path.is_file() and not path.is_symlink()}
        return {path: (stat.st_size, stat.st_mtime_ns) for path, stat in stats.items()}
