"""Signs that a failure is no bug."""

import pytest

from harness.intake.intent import called_intended, deliberate_raiser
from harness.verdict.outcome import Ending, Outcome, StackFrame


@pytest.mark.parametrize(
    ("comment", "is_intended"),
    [
        ("Thanks! This is working as intended.", True),
        ("That sort of difference is expected.", True),
        ("It's not really a bug.", True),
        ("Is this by design?", False),
        ("I don't think that this is intended.", False),
        ("The slope is expected to be 8.", False),
        ("Upgrade, and you will see the expected output.", False),
    ],
)
def test_a_comment_calls_it_intended(comment, is_intended):
    assert bool(called_intended(["Me too.", comment])) == is_intended


@pytest.mark.parametrize(
    ("name", "file", "line", "raiser"),
    [
        ("ValueError", "lib/a.py", 3, "lib"),
        ("IndexError", "lib/a.py", 1, ""),
        ("AssertionError", "lib/a.py", 3, ""),
        ("ValueError", "lib/gone.py", 3, ""),
        ("TracerBoolConversionError", "mine.py", 1, "jax"),
    ],
)
def test_an_error_is_deliberate_if_a_library_raises_or_documents_it(
    tmp_path, name, file, line, raiser
):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "a.py").write_text("x[1]\nraise ValueError(\n    'no')\n")
    outcome = Outcome(Ending.RAISED, name, traceback=(StackFrame(file, line, "f"),))
    assert deliberate_raiser(outcome, [str(tmp_path)]) == raiser
