"""What counts as evidence follows from a result's fields, whatever its texts say."""

from dataclasses import replace
from pathlib import Path

import pytest

from harness.corpus.case import Signature
from harness.corpus.loading import parse_case
from harness.expectations.admissible_results import Flaw, gather
from harness.results.storage import read_run, write_run

from support.made_up_runs import result, run_of
from support.project import case_text

RULES = """
role = "bug"
known_failures = [
  { when = "jax<1", raises = "KeyError", match = '^no axis' },
  { when = "jax<2", raises = "KeyError", match = '^no key' },
]
"""
CASE = parse_case(Path("lib_1_leak.py"), case_text({"test_bug": RULES}, "def test_bug(): pass"))
NO_KEY = Signature(raises=("KeyError",), match="^no key")
# Each would once have decided otherwise.
MISLEADING = {"detail": "ImportError: no axis", "command": "jaxbugs run --env A=1", "output": ""}


def news(status="failed", raises="KeyError", **fields):
    signature = {"raises": raises, "match": "no key here"}
    where = {"packages": {"jax": "3"}, "python": "3.11.7"}
    return result(status, "regressed", signature=signature, **where, **MISLEADING | fields)


def gathered(*results):
    return gather(CASE, CASE.scenarios[0], results)


@pytest.mark.parametrize(
    ("given", "flaws"),
    [
        (news(), []),
        (news(overrides=[("--python", "3.11")]), []),
        (news(overrides=[("--env", "A")]), [Flaw.OVERRIDE]),
        (news(overrides=[("--with", "unnamed==1")]), [Flaw.OVERRIDE]),
        (news(raises="ModuleNotFoundError", detail="reworded"), [Flaw.MISSING_IMPORT]),
        (news(started=False), [Flaw.FAILS_WHILE_LOADING]),
        (replace(news(), signature=None), [Flaw.NO_SIGNATURE]),
    ],
)
def test_a_flaw_is_found_in_the_fields(given, flaws):
    usable, rejections = gathered(given)
    assert [each.flaw for each in rejections] == flaws
    assert bool(usable) != bool(flaws)


def test_a_known_failure_that_returns_keeps_the_signature_that_matched():
    [seen], _ = gathered(news("reproduced", matched=[NO_KEY.as_table()]))
    assert seen.signatures == {"test_bug": NO_KEY}


def test_a_file_from_before_these_fields_is_read_from_its_texts(tmp_path):
    old = news("reproduced", detail="KeyError: no key here", overrides=None, matched=None)
    commands = {"a": "jaxbugs run a", "b": "jaxbugs run a --env 'A=1 2'", "c": "--with 'open"}
    results = [replace(old, column=name, command=text) for name, text in commands.items()]
    write_run(run_of(*results), tmp_path / "results.json")
    [seen], rejections = gathered(*read_run(tmp_path / "results.json").results)
    assert (seen.column, seen.signatures) == ("a", {"test_bug": NO_KEY})
    assert [each.override[0] for each in rejections] == ["--env", "an unreadable command"]
