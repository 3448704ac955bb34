"""`add`, `accept` and `bisect --write` share one idea of evidence, and change only that."""

import json
import sys

import pytest

from harness.corpus.loading import load_case

from support.project import write_checkout

pytestmark = pytest.mark.shares_environments

CONTROL = 'role = "control"'
PYTHON = "{}.{}".format(*sys.version_info)


def bug(*rules):
    return f'role = "bug"\nknown_failures = [{", ".join(rules)}]'


def key_error(when=""):
    return f'{{ when = "{when}", raises = "KeyError" }}' if when else '{ raises = "KeyError" }'


def write_case(project, condition, *rules, top="import os, jax, lib"):
    code = f"{top}\ndef test_bug():\n    if {condition}: raise KeyError('k')\ndef test_ok(): pass\n"
    scenarios = {"test_bug": bug(*rules), "test_ok": CONTROL}
    return project.case("lib_1_a", scenarios, code, dependencies=["jax", "lib"])


def whens_of(path):
    return [rule.when.text for rule in load_case(path).scenarios[0].known_failures]


def test_a_partial_bisection_keeps_the_rules_of_other_releases_and_of_the_gpu(project):
    rules = key_error("jax<0.5.2"), key_error("jax>=0.6"), '{ when = "backend==gpu", exit = 9 }'
    path = write_case(project, "jax.release < (0, 5, 2) or jax.release >= (0, 7)", *rules)
    project.jaxbugs("bisect", "lib_1", "--from", "0.6.0", "--write", code=0)
    assert whens_of(path) == ["jax<0.5.2", "jax>=0.7.0", "backend==gpu"]
    project.run("--jax", "0.5.0..0.7.0", code=0)


def test_releases_outside_from_and_to_keep_their_expectation(project):
    path = write_case(project, "jax.release != (0, 6, 0)", key_error())
    project.jaxbugs("bisect", "lib_1", "--from", "0.6.0", "--to", "0.6.0", "--write", code=0)
    assert whens_of(path) == ["jax<0.6.0", "jax>0.6.0"]


def test_bisecting_a_package_keeps_the_clause_on_jax(project):
    condition = "lib.__version__ == '1.0' and jax.release >= (0, 6)"
    path = write_case(project, condition, key_error("jax>=0.6"))
    project.jaxbugs("bisect", "lib_1", "--package", "lib", "--jax", "0.6.0", "--write", code=0)
    assert whens_of(path) == ["jax>=0.6 and lib<2.0"]
    project.run("--jax", "0.5.0..0.7.0", code=0)


@pytest.mark.parametrize("top", ["import absent", "from jax import absent", "1 / 0"])
def test_a_case_that_cannot_load_changes_no_rule(project, top):
    path = write_case(project, "True", key_error(), top=top)
    before = path.read_text()
    project.run("--jax", "0.6.0", code=1)
    assert "test_ok on 0.6.0 (cpu)" in project.jaxbugs("accept", code=1).stderr
    assert "left as it is" in project.jaxbugs("bisect", "lib_1", "--write", code=3).stdout
    assert path.read_text() == before
    assert not (project.folder / "evidence").exists()


def test_bisect_does_not_write_a_missing_import_as_the_bug(project):
    path = project.case("lib_1_a", {"test_bug": bug(key_error())}, "def test_bug(): import absent")
    assert "only misses an import" in project.jaxbugs("bisect", "lib_1", "--write", code=3).stdout
    assert whens_of(path) == [""]


@pytest.mark.parametrize("flags", [["--env", "WA=1"], ["--with", "./fork"], ["--with", "extra"]])
def test_a_run_with_overrides_that_no_rule_can_say_is_no_evidence(project, flags):
    project.index.publish("extra", "1.0", "2024-01-01")
    write_checkout(project.folder / "fork", "lib", "2.0", "")
    path = write_case(project, "False", key_error())
    project.run("--jax", "0.6.0", *flags, code=1)
    assert f"ran with {flags[0]}" in project.jaxbugs("accept", code=1).stderr
    project.jaxbugs("bisect", "lib_1", "--from", "0.7.0", "--write", *flags, code=3)
    assert whens_of(path) == [""]
    assert not (project.folder / "evidence").exists()


