import pytest

from harness.expectations.libraries import measured
from harness.expectations.libraries.jax_names import NameGroup, StoredNames
from harness.reports.answers.add import refusal_text
from harness.verdict.outcome import Ending, Outcome, StackFrame
from harness.workflows.add.candidate_versions import Candidate
from harness.workflows.add.compatibility import newest_that_runs, removal_behind, ways_around
from harness.workflows.add.notes import Reason, Refusal

from support.library_table import COLUMNS, row, table_of


@pytest.fixture
def table(tmp_path):
    gone = {"0.1.0": "present", "0.2.0": "deprecated", "0.4.0": "absent"}
    groups = [
        NameGroup("jax", gone, ("old", "vague", "silent")),
        NameGroup("jax", {"0.1.0": "present", "0.4.0": "absent", "0.5.0": "present"}, ("lost",)),
        NameGroup("jax", {"0.5.0": "present"}, ("young",)),
    ]
    advice = {"jax.old": "jax.old is deprecated: use jax.new instead.", "jax.vague": "Do without."}
    measured.write(tmp_path / measured.NAMES_FILE, StoredNames(COLUMNS, groups, advice), 2)
    releases = [row("1.0", "+.+i.i"), row("2.0", "-.++++", "-.++ii")]
    return table_of(tmp_path, lib=releases, other=[row("1.0", "++iiii")], unmeasured=[])


def said_of(table, name, *files, jax="0.4.0"):
    frames = tuple(StackFrame(file, 1, "f") for file in ("cases/issue.py", *files))
    message = f"module 'jax' has no attribute '{name}'"
    outcome = Outcome(Ending.RAISED, name="AttributeError", message=message, traceback=frames)
    removal = removal_behind(table, outcome, jax)
    return removal and refusal_text(Refusal(Reason.REMOVED, removal=removal))


def test_a_removed_name_comes_with_its_release_and_replacement(table):
    said = said_of(table, "old", "jax/_src/deprecations.py")
    assert said.endswith("in jax 0.2.0 and removed in 0.4.0; its replacement is jax.new")
    assert said_of(table, "vague").endswith('JAX says "Do without"')
    assert said_of(table, "silent", jax="9.0.0").endswith("JAX named no replacement")
    assert said_of(table, "old", "lib/ops.py").endswith("This release of lib still uses it")


def test_a_name_that_is_missing_for_another_reason_is_no_removal(table):
    assert [said_of(table, name) for name in ("lost", "young", "typo")] == [None] * 3
    assert said_of(table, "old", jax="0.3.0") is None
    assert said_of(table, "old", "jax/_src/api.py", "jax/_src/deprecations.py") is None


@pytest.mark.parametrize(
    ("named", "ways"),
    [
        ([], ["jax 0.4.0, lib 2.0", "jax 0.3.0"]),
        (["jax"], ["jax 0.4.0, lib 2.0"]),
        (["lib"], ["jax 0.3.0"]),
        (["jax", "lib"], []),
    ],
)
def test_a_way_around_a_broken_pair_moves_nothing_that_was_named(table, named, ways):
    ran_on = {"lib": "1.0", "odd": "not a version"}
    found = list(ways_around(table, Candidate(("jax==0.4.0",), {}), ran_on, "", named))
    assert list(map(str, found)) == ways and all(each.is_as_reported for each in found)


@pytest.mark.parametrize(
    ("libraries", "code", "newest"),
    [
        (["lib", "numpy"], "from lib import new", "jax 0.4.0, lib 2.0"),
        (["lib"], "import lib", "jax 0.6.0, lib 2.0"),
        (["lib"], "", "jax 0.4.0, lib 2.0"),
        (["lib", "other"], "", "None"),
        (["numpy", "unmeasured"], "", "None"),
    ],
)
def test_the_newest_versions_that_run_suit_the_parts_in_use(table, libraries, code, newest):
    reported = Candidate(("jax==0.3.0", "numpy==1.0"), {})
    assert str(newest_that_runs(table, reported, libraries, code)) == newest


@pytest.mark.parametrize("pins", [("jax==0.3.0", "lib==2.0"), ("jax==0.3.0",)])
def test_an_older_library_is_not_among_the_newest_versions(tmp_path, pins):
    table = table_of(tmp_path, lib=[row("1.0", "+....+"), row("2.0", "+..+ii")])
    assert str(newest_that_runs(table, Candidate(pins, {}), ["lib"], "")) == "jax 0.4.0, lib 2.0"
