"""Writes TOML values so that they read well, fit a header's lines, and stay text."""

import re
from collections.abc import Mapping

# A header's line starts with "# ".
WIDTH = 98
PATTERN_KEYS = ("match", "via")


def key_text(*keys: str) -> str:
    return ".".join(key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _quoted(key) for key in keys)


def value_text(value: object, key: str = "") -> str:
    """On one line. Patterns go in single quotes, where a backslash is itself."""
    if isinstance(value, str):
        is_literal = key in PATTERN_KEYS and "'" not in value and value.isprintable()
        return f"'{value}'" if is_literal else _quoted(value)
    if isinstance(value, Mapping):
        pairs = (f"{key_text(name)} = {value_text(item, name)}" for name, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(value_text, value))}]"
    return str(value).lower()


def pair_lines(keys: tuple[str, ...], value: object) -> list[str]:
    """`key = value`, over several lines where one would be too long."""
    key = key_text(*keys)
    line = f"{key} = {value_text(value, keys[-1])}"
    if len(line) <= WIDTH:
        return [line]
    if isinstance(value, Mapping):
        return [line for name, item in value.items() for line in pair_lines((*keys, name), item)]
    if isinstance(value, list | tuple):
        return [f"{key} = [", *(f"  {value_text(item)}," for item in value), "]"]
    lines = [""]
    for character in str(value):
        if len(lines[-1]) > WIDTH - 16:
            lines.append("")
        # TOML drops the spaces that follow a line-ending backslash.
        lines[-1] += "\\u0020" if character == " " and not lines[-1] else _escaped(character)
    return [f'{key} = """\\', *(f"  {line}\\" for line in lines[:-1]), f'  {lines[-1]}"""']


def _quoted(text: str) -> str:
    return f'"{"".join(map(_escaped, text))}"'


def _escaped(character: str) -> str:
    if character in '"\\':
        return f"\\{character}"
    if character.isprintable():
        return character
    # TOML has no way to write half of a surrogate pair.
    code = 0xFFFD if "\ud800" <= character <= "\udfff" else ord(character)
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
