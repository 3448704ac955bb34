"""How the known bugs stand on the newest release of a run: the headline, and the list below it."""

from collections import Counter
from dataclasses import dataclass

from harness.expectations.defects import defects_among
from harness.reports.page.catalog import Bug, Catalog, Standing, known_among
from harness.reports.wording import count, join

# The most bugs that the list opens with.
SHORT_LIST = 8


@dataclass(frozen=True)
class Headline:
    # The figure that it starts with, if there is one.
    figure: str
    headline: str
    detail: str


@dataclass(frozen=True)
class Group:
    standing: Standing
    title: str
    # Distinct defects; None for a group of cases that are no known bugs.
    known: int | None
    shown: list[Bug]
    folded: list[Bug]
    # What the fold holds.
    rest: str


def headline_of(catalog: Catalog) -> Headline | None:
    total = known_among(catalog.bugs)
    if not catalog.newest or not total:
        return None
    if not catalog.newest_ran:
        return Headline(
            "",
            f"Nothing is known of {_name(catalog)} from this run",
            f"No case ran on it. What follows on the {count(total, 'known bug')} "
            "rests on other releases and on kept evidence.",
        )
    bugs = catalog.standing(Standing.ALIVE)
    alive = known_among(bugs)
    silent = known_among(bug for bug in bugs if bug.history.is_silent)
    undecided = known_among([*bugs, *catalog.standing(Standing.UNDECIDED)]) - alive
    details = []
    if silent:
        details.append(f"{silent:,} of them give{'s' * (silent == 1)} a wrong result and no error.")
    if undecided:
        details.append(f"Of {undecided:,} more, this run cannot tell.")
    if undecided and not alive:
        headline = f"No known bug was seen on {_name(catalog)}, but {undecided:,} of {total:,} "
        return Headline("", headline + f"{_is(undecided)} undecided", "")
    return Headline(
        f"{'At least ' if undecided and catalog.run.is_incomplete else ''}{alive:,}",
        f"of {count(total, 'known bug')} {_is(alive or total)} alive on {_name(catalog)}",
        " ".join(details),
    )


def groups_of(catalog: Catalog) -> list[Group]:
    """The list as it opens: what matters most in full, and the rest counted."""
    titles = {
        Standing.ALIVE: f"Alive on {_name(catalog)}",
        Standing.UNDECIDED: f"Undecided on {_name(catalog)}",
        Standing.GONE: f"Not on {_name(catalog)}",
        Standing.OUTSIDE: "Outside JAX",
        Standing.UNOBSERVED: "Not yet observed" if catalog.has_reports else "With no expectation",
    }
    if not catalog.newest_ran:
        titles[Standing.ALIVE] = "Alive when last run"
        titles[Standing.UNDECIDED] = "Undecided when last run"
        titles[Standing.GONE] = "Gone when last run"
    groups: list[Group] = []
    # A cause counts in the first group that has it, so that the groups add up to the whole.
    above: list[Bug] = []
    for standing, title in titles.items():
        if not (bugs := catalog.standing(standing)):
            continue
        shown = []
        if len(catalog.bugs) <= SHORT_LIST:
            shown = bugs
        elif not groups:
            shown = ([bug for bug in bugs if bug.leads] or bugs)[:SHORT_LIST]
        folded = [bug for bug in bugs if bug not in shown]
        added = known_among([*above, *bugs]) - known_among(above)
        known = None if standing is Standing.UNOBSERVED else added
        groups.append(Group(standing, title, known, shown, folded, _rest(above, shown, folded)))
        above += bugs
    return groups


def _rest(above: list[Bug], shown: list[Bug], folded: list[Bug]) -> str:
    causes = defects_among(bug.history for bug in [*above, *shown] if bug.is_known)
    triggers: Counter[str] = Counter()
    for bug in folded:
        if bug.is_known and bug.history.is_defect and bug.history.cause not in causes:
            causes.add(bug.history.cause)
            triggers[bug.info.rating.trigger or "unrated"] += 1
    if not triggers:
        return f"Show {count(len(folded), 'case')}, not counted"
    kinds = join([f"{number:,} {trigger}" for trigger, number in triggers.items()])
    return f"Show {triggers.total():,}{' more' if shown else ''}: by trigger, {kinds}"


def _name(catalog: Catalog) -> str:
    version = catalog.newest_version
    return "the newest release" if version == "latest" else f"jax {version}"


def _is(number: int) -> str:
    return "is" if number == 1 else "are"
