"""The ranking of cases, on examples from the snapshot."""

import pytest

from harness.workflows.search import rank

from support.snapshot import CLUES, EXAMPLES, RESULTS, TRACEBACKS, as_a_user_has_it


def test_every_recorded_traceback_finds_its_own_case_first():
    assert len(TRACEBACKS) > 100
    firsts = [(case, rank(CLUES, text)[:1]) for text, case in TRACEBACKS.items()]
    assert [(case, first) for case, first in firsts if not first or first[0][0] != case] == []


def test_a_log_needs_no_file_name_to_find_its_case():
    """Second will do, since three pairs of cases fail in the same place with the same words."""
    for text, case in TRACEBACKS.items():
        died = (
            "Segmentation fault"
            if any(r.detail.startswith("SIGSEGV") for r in RESULTS[case])
            else ""
        )
        found = rank(CLUES, as_a_user_has_it(text, case) + died)
        assert case in [id for id, _ in found[:2]], text


@pytest.mark.parametrize(("text", "case"), EXAMPLES.items())
def test_words_labels_and_links(text, case):
    assert rank(CLUES, text)[0][0].startswith(case)
