"""Words what a step of `pinpoint` could not tell, and what would tell."""

from harness.reports.output_diff import obstacle_text
from harness.reports.wording import first_line, join
from harness.verdict.status import Status
from harness.workflows.pinpoint.model import Gap, Pinpointed, Place


def describe_gap(found: Pinpointed, gap: Gap, detail: str) -> str:
    because = f" ({first_line(detail)})" if detail else ""
    together = found.side_by_side
    match gap:
        case Gap.PROGRAM_FAILS:
            pairs = zip(found.releases, found.behaviours, strict=True)
            ends = [f"{r} ({first_line(b.detail)})" for r, b in pairs if b.status is Status.FAILED]
            return (
                f"It fails on jax {join(ends)}. For an error, use `search`, `bisect` or `reduce`."
            )
        case Gap.PRINTS_NO_RESULT:
            return (
                "It prints no steady result, and writes none as JSON, CSV or NumPy; have it do so."
            )
        case Gap.NOT_WATCHED:
            return (
                f"No computation was seen on one side{because}. Those of other processes, of pmap "
                "and of compiled objects are not, nor any on a JAX too old or too new for jaxbugs."
            )
        case Gap.NOT_EXAMINED:
            return (
                f"A computation differs, but could not be looked into{because}; it may be rounding."
            )
        case Gap.OTHER_INPUTS:
            return (
                f"{_named(together.other_inputs if together else None)} gets other inputs, which "
                "no differing computation gave. They may come from NumPy, a library, pmap or a "
                "compiled object."
            )
        case Gap.NO_COUNTERPART:
            return (
                f"{_named(together.first_uncompared if together else None)} has no counterpart on "
                "the other side, so not all that follows was compared. Put that code under jax.jit."
            )
        case Gap.OUTSIDE_JAX:
            return (
                "No computation that was seen makes the difference. It may come from NumPy, "
                "another package, pmap or a compiled object."
            )
        case Gap.NUDGE_MOVES_LESS:
            return "All agrees to rounding, but nudges of that size moved the results far less."
        case Gap.ONLY_HARMLESS_CAUSES:
            return "The first computations that differ do not reach the results; later ones may."
        case Gap.LOOPS_UNFINISHED:
            return (
                "It looks like rounding, but not every step of a loop was compared, "
                "for want of time or of a counterpart."
            )
        case Gap.NO_REFERENCE:
            return "No reference tells which side is right: each may be, by its own definition."
        case Gap.AT_A_KINK:
            return "The function has a kink there, so both gradients may be right."
        case Gap.NO_REPRODUCER:
            return (
                "No short script showed it alone. `jaxbugs reduce` can shrink the program instead."
            )
        case Gap.RESTORES_ONLY_THE_CAUSE:
            return (
                "A setting restores that computation, but the results then still differ. "
                f"For the next cause, ask again with {detail}."
            )
        case Gap.NOTHING_RESTORES:
            return "No changed default and no flag of XLA's that was tried restores it."
        case Gap.FLAGS_CANNOT_HELP:
            return "No changed default restores it. It arises in tracing, where no XLA flag acts."
        case Gap.TIME_UNCLEAR:
            why = obstacle_text(found.ratio.obstacle) if found.ratio else "a run gave no time"
            return f"The times do not settle it: {why.rstrip('.')}."
        case Gap.TIME_ELSEWHERE:
            return "No computation has a quarter of the extra time; look at dispatch and imports."
        case Gap.OUT_OF_BUDGET:
            return "The budget ran out before the last steps; raise --budget."


def _named(place: Place | None) -> str:
    if place is None:
        return "A computation"
    return f"{place.name} at {place.user.file}:{place.user.line}" if place.user else place.name
