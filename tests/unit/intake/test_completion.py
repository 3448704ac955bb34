"""The assertion that stands for a checker's exit code is found by its place, not by its words."""

from harness.intake.completion import exit_assertion, with_exit_as_assertion, without_exit_assertion

CHECKER = with_exit_as_assertion("import sys\nsys.exit(1)", "")


def test_it_is_found_however_it_is_worded():
    reworded = CHECKER.replace("the checker", "the script")
    assert exit_assertion(CHECKER) == exit_assertion(reworded) == 2
    assert "assert" not in without_exit_assertion(reworded)


def test_a_reporters_own_assertion_is_not_taken_for_it():
    own = "status = 1\nassert status == 0, 'the checker found the bug'\n"
    assert exit_assertion(own) is None and without_exit_assertion(own) == own
