"""A triage's conclusion follows from the types of `add`'s refusal and notes."""

import pytest

from harness.intake.report import BugReport
from harness.intake.symptoms import Mismatch
from harness.workflows.add.notes import Note, NoteKind, Reason, Refusal
from harness.workflows.add.validation import Addition
from harness.workflows.triage.answer import TriageConclusion
from harness.workflows.triage.workflow import conclusion_of

ISSUE, SCRIPT = BugReport("a.md", "", text="It is off."), BugReport("a.py", "")
NOTHING = Refusal(Reason.NOTHING_FAILED)
UNJUDGED = Note(NoteKind.VALUES_UNJUDGED)


@pytest.mark.parametrize(
    ("report", "notes", "refusal", "conclusion"),
    [
        (ISSUE, [], None, TriageConclusion.REPRODUCED),
        (ISSUE, [], NOTHING, TriageConclusion.NOT_REPRODUCED),
        (ISSUE, [UNJUDGED], NOTHING, None),
        (SCRIPT, [UNJUDGED], NOTHING, TriageConclusion.NOT_REPRODUCED),
        (ISSUE, [], Refusal(Mismatch.OTHER_EXCEPTION), None),
    ],
)
def test_the_conclusion_follows_from_types(report, notes, refusal, conclusion):
    assert conclusion_of(Addition(report, None, notes, refusal=refusal)) is conclusion