@pytest.mark.parametrize(
    ("flags", "whens"),
    [
        (["--with", "lib==3.0"], ["jax<0.6.0 and lib==3.0", "lib!=3.0"]),
        (["--python", PYTHON], [f"jax<0.6.0 and python=={PYTHON}", f"python!={PYTHON}"]),
    ],
)
def test_an_override_that_a_rule_can_say_changes_nothing_else(project, flags, whens):
    path = write_case(project, "False", key_error())
    project.run("--jax", "0.6.0", *flags, code=1)
    project.jaxbugs("accept", code=0)
    assert whens_of(path) == whens
    project.run("--jax", "0.6.0", *flags, code=0)


def test_add_on_a_checkout_names_the_failure_but_expects_it_nowhere(project):
    write_checkout(project.folder / "fork", "lib", "3.0", "broken = True")
    project.write("repro.py", "import lib\nassert not hasattr(lib, 'broken'), 'it is broken'")
    project.jaxbugs("add", "repro.py", "--with", "./fork", code=0)
    assert [r["status"] for r in project.run(code=0)] == ["passed"] * 2
    assert project.run("--with", "./fork", code=1)[0]["status"] == "reproduced"


def test_the_three_writers_agree(project):
    draft = write_case(project, "jax.release == (0, 6, 0)")
    text = draft.read_text()

    def rules_after(*commands):
        draft.write_text(text)
        (project.folder / "evidence" / "lib_1_a.toml").unlink(missing_ok=True)
        for command in commands:
            project.jaxbugs(*command.split())
        return list(map(str, load_case(draft).scenarios[0].known_failures))

    bounded = rules_after("bisect lib_1 --write")
    assert bounded == ["""{ when = "jax>=0.6.0,<0.7.0", raises = "KeyError", match = "'k'" }"""]
    assert rules_after("run --jax 0.5.0..0.7.0", "accept") == bounded
    seen_once = rules_after("bisect lib_1 --from 0.6.0 --to 0.6.0 --write")
    assert rules_after("run --jax 0.6.0", "accept") == seen_once
    draft.unlink()
    project.write("lib_1_a.py", text)
    project.jaxbugs("add", "lib_1_a.py", "--jax", "0.6.0", code=0)
    assert list(map(str, load_case(draft).scenarios[0].known_failures)) == seen_once


def test_evidence_is_kept_used_and_set_aside_with_the_code(project):
    path = write_case(project, "jax.release != (0, 6, 0)", key_error())
    record = project.folder / "evidence" / "lib_1_a.toml"
    project.run("--jax", "0.7.0", code=0)
    project.jaxbugs("accept", "--dry-run", code=0)
    assert not record.exists()
    project.jaxbugs("accept", code=0)
    row = '"jax==0.7.0 lib==3.0 python==3.11 backend==cpu" = ["reproduced", "passed"]\n'
    assert record.read_text().endswith(f"[seen]\n{row}")
    path.write_text(path.read_text().replace("A title", "Another title"))
    project.run("--jax", "0.6.0", code=1)
    project.jaxbugs("accept", code=0)
    # The pass on 0.6.0 does not clear the later release on which the bug was seen.
    assert whens_of(path) == ["jax<0.6.0", "jax>=0.7.0"]
    assert record.read_text().count("backend==cpu") == 2
    path.write_text(path.read_text().replace("def test_ok(): pass", "def test_ok(): return"))
    project.run("--jax", "0.5.0", code=0)
    project.jaxbugs("accept", code=0)
    assert "0.5.0" in record.read_text() and row not in record.read_text()
    record.write_text(record.read_text().replace("reproduced", "reproduce"))
    assert "lib_1_a.toml:7: unknown status" in project.jaxbugs("lint", code=1).stdout


def test_a_bisection_keeps_every_release_that_it_ran(project):
    write_case(project, "jax.release < (0, 6)", key_error())
    answer = json.loads(project.jaxbugs("bisect", "lib_1", "--write", "--json", code=0).stdout)
    rows = (project.folder / "evidence" / "lib_1_a.toml").read_text().splitlines()[6:]
    assert {row.split()[0] for row in rows} == {f'"jax=={version}' for version in answer["tested"]}
