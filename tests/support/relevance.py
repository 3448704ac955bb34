"""Holds some code against the marks of the corpus's cases, whatever the versions."""

import ast

from harness.corpus.case import Role
from harness.expectations.ranking import Relevance
from harness.workflows.audit.relevance.matching import Code
from harness.workflows.audit.usage import find_usage

from support.corpus import HISTORIES


def sightings(path, histories=None):
    """By case, what the file or folder shows of it."""
    histories = histories or HISTORIES.values()
    apis = {api for history in histories for api in history.info.apis}
    code = Code(find_usage(path, apis).files, apis)
    return {each.info.id: code.sighting(each, each.named(Role.BUG)) for each in histories}


def likely(path, histories=None):
    found = sightings(path, histories)
    return [id for id, sighting in found.items() if sighting.relevance is Relevance.LIKELY]


def bug_scenario_of(history):
    """The case's code without its header, its controls and its workarounds."""
    tree = ast.parse(history.info.source)
    others = set(history.info.roles) - set(history.named(Role.BUG))
    for name in others:
        # A bug scenario may be its control under other variables.
        if not any(getattr(node, "id", "") == name for node in ast.walk(tree)):
            tree.body = [node for node in tree.body if getattr(node, "name", "") != name]
    return ast.unparse(tree)
