"""A script's header as a list of TOML statements, to change one and leave the others' bytes."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

from harness.corpus.metadata import find_block, read_metadata
from harness.corpus.toml_text import key_text, pair_lines, value_text

Keys = tuple[str, ...]
CASE = ("tool", "jaxbugs")
SCENARIOS = (*CASE, "scenarios")
UV = ("tool", "uv")
_BOM = "\ufeff"


@dataclass(frozen=True)
class Statement:
    """A table's heading or a `key = value`, on the header's lines from `start` up to `stop`."""

    start: int
    stop: int
    table: Keys
    # Empty for a heading.
    keys: Keys = ()

    @property
    def path(self) -> Keys:
        return (*self.table, *self.keys)


class Header:
    def __init__(self, path: Path, text: str) -> None:
        """`text` is a whole file that has a header, with any BOM and line endings."""
        self._bom = _BOM if text.startswith(_BOM) else ""
        self._file = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text.removeprefix(_BOM))
        plain = "\n".join(line.rstrip("\r\n") for line in self._file)
        read_metadata(path, plain)
        block = find_block(path, plain)
        if block is None:
            raise ValueError(f"{path} has no header")
        self._first = block.start + 1
        self._newline = self._file[block.start][len(self._file[block.start].rstrip("\r\n")) :]
        self.lines = list(block.toml_lines)

    @property
    def text(self) -> str:
        return self._bom + "".join(self._file)

    def get(self, *keys: str) -> Any:
        value: Any = tomllib.loads("\n".join(self.lines))
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def statements(self) -> list[Statement]:
        found: list[Statement] = []
        table: Keys = ()
        start = 0
        for stop in range(1, len(self.lines) + 1):
            text = "\n".join(self.lines[start:stop]).strip()
            # A statement ends on the first line that makes it valid on its own.
            if (parsed := _parsed(text)) is None:
                continue
            if text.startswith("["):
                table = _only_path(parsed)
                found.append(Statement(start, stop, table))
            elif parsed:
                found.append(Statement(start, stop, table, _only_path(_key_of(text))))
            start = stop
        return found

    def splice(self, start: int, stop: int, lines: Sequence[str]) -> None:
        """Replaces some of the header's lines. Those that come back unchanged keep their bytes."""
        span = slice(self._first + start, self._first + stop)
        before = dict(zip(self.lines[start:stop], self._file[span], strict=True))
        self._file[span] = [before.get(n) or f"# {n}".rstrip() + self._newline for n in lines]
        self.lines[start:stop] = lines

    def put(self, table: Keys, key: str, value: object) -> None:
        """Sets one key, in whichever way the header spells its table."""
        path = (*table, key)
        statements = self.statements()
        if outer := self.inline_table_around(path):
            document: Any = tomlkit.parse("\n".join(self.lines[outer.start : outer.stop]))
            inner = document
            for name in table[len(outer.table) :]:
                inner = inner.setdefault(name, tomlkit.inline_table())
            inner[key] = tomlkit.value(value_text(value, key))
            self.splice(outer.start, outer.stop, document.as_string().split("\n"))
            return
        old = [s for s in statements if s.path[: len(path)] == path]
        if len(old) == 1 and old[0].path == path and old[0].keys:
            self.splice(old[0].start, old[0].stop, pair_lines(old[0].keys, value))
            return
        self.remove(*path)
        if last := self.last_of(table):
            keys = path[len(last.table) :]
            self.splice(last.stop, last.stop, pair_lines(keys, value))
        elif not table:
            self.splice(0, 0, pair_lines(path, value))
        else:
            self._add_table(table, pair_lines((key,), value))

    def remove(self, *path: str) -> None:
        """Takes out a key or a table, unless it stands within an inline table."""
        for statement in reversed(self.statements()):
            if statement.path[: len(path)] == path:
                self.splice(statement.start, statement.stop, [])

    def inline_table_around(self, path: Keys) -> Statement | None:
        """The `key = { ... }` that the path leads into, if any."""
        pairs = (s for s in self.statements() if s.keys and len(s.path) < len(path))
        return next((s for s in pairs if path[: len(s.path)] == s.path), None)

    def last_of(self, table: Keys) -> Statement | None:
        """The statement after which a new key of the table can go."""
        own = [
            s
            for s in self.statements()
            if s.path[: len(table)] == table and len(s.table) <= len(table)
        ]
        return own[-1] if own else None

    def _add_table(self, table: Keys, body: list[str]) -> None:
        lines = [f"[{key_text(*table)}]", *body]
        followers = CASE if table == UV else table
        later = [s for s in self.statements() if s.table[: len(followers)] == followers]
        if later:
            start = later[0].start
            while start and self.lines[start - 1].startswith("#"):
                start -= 1
            self.splice(start, start, [*lines, ""])
        else:
            gap = [""] if self.lines and self.lines[-1] else []
            self.splice(len(self.lines), len(self.lines), gap + lines)


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _key_of(pair: str) -> dict[str, Any]:
    # A quoted key may hold an equals sign.
    attempts = (_parsed(f"{pair[: sign.start()]}= 0") for sign in re.finditer("=", pair))
    return next(filter(None, attempts))


def _only_path(value: object) -> Keys:
    if not isinstance(value, dict) or not value:
        return ()
    [(key, inner)] = value.items()
    return (key, *_only_path(inner))
