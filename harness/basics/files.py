"""Reads files as people save them, and writes files whole or not at all."""

import codecs
import errno
import hashlib
import json
import re
import unicodedata
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path

from harness.basics.errors import InputError

MAX_INPUT_BYTES = 1_000_000
MAX_DOTS = 300


def read_bytes(path: Path, max_bytes: int = MAX_INPUT_BYTES) -> bytes:
    """The bytes of a user's file, which is refused if it is missing or too large."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}); check the path.") from None
    if len(data) > max_bytes:
        raise InputError(f"{path}: is over the limit of {max_bytes:,} bytes; make it smaller.")
    return data


def read_input(path: Path, max_bytes: int = MAX_INPUT_BYTES) -> str:
    """The text of a user's file, without a BOM and with plain newlines."""
    data = read_bytes(path, max_bytes)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data:
        raise InputError(f"{path}:1: is UTF-16 or binary; save it as UTF-8.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: is not UTF-8; save it as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def refuse_invisible(path: Path, text: str, line: int) -> None:
    """Refuses an invisible character near a line that did not parse, as pasted text may have."""
    nearby = list(enumerate(text.split("\n"), 1))[max(line - 2, 0) : line]
    for number, content in reversed(nearby):
        for character in content:
            if character != "\t" and not character.isprintable():
                name = unicodedata.name(character, "control character").lower()
                raise InputError(
                    f"{path}:{number}: has an invisible {name} (U+{ord(character):04X}); "
                    "type that line again."
                )


def refuse_long_keys(path: Path, toml_lines: Iterable[str], first_line: int = 1) -> None:
    """Refuses a very long dotted key, for which tomllib would need gigabytes."""
    for number, line in enumerate(toml_lines, first_line):
        if line.count(".") > MAX_DOTS:
            raise InputError(f"{path}:{number}: has over {MAX_DOTS} dots; shorten that line.")


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that a crash or a full disk leaves the old one whole."""
    write_together({path: content})


def write_together(contents: Mapping[Path, str | bytes]) -> None:
    """Writes files as one set: none is replaced until all the new ones are on the disk."""
    drafts = {path: path.with_name(f".{path.name}.{uuid.uuid4().hex}") for path in contents}
    try:
        for path, content in contents.items():
            if path.is_dir():
                raise IsADirectoryError(errno.EISDIR, "is a folder", str(path))
            path.parent.mkdir(parents=True, exist_ok=True)
            data = (
                content.encode(errors="backslashreplace") if isinstance(content, str) else content
            )
            drafts[path].write_bytes(data)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def digest(*parts: object) -> str:
    """A file name that changes with any of the parts."""
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def named_by_digest(folder: Path) -> list[Path]:
    """What we made in a folder of the cache, which may hold a user's own files too."""
    return [path for path in folder.glob("*") if re.fullmatch(r"[0-9a-f]{24}(\.\w+)?", path.name)]
