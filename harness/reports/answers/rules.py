"""What `accept` and `bisect --write` say of the rules that they wrote, or left."""

from collections.abc import Iterator

from harness.expectations.admissible_results import Flaw, Rejection
from harness.workflows.bisect.workflow import Writing

MAX_REJECTIONS = 5


def rejection_line(rejection: Rejection) -> str:
    """Why a piece of news is no evidence, and the remedy."""
    result = rejection.result
    return f"{result.scenario} on {result.column} ({result.backend}) {_flaw(rejection)}."


def _flaw(rejection: Rejection) -> str:
    detail, other = rejection.result.detail, rejection.other or rejection.result
    match rejection.flaw:
        case Flaw.OVERRIDE:
            remedy = "put that in the header, or run without it"
            return f"ran with {' '.join(rejection.override)}, which no `when` can say; {remedy}"
        case Flaw.MISSING_IMPORT:
            remedy = "add the package to `dependencies`, or exclude it with `requires`"
            return f"only misses an import ({detail}); {remedy}"
        case Flaw.FAILS_WHILE_LOADING:
            return f"fails before it starts ({detail}); move that code into the scenario"
        case Flaw.CONTROL_CANNOT_LOAD:
            return f"has a control that cannot load ({other.detail}); mend {other.scenario}"
        case Flaw.NO_SIGNATURE:
            remedy = "give it more time or memory, or exclude it with `requires`"
            return f"has no signature ({detail}); {remedy}"
        case Flaw.SAME_VERSIONS:
            return (
                f"differs from {other.column} with the same release numbers, "
                "so no `when` tells them apart; if it is flaky, give it `repeat`"
            )


def writing_lines(writing: Writing) -> Iterator[str]:
    """What `bisect --write` did to the case."""
    if not writing.is_founded:
        yield f"{writing.path} was left as it is, since no result of these runs is evidence."
    elif writing.has_another_cause:
        yield f"{writing.path} was left as it is, since something else that moved makes a change."
    else:
        yield writing.diff or f"{writing.path} needs no change."
    yield from map(rejection_line, writing.rejections[:MAX_REJECTIONS])
    if more := writing.rejections[MAX_REJECTIONS:]:
        yield f"and {len(more)} more results that are no evidence."
    if writing.evidence:
        yield f"Kept what was seen in {writing.evidence}."
