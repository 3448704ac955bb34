"""Tries smaller and smaller programs, and keeps each one that still shows the bug.

Programs are ordered by `size_of`: statements and decorators, then nodes, then the sum of the
integers. A candidate is run only if it is smaller than the best so far, so the search ends.

A pass takes a tree and yields edits, the boldest first. It must leave the tree as it is, and yield
the same edits in the same order for the same tree, since after a success the search resumes it at
that edit's number. It need guarantee nothing else. What does not compile, is no smaller, was tried
before or uses a name that it no longer binds is dropped here without a run, and the run decides on
the rest. Each edit is followed by `tidy`, which takes out what has become unused. A round takes
every pass in the order of PASSES, and rounds repeat until one finds nothing.

Take a bug that shows whenever `half` is called, in

    import os
    from lib import half
    size = 8
    print("start")
    print(half(size + 1))

Tidying drops `import os`. `without_statements` tries to drop the last line, which loses the bug,
and then `print("start")`, which keeps it. `with_plain_values` has nothing to offer.
`with_simpler_expressions` puts `half(size + 1)` in place of the call of `print`, and `size` in
place of `size + 1`, and then 1.0 in place of `size`, on which tidying drops the assignment. The
second round finds nothing, which leaves the import and `half(1.0)`.
"""

import ast
import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from harness.shrinking.analysis import size_of, tidy, undefined
from harness.shrinking.passes import PASSES, Edit, applied

# Given some programs, the first of them that shows the bug.
FirstShowing = Callable[[Sequence[str]], str | None]


def shrink(source: str, first_showing: FirstShowing, at_once: int) -> Iterator[str]:
    """Each better program as it is found, until no edit gives one."""
    best = ast.unparse(ast.parse(source))
    tried = {best}
    tidies, is_progressing = False, True
    while is_progressing:
        is_progressing = False
        if not tidies:
            tidied = _candidate(ast.parse(best), {}, tidies=True)
            # An import that nothing uses may still be what sets the bug off.
            tidies = tidied == best or bool(tidied and first_showing([tidied]))
            if tidies and tidied != best:
                best = tidied
                yield best
        for edits_of in PASSES:
            start = 0
            while True:
                tree = ast.parse(best)
                fresh = _candidates(tree, islice(edits_of(tree), start, None), tidies, tried)
                found = None
                while not found and (batch := dict(islice(fresh, at_once))):
                    found = first_showing(list(batch))
                    # One that came after the find has had no answer.
                    tried.update(list(batch)[: list(batch).index(found) + 1] if found else batch)
                if not found:
                    break
                # What failed before this place will mostly fail again, so it waits for a new round.
                best, start, is_progressing = found, start + batch[found], True
                yield best


def _candidates(
    tree: ast.Module, edits: Iterator[Edit], tidies: bool, tried: set[str]
) -> Iterator[tuple[str, int]]:
    """Those worth a run, each with the place of its edit."""
    size, missing, offered = size_of(ast.unparse(tree)), undefined(tree), set()
    for place, edit in enumerate(edits):
        text = _candidate(tree, edit, tidies)
        is_new = text and text not in tried and text not in offered
        if is_new and size_of(text) < size and undefined(ast.parse(text)) <= missing:
            offered.add(text)
            yield text, place


def _candidate(tree: ast.Module, edit: Edit, tidies: bool) -> str:
    """Empty if it is not a program."""
    try:
        edited = applied(tree, edit)
        if tidies:
            tidy(edited)
        text = ast.unparse(ast.fix_missing_locations(edited))
        with warnings.catch_warnings(action="error"):
            compile(text, "<candidate>", "exec")
    except (SyntaxError, ValueError, RecursionError):
        return ""
    return text
