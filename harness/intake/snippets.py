"""Finds the Python in a report, however it was pasted, and joins it into whole programs."""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.corpus.names import Definition, bound, defined, unbound
from harness.corpus.script import is_import, parsed
from harness.intake.completion import USUAL_IMPORTS
from harness.intake.report import Variant

_PYTHON = {"", "python", "python3", "py", "py3", "pycon", "ipython", "ipython3", "console", "text"}
_PROMPT = re.compile(r"\s*(?:>>>|In \[\d*\]:|^>(?= \w))(?: |$)")
_CONTINUATION = re.compile(r"\s*\.\.\.:?(?: |$)")
_NOTEBOOK_LINE = re.compile(r"^(?:%time +|(?:!|%%?)[a-z].*\n?)", re.MULTILINE)
_TIMEIT = re.compile(r"^%timeit +(?:-[a-z] ?\d* +)*(?:\w+ = )?([^#\n]+).*", re.MULTILINE)
_TIMED = r"print('took %.6f s' % min(timeit.repeat(lambda: \1, number=1, repeat=4)))"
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
MAX_VARIANTS = 6
ADVICE = re.compile(r"work.?around|instead|as a (temporary )?fix|for now|avoid|can use", re.I)


def programs_in_block(language: str, text: str) -> list[str]:
    """The programs of a fenced block: one at most, or one for each `python -c`."""
    commands = [found["code"].strip("\n") for found in _ONE_LINER.finditer(text)]
    programs = commands or [_code_in_block(language, text)]
    return [code for code in programs if code and parsed(code)]


def _code_in_block(language: str, text: str) -> str:
    if language not in _PYTHON:
        return ""
    if _PROMPT.match(text.lstrip("\n")) or (parsed(text) is None and _typed_at_prompts(text)):
        text = _typed_at_prompts(text)
    before_traceback = _NOTEBOOK_LINE.sub("", _TIMEIT.sub(_TIMED, _TRACEBACK.split(text)[0]))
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


class Snippet(NamedTuple):
    code: str
    # The prose that leads up to it.
    lead: str = ""
    is_comment: bool = False

    @property
    def is_advice(self) -> bool:
        return self.is_comment or bool(ADVICE.search(self.lead))


def programs_of(snippets: Sequence[Snippet]) -> tuple[str, list[Variant]]:
    """The first program, with the blocks that carry it on; and every other as a variant."""
    opening = [snippet for snippet in snippets if not snippet.is_comment] or snippets
    # Code quoted from a library may come before the reproducer, but it imports nothing.
    first = next(
        (n for n, s in enumerate(opening) if any(map(is_import, ast.parse(s.code).body))), 0
    )
    chosen: list[Snippet] = []
    for snippet in opening[first:]:
        tree, so_far = ast.parse(snippet.code), ast.parse(_joined(chosen))
        needs = unbound(tree) & bound(so_far) - USUAL_IMPORTS.keys()
        # A block that stands alone, or defines a name again, is a variant or a workaround.
        carries_on = needs and not defined(tree) & defined(so_far) and not snippet.is_advice
        is_a_fragment = unbound(tree) - bound(so_far) - USUAL_IMPORTS.keys()
        if all(map(is_import, so_far.body)) or (carries_on and not is_a_fragment):
            chosen.append(snippet)
    program = _joined(chosen)
    others = (s for s in snippets if s not in chosen)
    variants = (Variant(_variant(program, s.code), s.is_advice) for s in others)
    usable = [v for v in dict.fromkeys(variants) if v.code and parsed(v.code)]
    return program, usable[:MAX_VARIANTS]


def _joined(snippets: Sequence[Snippet]) -> str:
    return "\n\n".join(snippet.code for snippet in snippets)


def _variant(program: str, code: str) -> str:
    """A whole program from a block, with what it takes from the first. Empty if it lacks more."""
    main, tree = ast.parse(program), ast.parse(code)
    own = [node for node in tree.body if not is_import(node)]
    imports = [node for node in (*main.body, *tree.body) if is_import(node)]
    rest = [node for node in main.body if not is_import(node)]
    if own and all(getattr(node, "name", None) in defined(main) for node in own):
        # It defines some of the program's functions anew.
        new = {getattr(node, "name", ""): node for node in own}
        return _text([*imports, *(new.get(getattr(node, "name", ""), node) for node in rest)])
    if own and all(".config.update(" in ast.unparse(node) for node in own):
        return _text([*imports, *own, *rest])
    needs = unbound(tree)
    borrowed: list[ast.stmt] = []
    for node in reversed(main.body):
        gives = {node.name} if isinstance(node, Definition) else bound(node)
        is_setup = re.match(r"[\w.]*config\.update\(|os\.environ", ast.unparse(node))
        is_registration = (
            (call := ast.unparse(node).partition(".")[0]) in needs
            and isinstance(node, ast.Expr)
            and call in defined(main)
        )
        if gives & needs or is_registration or (is_setup and unbound(tree)):
            borrowed.insert(0, node)
            needs |= unbound(node)
    whole = "\n".join(filter(None, [_text(borrowed), code]))
    lacking = unbound(parsed(whole) or tree) - USUAL_IMPORTS.keys()
    return "" if lacking else whole


def _text(statements: Sequence[ast.stmt]) -> str:
    return "\n".join(map(ast.unparse, statements))
