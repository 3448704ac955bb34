"""Each of `add`'s notes and refusals has its words."""

import pytest

from harness.intake.symptoms import Mismatch
from harness.reports.answers.add import note_text, refusal_text
from harness.workflows.add.notes import Note, NoteKind, Reason, Refusal


@pytest.mark.parametrize("kind", NoteKind)
def test_every_note_is_a_sentence(kind):
    assert note_text(Note(kind, "test_a", ["jax 0.5.0"], "KeyError: {0}")).endswith(".")


# A removal has words of its own, which tests/unit/workflows/add/test_compatibility.py checks.
@pytest.mark.parametrize("reason", [r for r in (*Reason, *Mismatch) if r is not Reason.REMOVED])
def test_every_refusal_has_words(reason):
    assert "{" not in refusal_text(Refusal(reason, "test_a", "KeyError: k"))
