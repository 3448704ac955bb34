import pytest

from harness.reports.page.messages import tell_expected, whole_message


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (r"raises = 'a.KeyError', match = '(?s)^row \d+ is \[.*\]'", "KeyError: row … is […]"),
        (r"raises = 'E', match = 'at (1\.0|0\.9)\s+x|y'", "E: at … x or y"),
        (r"raises = 'E', match = '(?x) a b', via = 'ode\.py'", "E (through ode.py)"),
        (r"raises = 'E', match = '((a|b)c)+'", "E"),
        ("signal = ['SIGSEGV', 'SIGBUS']", "SIGSEGV or SIGBUS"),
        ("hangs = true", "a hang"),
        ("exit = 3", "exit code 3"),
        ("not toml", "{ not toml }"),
    ],
)
def test_a_signature_reads_as_its_message(rule, words):
    assert tell_expected(f"{{ {rule} }}") == words


def test_a_message_has_the_lines_that_the_detail_lacks():
    output = 'Traceback:\n  File "a.py"\nAssertionError: \nwrong\n ACTUAL: 1\n DESIRED: 2\n'
    assert whole_message("AssertionError: wrong", output).endswith("wrong\n ACTUAL: 1\n DESIRED: 2")
    assert whole_message("SIGSEGV", output) == "SIGSEGV"
