"""What a smaller program must still do to count as the same bug."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.shrinking.analysis import blocks, feeding
from harness.verdict.outcome import Ending, Outcome
from harness.verdict.printed import Printout
from harness.verdict.signatures import in_words, observed_signature, same_outcome
from harness.workflows.reduce.numbers import Relations
from harness.workflows.shared.compare_mode import MEMORY, Comparing

_CHECKER = re.compile(r"numpy/testing/|unittest/|chex/|test_util\.py")


@dataclass(frozen=True)
class Bug:
    signature: str
    # Of the outcome on the release with the bug, and then of that beside the good release's.
    fits: Callable[[Outcome], bool]
    differs: Callable[[Outcome, Outcome], bool] = lambda bad, good: good.passed
    # Asked before anything is run.
    allows: Callable[[str], bool] = lambda source: True
    # It is the file's own assertion, so `allows` keeps all that feeds it.
    is_own_check: bool = False


def failure(runs: Sequence[Outcome], source: str, file: str, has_good: bool) -> Bug:
    """The bug of failing as these runs of the original did, and in the same place."""
    first, relations = runs[0], Relations.of([each.message for each in runs])
    place = _place(first, file)
    is_own_check = not place or bool(_CHECKER.search(place))

    def fits(outcome: Outcome) -> bool:
        is_alike = outcome.ran and same_outcome(first, outcome)
        if not is_alike or first.ending is not Ending.RAISED:
            return is_alike
        # Many failures have one message, but each is raised in its own place.
        is_same_place = _place(outcome, file) == place
        return is_same_place and (is_own_check or relations.hold_in(outcome.message))

    rule = observed_signature(first)
    kind = first.name or first.ending.value
    signature = f"{kind}: {in_words(rule.match)}" if rule and rule.match else kind
    if has_good or not is_own_check or first.ending not in (Ending.RAISED, Ending.EXITED):
        return Bug(signature, fits)
    # Any wrong value fails an assertion, so here a run cannot tell the bug from a mangled program.
    needed = _feeding_the_failure(first, source, file)
    return Bug(
        signature,
        lambda outcome: fits(outcome) and outcome.message == first.message,
        allows=lambda text: needed <= {ast.unparse(n) for b in blocks(ast.parse(text)) for n in b},
        is_own_check=True,
    )


def other_output(bad: list[Outcome], good: list[Outcome]) -> Bug | None:
    """The bug of printing other lines, from two runs a side to leave out what varies by itself."""

    def unlike(mine: list[Outcome], theirs: list[Outcome]) -> set[str]:
        printouts = (Printout.of(*(each.printed for each in side)) for side in (mine, theirs))
        rows = mine[0].printed.split("\n")
        return {rows[n].strip() for n in Printout.rows_unlike(*printouts) if n < len(rows)}

    wrong, right = unlike(bad, good), unlike(good, bad)

    def differs(one: Outcome, other: Outcome) -> bool:
        mine, theirs = unlike([one], [other]) & wrong, unlike([other], [one]) & right
        return other.passed and bool(mine) and bool(theirs or not right)

    def fits(outcome: Outcome) -> bool:
        return outcome.passed and bool(wrong & set(map(str.strip, outcome.printed.split("\n"))))

    return Bug(f"prints {min(wrong)[:200]}", fits, differs) if wrong else None


def slowdown(comparing: Comparing) -> Bug:
    """The bug of taking more time or memory than on the good release, by the factor."""

    def differs(bad: Outcome, good: Outcome) -> bool:
        slow, quick = comparing.amount(bad), comparing.amount(good)
        return bool(
            good.passed and slow and quick and slow.median > comparing.factor * quick.median
        )

    worse = "the memory" if comparing.by == MEMORY else "slower"
    return Bug(f"over {comparing.factor:g} times {worse}", lambda outcome: outcome.passed, differs)


def _place(outcome: Outcome, file: str) -> str:
    """The last frame of its traceback; empty where that is the program's own."""
    if not outcome.traceback:
        return ""
    last = outcome.traceback[-1]
    return "" if Path(last.file).name == file else f"{last.file}:{last.function}"


def _feeding_the_failure(outcome: Outcome, source: str, file: str) -> set[str]:
    tree = ast.parse(source)
    lines = [frame.line for frame in outcome.traceback if Path(frame.file).name == file]
    statements = [node for block in blocks(tree) for node in block]
    if not lines:
        return set(map(ast.unparse, tree.body))
    needed: set[str] = set()
    for line in lines:
        around = [n for n in statements if n.lineno <= line <= (n.end_lineno or 0)]
        conditions = [node for node in around if isinstance(node, ast.If)]
        needed.update(*(feeding(tree, node) for node in (*conditions, *around[-1:])))
    return needed
