"""Finds the Python in a piece of text, however it was pasted."""

import ast
import re
import textwrap
from collections.abc import Iterator

from harness.intake.names import parsed

_PYTHON = {"", "python", "python3", "py", "py3", "pycon", "ipython", "ipython3", "console", "text"}
_PROMPT = re.compile(r"\s*(?:>>>|In \[\d*\]:|^>(?= \w))(?: |$)")
_CONTINUATION = re.compile(r"\s*\.\.\.:?(?: |$)")
_NOTEBOOK_LINE = re.compile(r"^(?:%time(?:it)? +|(?:!|%%?)[a-z].*\n?)", re.MULTILINE)
_ONE_LINER = re.compile(
    r"""(?ms)^[$>% ]*(?:\w+=\S+ +)*py(?:thon[\d.]*)? -c (["'])(?P<code>.*?)\1\s*$"""
)
_TRACEBACK = re.compile(r"^(?:Traceback \(most recent call last\)|-{20,}$)", re.MULTILINE)
_MAY_START_CODE = re.compile(
    r"(import|from|def|class|with|for|while|if|try|assert|raise|async)\b|@\w"
    r"|[\w.]+[(\[]|[(\[]?[\w., ]+[)\]]?(: [\w.]+)? ?[-+*/]?=(?!=)"
)
_GOES_ON = re.compile(r"\s|(else|elif|except|finally)\b")
# Lines that a traceback quotes follow these.
_QUOTING = re.compile(r'\s*(File "|File \S+:\d+|Cell In|-+> *\d+|\d+ {2,})')
MAX_STATEMENT_LINES = 150
MAX_LOOSE_LINES = 3000


def programs_in_block(language: str, text: str) -> list[str]:
    """A fenced block holds one program at most, or one for each `python -c`."""
    commands = [found["code"].strip("\n") for found in _ONE_LINER.finditer(text)]
    programs = commands or [_code_in_block(language, text)]
    return [code for code in programs if code and parsed(code)]


def _code_in_block(language: str, text: str) -> str:
    if language not in _PYTHON:
        return ""
    if _PROMPT.match(text.lstrip("\n")) or (parsed(text) is None and _typed_at_prompts(text)):
        text = _typed_at_prompts(text)
    before_traceback = _NOTEBOOK_LINE.sub("", _TRACEBACK.split(text)[0])
    for candidate in (text, before_traceback):
        code = textwrap.dedent(candidate).strip("\n")
        if (tree := parsed(code)) and _is_program(tree):
            return code
    # Code with its output pasted between the lines, or cut off at the end.
    code = "\n".join(found for _, found in loose_code(before_traceback))
    return code if re.search(r"^(import|from) ", code, re.MULTILINE) or language else ""


def loose_code(text: str) -> Iterator[tuple[int, str]]:
    """The programs in text without fences, as a browser copies it, each with its first line."""
    if re.search(r"^ *>>> ", text, re.MULTILINE):
        text = _typed_at_prompts(text)
    lines = text.split("\n")[:MAX_LOOSE_LINES]
    block: list[str] = []
    start = number = 0
    while number < len(lines):
        is_quoted = number > 0 and bool(_QUOTING.match(lines[number - 1]))
        statement = [] if is_quoted else _statement_at(lines, number)
        is_filler = block and re.match(r"\s*(#.*)?$", lines[number])
        if statement or is_filler:
            start = start if block else number
            block += statement or [lines[number].strip()]
        elif block:
            yield start, _trimmed(block)
            block = []
        number += len(statement) or 1
    if block:
        yield start, _trimmed(block)


def _trimmed(block: list[str]) -> str:
    """Markdown's next heading looks like a comment."""
    return re.sub(r"(\n\n#.*)+$", "", "\n".join(block).strip("\n")).strip("\n")


def _statement_at(lines: list[str], start: int) -> list[str]:
    first = lines[start]
    indent = first[: len(first) - len(first.lstrip())]
    if not _MAY_START_CODE.match(first.lstrip()):
        return []
    rest = [line.removeprefix(indent) for line in lines[start : start + MAX_STATEMENT_LINES]]
    found: list[str] = []
    for stop in range(1, len(rest) + 1):
        following = next((line for line in rest[stop:] if line.strip()), "")
        if rest[stop - 1].strip() and (tree := parsed("\n".join(rest[:stop]))):
            is_setting = re.fullmatch(r"[A-Z_]+=\S+", first.strip())
            found = rest[:stop] if _is_program(tree) and not is_setting else []
            if not _GOES_ON.match(following) or not hasattr(tree.body[-1], "body"):
                break
    return found


def _typed_at_prompts(text: str) -> str:
    lines, typing = [], False
    for line in text.split("\n"):
        prompt = _PROMPT.match(line) or (_CONTINUATION.match(line) if typing else None)
        typing = prompt is not None
        if prompt:
            lines.append(line[prompt.end() :])
    return "\n".join(lines)


def _is_program(tree: ast.Module) -> bool:
    """Printed values, version lists and `SomeError: text` often parse as Python too."""
    for node in tree.body:
        if isinstance(node, ast.Expr):
            calls = [call.func for call in ast.walk(node) if isinstance(call, ast.Call)]
            if any(not ast.unparse(function).lower().endswith("array") for function in calls):
                return True
            if any(isinstance(function, ast.Attribute) for function in calls):
                return True
        elif not isinstance(node, ast.AnnAssign) or node.value:
            return True
    return False
