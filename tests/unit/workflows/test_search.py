"""The ranking of cases, on examples from the snapshot."""

import pytest

from harness.workflows.search import rank

from support.snapshot import (
    CLUES,
    EXAMPLES,
    NEW_LEAK,
    RESULTS,
    TRACEBACKS,
    as_a_user_has_it,
    without_its_error,
)


@pytest.mark.usefixtures("unmeasured")
def test_every_recorded_traceback_finds_its_own_case_first():
    assert len(TRACEBACKS) > 100
    firsts = [(case, rank(CLUES, text)[:1]) for text, case in TRACEBACKS.items()]
    assert [(case, first) for case, first in firsts if not first or first[0][0] != case] == []


@pytest.mark.usefixtures("unmeasured")
def test_a_log_needs_no_file_name_to_find_its_case():
    """Second will do, since three pairs of cases fail in the same place with the same words."""
    for text, case in TRACEBACKS.items():
        died = (
            "Segmentation fault"
            if any(r.detail.startswith("SIGSEGV") for r in RESULTS[case])
            else ""
        )
        found = rank(CLUES, as_a_user_has_it(text, case) + died)
        assert case in [each.id for each in found[:2]], text


@pytest.mark.parametrize(("text", "case"), EXAMPLES.items())
def test_words_labels_and_links(text, case):
    assert rank(CLUES, text)[0][0].startswith(case)


def test_a_leak_that_no_case_has_is_only_of_the_kind():
    found = rank(CLUES, NEW_LEAK)
    assert found and all(each.is_only_of_the_kind for each in found)


def test_a_leak_with_a_cases_frames_is_that_case_even_without_its_last_line():
    log = next(text for text, case in TRACEBACKS.items() if case.startswith("jaxopt_606"))
    log = as_a_user_has_it(log, TRACEBACKS[log])
    for text in (log, without_its_error(log)):
        firm = [each.id for each in rank(CLUES, text) if not each.is_only_of_the_kind]
        assert any(id.startswith("jaxopt_606") for id in firm)
