"""Finds and reads the PEP 723 block of a script, and its [tool.uv.sources]."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from packaging.utils import canonicalize_name

from harness.basics.errors import InputError
from harness.basics.files import refuse_invisible, refuse_long_keys
from harness.corpus.fields import Fields, Keys

MAX_HEADER = 200_000


@dataclass(frozen=True)
class Block:
    # Indexes into the file's lines, of `# /// script` and of the closing `# ///`.
    start: int
    end: int
    toml_lines: list[str]

    def line_of(self, keys: Keys) -> int:
        """The file's line for a key path, found by text since tomllib keeps no positions."""
        text = "\n".join(self.toml_lines)
        position = 0
        for key in keys:
            if isinstance(key, int):
                starts = re.compile(r"\{ *\w+ *=").finditer(text, position)
                found = next((start for n, start in enumerate(starts) if n == key), None)
                # Only a list of inline tables, with no other key before it, is worth entering.
                if not re.compile(r"\w+\s*=\s*\[\s*(#.*\s*)*\{").match(text, position):
                    found = None
            else:
                name = rf"(?<![\w-]){re.escape(key)}[\"']?\s*[=.\]]"
                found = re.compile(name).search(text, position)
            position = found.start() if found else position
        return self.start + 2 + text.count("\n", 0, position)


def find_block(path: Path, source: str) -> Block | None:
    lines = [line.rstrip() for line in source.split("\n")]
    start = next((n for n, line in enumerate(lines) if line == "# /// script"), None)
    if start is None:
        # Reading a damaged header as a plain script would drop its expectations silently.
        for number, line in enumerate(lines, 1):
            if re.match(r"\s*#\s*(///\s*script$|\[tool\.jaxbugs)", line, re.IGNORECASE):
                raise InputError(
                    f"{path}:{number}: the header must open with the exact line '# /// script'."
                )
        return None
    stop = start + 1
    while stop < len(lines) and (lines[stop] == "#" or lines[stop].startswith("# ")):
        stop += 1
    ends = [n for n in range(start + 1, stop) if lines[n] == "# ///"]
    if not ends:
        refuse_invisible(path, source, stop + 1)
        raise InputError(
            f"{path}:{stop + 1}: the header is not closed; start each of its lines with '# ' "
            "and end it with '# ///'."
        )
    if "# /// script" in lines[ends[-1] :]:
        second = lines.index("# /// script", ends[-1]) + 1
        raise InputError(f"{path}:{second}: this is a second header; merge it into the first.")
    return Block(start, ends[-1], [line[2:] for line in lines[start + 1 : ends[-1]]])


def read_metadata(path: Path, source: str) -> Fields:
    """The header's top table; absent where the script has no header."""
    block = find_block(path, source)
    if block is None:
        return Fields(None, path, lambda keys: 1)
    if sum(map(len, block.toml_lines)) > MAX_HEADER:
        raise InputError(
            f"{path}:{block.start + 1}: the header is over {MAX_HEADER:,} characters; shorten it."
        )
    refuse_long_keys(path, block.toml_lines, block.start + 2)
    try:
        return Fields(tomllib.loads("\n".join(block.toml_lines)), path, block.line_of)
    except tomllib.TOMLDecodeError as error:
        problem, _, where = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", where)
        line = block.start + 1 + int(found[1]) if found else block.end
    except (RecursionError, ValueError):
        problem, line = "nested too deeply, or a number too long", block.start + 1
    refuse_invisible(path, source, line)
    raise InputError(f"{path}:{line}: the header is not valid TOML ({problem}); mend that line.")


def read_sources(header: Fields) -> tuple[dict[str, str], list[str]]:
    """By package, its source as --with spells it; and a sentence for each that is not followed."""
    uv = header["tool"]["uv"]
    if not isinstance(uv.value, dict):
        return {}, []
    sources, notes = {}, []
    for key, table in uv["sources"].entries().items():
        name = canonicalize_name(key)
        source = _as_with_flag(table) if isinstance(table.value, dict) else ""
        if name in ("jax", "jaxlib"):
            notes.append(
                f"Its source for {name} was left out, since the column decides JAX; "
                "--with SOURCE tests that one."
            )
        elif source:
            sources[str(name)] = source
            notes.append(f"{name} comes from its [tool.uv.sources], in every column.")
        else:
            notes.append(
                f"Its source for {name} was left out, since only a plain git, url or path is "
                "followed; --with SOURCE tests that one."
            )
    return sources, notes


def _as_with_flag(table: Fields) -> str:
    if table["marker"].present:
        return ""
    if path := table["path"].text():
        return str(table.path.absolute().parent / path)
    folder = table["subdirectory"].text()
    fragment = f"#subdirectory={folder}" if folder else ""
    if repository := table["git"].text():
        ref = table["rev"].text() or table["tag"].text() or table["branch"].text()
        return f"git+{repository.removeprefix('git+')}{f'@{ref}' if ref else ''}{fragment}"
    return table["url"].text() and table["url"].text() + fragment
