"""Counts bugs as a maintainer would: each cause once, and nothing that is meant to be so."""

from collections.abc import Iterable

from harness.expectations.bug_history import BugHistory


def defects_among(histories: Iterable[BugHistory]) -> set[str]:
    """The distinct defects that these cases show, each by the id of its first case."""
    return {each.cause for each in histories if each.is_defect and not each.awaits_a_gpu}
