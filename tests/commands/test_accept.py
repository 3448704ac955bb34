"""`jaxbugs accept`: after it, the same run has no news, and the header claims no more."""

import json

import pytest

from harness.corpus.loading import load_case

from support.project import statuses

pytestmark = pytest.mark.shares_environments

ALL = ("--jax", "0.5.0,0.6.0,0.7.0")
NARROW = "raises = \"KeyError\", match = 'no [a-z]+ axis'"


def bug(*whens):
    rules = (f'{{ when = "{when}", {NARROW} }}' if when else f"{{ {NARROW} }}" for when in whens)
    return f'role = "bug"\nknown_failures = [{", ".join(rules)}]'


def failing(condition):
    return f"import jax, lib\ndef test_bug():\n    if {condition}: raise KeyError('no such axis')\n"


def write_case(project, condition, *whens, id="lib_1_a", **header):
    scenarios = {"test_bug": bug(*whens)}
    return project.case(id, scenarios, failing(condition), dependencies=["jax", "lib"], **header)


def whens_of(path):
    return [rule.when.text for rule in load_case(path).scenarios[0].known_failures]


def test_a_fix_narrows_one_rule_and_the_bug_stays_guarded(project):
    path = write_case(project, "jax.release < (0, 7)", "")
    one_line = f"# known_failures = [{{ {NARROW} }}]"
    text = path.read_text().replace(
        one_line, f"# known_failures = [\n#   {{ {NARROW} }},  # why\n# ]"
    )
    before = b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()
    path.write_bytes(before)
    project.run(*ALL, code=1)
    shown = project.jaxbugs("accept", "--dry-run", code=0).stdout
    assert '+#   { when = "jax<0.7.0"' in shown and path.read_bytes() == before
    assert project.jaxbugs("accept", code=0).stdout == shown.replace("Would rewrite", "Rewrote")
    assert path.read_bytes() == before.replace(b"{ raises", b'{ when = "jax<0.7.0", raises')
    project.run(*ALL, code=0)
    assert "has no news" in project.jaxbugs("accept", code=0).stdout
    project.index.publish_jax("0.8.0", "2025-10-10", "release = (0, 1)")
    [returned] = project.run("--jax", "0.8.0", code=1)
    assert (returned["status"], returned["news"]) == ("reproduced", "regressed")


def test_a_companion_masked_cells_and_changed_failures_in_one_run(project):
    table = 'reported = ["jax==0.6.0", "lib==1.0"]'
    companion = write_case(project, "lib.__version__ == '1.0'", "", table=table)
    code = """
        import jax
        def test_bug():
            raise KeyError("no such axis") if jax.release < (0, 7) else TypeError(f"at {id(jax)}")
        def test_control():
            assert jax.release >= (0, 6), "too old"
    """
    masked = project.case(
        "lib_2_b", {"test_bug": bug(""), "test_control": 'role = "control"'}, code
    )
    columns = ("--jax", "0.5.0,0.6.0,0.7.0,reported")
    project.jaxbugs("run", *columns, "--out", "out", code=1)
    project.jaxbugs("accept", "out/results.json", code=0)
    assert whens_of(companion) == ["lib<2.0"]
    changed, control = (list(map(str, s.known_failures)) for s in load_case(masked).scenarios)
    assert changed == [
        '{ when = "jax>=0.7.0", raises = "TypeError", match = \'at\' }',
        f"{{ {NARROW} }}",
    ]
    assert control == [
        '{ when = "jax>=0.5.0,<0.6.0", raises = "AssertionError", match = \'too old\' }'
    ]
    after = statuses(project.run(*columns, code=0), "case", "scenario", "column")
    assert after["lib_2_b", "test_bug", "0.5.0"] == "masked"


def test_a_case_that_changed_since_the_run_stops_every_write(project):
    first = write_case(project, "False", "")
    second = write_case(project, "False", "", id="lib_2_b")
    project.run("--jax", "0.6.0", code=1)
    second.write_text(second.read_text() + "# An edit.\n")
    assert "lib_2_b.py: has changed since the run" in project.jaxbugs("accept", code=2).stderr
    assert whens_of(first) == whens_of(second) == [""]
    project.jaxbugs("accept", "lib_1", code=0)
    assert (whens_of(first), whens_of(second)) == (["jax<0.6.0"], [""])
    first.unlink()
    assert "'lib_1_a', which is not in cases" in project.jaxbugs("accept", code=2).stderr


def test_a_missing_package_is_not_accepted_as_the_bug(project):
    path = project.case("lib_1_a", {"test_bug": bug("")}, "def test_bug(): import absent")
    before = path.read_text()
    project.run_here(code=1)
    assert "only misses an import" in project.jaxbugs("accept", code=1).stderr
    assert path.read_text() == before


def test_results_that_cannot_be_read_get_a_sentence(project):
    assert "reports/results.json: cannot be read" in project.jaxbugs("accept", code=2).stderr
    project.write("other.json", json.dumps({"results": []}))
    assert "other.json: has no" in project.jaxbugs("accept", "other.json", code=2).stderr
