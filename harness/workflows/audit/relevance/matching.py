"""Holds the marks of a bug's trigger against the places where some code reaches its functions."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from harness.corpus.marks import ANY_ARGUMENT, SETTINGS, Kind, Mark, parse_mark
from harness.corpus.rating import Trigger
from harness.expectations.bug_history import BugHistory
from harness.expectations.ranking import Relevance
from harness.workflows.audit.relevance.flow import Flow
from harness.workflows.audit.relevance.sites import Site, find_sites
from harness.workflows.audit.relevance.transformed import nodes_under
from harness.workflows.audit.relevance.values import (
    arguments_named,
    inputs,
    literals,
    written_values,
)
from harness.workflows.audit.usage import SourceFile, Use


@dataclass(frozen=True)
class Sighting:
    """What some code shows of one bug."""

    uses: list[Use] = field(default_factory=list)
    # The uses that have every mark.
    marked: list[Use] = field(default_factory=list)
    # Those of the use that comes nearest.
    seen: list[Mark] = field(default_factory=list)
    missing: list[Mark] = field(default_factory=list)

    @property
    def relevance(self) -> Relevance:
        if self.marked:
            return Relevance.LIKELY
        return Relevance.POSSIBLE if self.uses else Relevance.UNSEEN


class Code:
    """A user's files, read once for the functions of many bugs."""

    def __init__(self, files: list[SourceFile], apis: Collection[str]) -> None:
        self._flow = Flow(files)
        self._sites = find_sites(self._flow, files, apis)
        self._words = {file.path: set(_words_in(file)) for file in files}
        self._all_words = {word for words in self._words.values() for word in words}
        self._settings = {word.lower() for word in self._all_words}
        self._under: dict[str, set[ast.AST]] = {}

    def sighting(self, history: BugHistory, scenarios: Sequence[str]) -> Sighting:
        """How near the code comes to the trigger of any of these bug scenarios."""
        info = history.info
        sites = [site for api in info.apis for site in self._sites.get(api, ())]
        sites.sort(key=lambda site: site.use)
        wanted = dict.fromkeys((*info.marks, *history.scenario(s).marks) for s in scenarios)
        marked: set[Use] = set()
        nearest: tuple[list[Mark], list[Mark]] | None = None
        for texts in wanted:
            marks = list(map(parse_mark, texts))
            for site in sites:
                missing = [mark for mark in marks if not self._has(site, mark)]
                if nearest is None or len(missing) < len(nearest[1]):
                    nearest = [mark for mark in marks if mark not in missing], missing
                # With no mark to look for, only a trigger that common code meets is likely.
                if not missing and (marks or info.rating.trigger is Trigger.ORDINARY):
                    marked.add(site.use)
        return Sighting([site.use for site in sites], sorted(marked), *(nearest or ([], [])))

    def _has(self, site: Site, mark: Mark) -> bool:
        flow = self._flow
        match mark.kind:
            case Kind.UNDER:
                return any(site.node in self._nodes_under(name) for name in mark.names)
            case Kind.WITH:
                return any(not self._settings.isdisjoint(SETTINGS[name]) for name in mark.names)
            case Kind.USES if mark.within:
                return any(flow.last_name(n) in mark.names for n in self._inputs(site, mark))
            case Kind.USES:
                return not self._words[site.file.path].isdisjoint(mark.names)
            case Kind.ARGUMENT:
                given = arguments_named(flow, site.calls, mark.names)
                return any(map(mark.accepts, literals(flow, given))) if mark.sign else bool(given)
            case Kind.NUMBER:
                return any(map(mark.accepts, written_values(flow, self._inputs(site, mark))))
            case Kind.DTYPE:
                if self._all_words.isdisjoint(mark.names):
                    return False
                return any(self._type_named(n) in mark.names for n in self._inputs(site, mark))

    def _nodes_under(self, transformation: str) -> set[ast.AST]:
        if transformation not in self._under:
            self._under[transformation] = nodes_under(self._flow, transformation)
        return self._under[transformation]

    def _inputs(self, site: Site, mark: Mark) -> list[ast.AST]:
        given = arguments_named(self._flow, site.calls, mark.within or [ANY_ARGUMENT])
        return inputs(self._flow, given)

    def _type_named(self, node: ast.AST) -> object:
        if isinstance(node, ast.Constant):
            return node.value
        # A variable's name says nothing of its type.
        is_variable = any(not isinstance(each, ast.alias) for each in self._flow.sources(node))
        return "" if is_variable else self._flow.last_name(node)


def _words_in(file: SourceFile) -> Iterator[str]:
    """Its names, and the words of its one-word strings. Comments and prose do not count."""
    for node in (node for tree in file.cells.values() for node in ast.walk(tree)):
        match node:
            case ast.Name(word) | ast.Attribute(_, word) | ast.keyword(str(word)):
                yield word
            case ast.FunctionDef(word):
                yield word
            case ast.alias(dotted) | ast.ImportFrom(str(dotted)):
                yield from dotted.split(".")
            case ast.Constant(str(text)) if text.startswith("--") or " " not in text:
                yield from re.findall(r"\w+", text)
