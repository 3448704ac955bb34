"""What a list of bugs leads with."""

from harness.corpus.rating import Rating, Trigger, Upstream
from harness.expectations.bug_history import SILENT, history_of
from harness.expectations.ranking import Relevance, leads, rank
from harness.results.model import CaseInfo


def bug(trigger, *tags, **rating):
    return history_of(CaseInfo("x_1", tags=list(tags), rating=Rating(trigger, **rating)))


def test_relevance_goes_first_then_a_defect_then_the_trigger_then_silence():
    in_order = [
        rank(bug(Trigger.EXTREME, upstream=Upstream.INTENDED), Relevance.LIKELY),
        rank(bug(Trigger.EXTREME), Relevance.POSSIBLE),
        rank(bug(Trigger.ORDINARY, SILENT)),
        rank(bug(Trigger.ORDINARY)),
        rank(bug(Trigger.UNUSUAL, SILENT)),
        rank(bug(Trigger.ORDINARY, SILENT, same_as="x_2")),
    ]
    assert in_order == sorted(set(in_order))


def test_what_is_not_rated_is_never_only_counted():
    assert leads(bug(None)) and leads(bug(None), Relevance.UNSEEN)
    assert leads(bug(Trigger.ORDINARY)) and not leads(bug(Trigger.UNUSUAL))
    assert leads(bug(Trigger.EXTREME), Relevance.LIKELY)
    assert not leads(bug(Trigger.ORDINARY), Relevance.POSSIBLE)
