"""Confirms what a change broke, and remembers it, so that trying again cannot wash it out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.basics.caching import Shelf
from harness.basics.files import digest
from harness.basics.settings import cache_folder
from harness.execution.findings import Finding
from harness.plan.options import Effect
from harness.verdict.chance import Tally
from harness.verdict.status import Status
from harness.workflows.check.comparison import Comparison
from harness.workflows.check.conclusion import Break, Pair, Shift, Sighting
from harness.workflows.shared.session import Session


@dataclass(frozen=True)
class _Suspect:
    comparison: Comparison
    key: str
    seen: Break


def find_breaks(session: Session, comparisons: Sequence[Comparison]) -> list[Break]:
    """Each scenario that passed before the change and has failed with it, now or in earlier gates.

    What failed now runs again on both sides.
    """
    shelf = Shelf(cache_folder() / "results", "breaks")
    suspects = []
    for each in comparisons:
        situation = _situation(session, each.after)
        for pair in (p for p in each.pairs if p.before.status is Status.PASSED):
            key = digest(situation, pair.scenario)
            if seen := first_look(pair, shelf.get(key, Sighting)):
                # Kept at once, since the second run may be interrupted.
                shelf.put(key, seen.sighting)
                suspects.append(_Suspect(each, key, seen))
    failing = [each for each in suspects if each.seen.pair.effect is Shift.BROKEN]
    breaks = {each.key: each.seen for each in suspects}
    for suspect, again in zip(failing, _run_again(session, failing), strict=True):
        breaks[suspect.key] = second_look(suspect.seen, again)
        shelf.put(suspect.key, breaks[suspect.key].sighting)
    return list(breaks.values())


def first_look(pair: Pair, earlier: Sighting | None) -> Break | None:
    """Adds this gate's run of a scenario to what earlier gates saw of it."""
    has_failed = pair.effect is Shift.BROKEN
    if earlier is None:
        sighting = Sighting(Tally(1, 1), pair.after.status, pair.after.detail)
        return Break(pair, sighting) if has_failed else None
    tally = earlier.tally.after(has_failed) if pair.after.status.ran else earlier.tally
    return Break(pair, replace(earlier, tally=tally), was_known=True)


def second_look(seen: Break, again: Pair) -> Break:
    """Takes in a second run of both sides. The break is confirmed if that shows it too."""
    sighting, after = seen.sighting, again.after
    if after.status.ran:
        sighting = replace(sighting, tally=sighting.tally.after(after.status.is_failure))
    if again.effect is Shift.BROKEN:
        sighting = Sighting(sighting.tally, after.status, after.detail, is_confirmed=True)
    return replace(seen, sighting=sighting, base_failed=again.before.status.is_failure)


def _run_again(session: Session, suspects: Sequence[_Suspect]) -> list[Pair]:
    jobs = [
        side.job.only([each.seen.pair.scenario])
        for each in suspects
        for side in (each.comparison.before, each.comparison.after)
    ]
    found = iter(session.run(jobs, again=True))
    return [Comparison(*sides).pairs[0] for sides in zip(found, found, strict=True)]


def _situation(session: Session, after: Finding) -> str:
    """What must be the same for an earlier failure to count: the code, its company and the case."""
    job, where = after.job, after.where
    contents = session.environments.contents_of_sources(after.request) if after.request else []
    options = job.options.given(Effect.ISOLATION, Effect.PROGRAM)
    packages = sorted(where.packages.items())
    return digest(
        contents, packages, where.python, job.backend, job.case.id, job.case.source, options
    )
