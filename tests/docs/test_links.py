"""Every relative link in README.md and docs/ leads to a file, and to a heading that it has."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from support.paths import REPOSITORY

README = REPOSITORY / "README.md"
PAGES = [README, *sorted((REPOSITORY / "docs").rglob("*.md"))]


@cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links_of(page):
    """Each relative link as it is written, with the path and the anchor that it names."""
    for block in tokens_of(page):
        for token in block.children or ():
            address = token.attrGet("href") or token.attrGet("src")
            if address and not (parts := urlsplit(address)).scheme:
                target = page.parent / unquote(parts.path) if parts.path else page
                yield address, target.resolve(), unquote(parts.fragment)


def anchors_of(page):
    """As GitHub makes them from the headings."""
    tokens = tokens_of(page)
    for position, token in enumerate(tokens):
        if token.type == "heading_open":
            text = "".join(child.content for child in tokens[position + 1].children)
            yield re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))
def test_links_resolve(page):
    broken = [
        address
        for address, target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert not broken


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) - {target for _, target, _ in links_of(README)} == set()
