"""Reads an issue, as Markdown or as a browser copies it: its code, versions and tracebacks."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from markdown_it import MarkdownIt

from harness.basics.errors import InputError
from harness.intake.completion import completed
from harness.intake.intent import called_intended
from harness.intake.report import ISSUE_URL, BugReport, Variant
from harness.intake.snippets import ADVICE, Snippet, loose_code, programs_in_block, programs_of
from harness.intake.versions import read_versions

_VALUE = r"""("[^"\n]*"|'[^'\n]*'|[^\s"'`;]+)"""
_ASSIGNMENT = re.compile(rf"(?<![\w-])([A-Z][A-Z0-9_]+)={_VALUE}")
_SHELL_LINE = re.compile(
    rf"^[$!>% ]*(?:(?:export|env) [A-Z].*|(?:[A-Z][A-Z0-9_]+={_VALUE} +)+(?:python|pytest|uv)\b.*)",
    re.MULTILINE,
)
_LIBRARY_VARIABLE = re.compile(r"(JAX|XLA|EQX|TF|FLAX|NUMPYRO|JAXTYPING|OMP)_\w+")
# These describe the reporter's machine, or choose the backend, which is the matrix's to choose.
_MACHINE_VARIABLE = re.compile(r".*(PATH|HOME|_DIR|TOKEN|_KEY)|(CUDA|LD|DYLD)_.*|JAX_PLATFORM.*")
_EXCEPTION = re.compile(
    # A line with just "Error:" is the reporter's heading.
    r"^(?!Error:? *$)(?:E +)?"
    # JAX wraps an error in a class whose only job is to carry another stack.
    r"(?:[\w.]*(?:JaxStackTraceBeforeTransformation|UnfilteredStackTrace): )?(?:\w+\.)*"
    r"((?:[A-Z]\w*)?(?:Error|Exception|Warning))(?::|$| +Traceback)",
    re.MULTILINE,
)
_LINE_OF_CODE = re.compile(r"^`([^`\n]+)` *$", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FRAME = re.compile(r"(?:site|dist)-packages[/\\](\w+)")
_FIRST_COMMENT = re.compile(r"^(?:#+ *Comments\b|\S+ commented (?:on|\d|last|yes)).*", re.MULTILINE)
_OPENED = re.compile(r"\bopened (?:this issue\s+)?(?:on\s+)?(\w{3} \d\d?, \d{4})")
_LIBRARIES = ("equinox", "diffrax", "flax", "optax", "numpyro", "lineax", "optimistix", "jaxopt")


@dataclass
class _Post:
    """The opening post, or one comment."""

    title: str = ""
    snippets: list[Snippet] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    blocks: list[str] = field(default_factory=list)
    spans: list[str] = field(default_factory=list)
    # Prose and blocks in their order, without the programs.
    said: list[str] = field(default_factory=list)


def read_issue(
    place: str,
    text: str,
    *,
    title: str = "",
    url: str = "",
    date: str = "",
    comments: Sequence[str] = (),
) -> BugReport:
    """Reads the opening post and the comments. A keyword takes the place of what the text says."""
    text, *saved_comments = _FIRST_COMMENT.split(_plain(text))
    post = _read_post(text, is_comment=False)
    thread = [_read_post(_plain(c), is_comment=True) for c in (*saved_comments, *comments)]
    code, variants = programs_of([s for each in (post, *thread) for s in each.snippets])
    if not code:
        raise InputError(
            f"{place}: has no block of valid Python; put the reproducer between ```python fences, "
            "or give it as a .py file."
        )
    words, title = "\n".join(post.prose), title or post.title
    said, url = "\n".join([title, *post.said]), url or _own_address(words)
    link = ISSUE_URL.match(url)
    project = link["repo"] if link and link["repo"] in _LIBRARIES else ""
    versions = read_versions("\n".join(post.blocks), f"{title}.\n{words}", project)
    variables = dict(_variables(post.blocks, post.spans, post.prose))
    advice = [
        p for each in (post, *thread) for p in each.prose if each is not post or ADVICE.search(p)
    ]
    advised = _variables([block for each in thread for block in each.blocks], [], advice)
    return BugReport(
        place=place,
        code=completed(code, said),
        title=title,
        url=url,
        versions=versions.broken,
        variables=variables,
        exceptions=tuple(dict.fromkeys(_EXCEPTION.findall("\n".join([*post.blocks, words])))),
        modules=tuple(dict.fromkeys(_FRAME.findall(text))),
        variants=tuple(Variant(completed(v.code, said), v.is_advice) for v in variants),
        text=said,
        working=versions.working,
        also_broken=versions.also_broken,
        called_intended=called_intended(p for each in thread for p in each.prose),
        exact_python=versions.exact_python,
        advised_variables={name: value for name, value in advised if variables.get(name) != value},
        date=date or _day_it_was_opened(text),
        is_issue=True,
    )


def _day_it_was_opened(text: str) -> str:
    """As the page of an issue says it, above the report."""
    for found in _OPENED.findall(text[:1000]):
        with suppress(ValueError):
            return f"{datetime.strptime(found, '%b %d, %Y'):%Y-%m-%d}T23:59:59Z"
    return ""


def _plain(text: str) -> str:
    """Text pasted from a browser or a terminal brings hard spaces and colours along."""
    return _COLOUR.sub("", re.sub(r"\r\n?", "\n", text)).replace("\xa0", " ")


def _read_post(text: str, *, is_comment: bool) -> _Post:
    text, post = _without_comments(text), _Post()
    # Without HTML, a fence right after <details> is still a fence.
    tokens = MarkdownIt("commonmark", {"html": False}).parse(text)
    unfenced = text.split("\n")
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "inline":
            post.prose.append(token.content)
            post.said.append(token.content)
            post.spans += [c.content for c in token.children or () if c.type == "code_inline"]
            post.title = post.title or (token.content if previous and previous.tag == "h1" else "")
        elif token.type in ("fence", "code_block"):
            is_fence = token.type == "fence"
            language = "".join(token.info.lower().split()[:1])
            programs = programs_in_block(language, token.content) if is_fence else []
            post.blocks.append(token.content)
            lead = "".join(post.prose[-1:])
            post.snippets += [Snippet(code, lead, is_comment) for code in programs]
            code_lines = {line for code in programs for line in code.split("\n")}
            post.said += [line for line in token.content.split("\n") if line not in code_lines]
            if token.map and is_fence:
                for number in range(*token.map):
                    unfenced[number] = "(a fenced block)"
    if not post.snippets:
        for start, code in loose_code(_LINE_OF_CODE.sub(r"\1", "\n".join(unfenced))):
            lead = "".join([line for line in unfenced[:start] if line.strip()][-1:])
            post.snippets.append(Snippet(code, lead, is_comment))
        first = text.strip().partition("\n")[0]
        is_title = post.snippets and first not in post.snippets[0].code and not first.endswith(":")
        # Without fences, a comment in the code looks like a heading.
        post.title = re.sub(r"^#+ *| *#\d+$", "", first) if is_title else ""
    return post


def _without_comments(text: str) -> str:
    """Issue templates keep their example code in HTML comments."""
    return re.sub(r"^<!--.*?(?:-->|\Z)", "", text, flags=re.DOTALL | re.MULTILINE)


def _own_address(words: str) -> str:
    """A link on a line of its own near the top. One inside a sentence is to another issue."""
    lines = (re.sub(r"^\W*(?:\w+\W*:\W+)?(?=http)", "", line) for line in words.split("\n")[:5])
    return next((found[0] for line in lines if (found := ISSUE_URL.match(line))), "")


def _variables(blocks: list[str], spans: list[str], prose: list[str]) -> Iterator[tuple[str, str]]:
    """The first value given for each; a later one is usually the workaround."""
    commands = [line[0] for text in (*blocks, *spans) for line in _SHELL_LINE.finditer(text)]
    lines = [line for text in (*spans, *blocks) for line in text.split("\n")]
    commands += [line for line in lines if _LIBRARY_VARIABLE.match(line)]
    in_prose = (found[0] for text in prose for found in _ASSIGNMENT.finditer(text))
    commands += [text.rstrip(".,)") for text in in_prose if _LIBRARY_VARIABLE.match(text)]
    seen = set()
    for name, value in _ASSIGNMENT.findall("\n".join(commands)):
        if name not in seen and "$" not in value and not _MACHINE_VARIABLE.fullmatch(name):
            seen.add(name)
            yield name, value.strip("\"'")
