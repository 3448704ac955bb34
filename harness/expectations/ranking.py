"""Which bugs a reader should see first. Every list that leads with what matters asks here."""

from enum import StrEnum

from harness.corpus.rating import Trigger
from harness.expectations.bug_history import BugHistory


class Relevance(StrEnum):
    """What a user's code shows of a bug's trigger. The most pressing first."""

    LIKELY = "likely"
    POSSIBLE = "possible"
    UNSEEN = "unseen"


def rank(history: BugHistory, relevance: Relevance | None = None) -> tuple[int, ...]:
    """A sort key, the lowest first. `relevance` is None where no code was read.

    Among bugs of one relevance, a distinct defect goes before a repeat or a known limit, then
    the commoner trigger, and then a silent wrong result before an error, which tells of itself.
    """
    rating = history.info.rating
    return (
        list(Relevance).index(relevance or Relevance.UNSEEN),
        not history.is_defect or bool(rating.same_as),
        list(Trigger).index(rating.trigger or Trigger.UNUSUAL),
        not history.is_silent,
    )


def leads(history: BugHistory, relevance: Relevance | None = None) -> bool:
    """Whether to show it in full, and not only count it. What is not rated may matter, so it is."""
    trigger = history.info.rating.trigger
    if trigger is None:
        return True
    if relevance is None:
        return trigger is Trigger.ORDINARY
    return relevance is Relevance.LIKELY
