"""`jaxbugs audit`: the pins that it reads, and that it says no more than runs showed."""

import json
import shutil
import sys
import venv

import pytest
from packaging.version import Version

from harness.expectations.defects import defects_among

from support.corpus import HISTORIES

FOCAL = "optax_1267_focal_loss_nan_gradient"
LDEXP = "jax_37992_ldexp_gradient_at_zero"


@pytest.fixture
def audit(project):
    shutil.rmtree(project.folder / "cases")

    def run(*arguments, **options):
        return json.loads(project.jaxbugs("audit", *arguments, "--json", **options).stdout)

    return run


def by_case(entries):
    return {entry["case"]: entry for entry in entries}


def test_bad_input_names_the_place(project, audit):
    project.write("pins.txt", "jax==0.6.2\noptax=>0.2\n")
    project.write("empty.txt", "# nothing\n")
    for arguments, message in [
        (["pins.txt"], "pins.txt:2: 'optax=>0.2' is not a pin"),
        (["empty.txt"], "empty.txt: names no package"),
        (["requirments.txt"], "requirments.txt: is no file"),
        (["jax==0.6.2", "--source", "gone"], "gone does not exist"),
        (["jax==0.6.2", "--ignore", "jax_1_"], "no file or case"),
        (["jax>=0.6", "--verify"], "add jax==VERSION"),
    ]:
        assert message in project.jaxbugs("audit", *arguments, code=2).stderr


def test_findings_come_silent_first_with_their_fix_and_an_upgrade(audit):
    answer = audit("jax==0.6.2", "optax==0.2.5", code=1)
    focal = by_case(answer["findings"])[FOCAL]
    assert (focal["evidence"], focal["fixed_in"]) == ("seen", {"optax": "0.2.6"})
    silent = ["silent-wrong" in each["tags"] for each in answer["findings"]]
    assert silent == sorted(silent, reverse=True) and len(set(silent)) == 2
    assert Version(answer["upgrade"]["jax"]) >= Version("0.12.1")
    after = by_case(audit(*(f"{n}=={v}" for n, v in answer["upgrade"].items()))["findings"])
    assert not {FOCAL, LDEXP} & set(after)
    assert set(by_case(answer["findings"])) - set(after) == set(answer["upgrade_clears"])


def test_what_the_runs_do_not_show_is_undecided_or_beyond(audit):
    assert by_case(audit("jax==0.7.1")["findings"])[LDEXP]["evidence"] == "inferred"
    future = audit("jax==9.0")
    assert {each["evidence"] for each in future["findings"]} == {"beyond"}
    assert "newer than any run" in by_case(future["undecided"])[LDEXP]["reason"]
    for loose in ("jax>=0.6", "jax==0.6.*", "jax==0.7.0.dev20250101"):
        answer = audit(loose, code=3)
        assert not answer["findings"] and not answer["clear"] and answer["undecided"]
    masked = by_case(audit("jax==0.12.1", "equinox==0.13.8", "diffrax==0.7.2")["undecided"])
    assert "masked" in masked["diffrax_512_breakpoint_leak"]["reason"]
    assert "needs lineax" in str(audit("equinox==0.11.4")["undecided"])


def test_no_finding_is_not_called_safe(project, audit):
    found = by_case(audit("optax==0.2.5")["findings"])
    ignoring = [word for id in found for word in ("--ignore", id)]
    said = project.jaxbugs("audit", "optax==0.2.5", *ignoring, code=0).stdout
    others = defects_among(history for id, history in HISTORIES.items() if id not in found)
    assert f"none of the {len(others)} known bugs" in said and "safe" not in said
    assert "pytest" in audit(sys.executable)["packages"]
    assert "pytest" in audit(env={"VIRTUAL_ENV": sys.prefix})["packages"]


def test_a_folder_is_audited_by_its_files_and_its_venv_against_our_corpus(project, audit):
    project.write("cases/cavity.py", "print('a case of fluid dynamics')")
    project.write("requirements.txt", "requests==2.32.3\n")
    venv.create(project.folder / ".venv", symlinks=True)
    [site] = project.folder.glob(".venv/lib/*/site-packages")
    project.write(site / "jax-0.4.32.dist-info/METADATA", "Name: jax\nVersion: 0.4.32\n")
    answer = audit(".", code=1)
    assert answer["files"] == ["requirements.txt", ".venv/bin/python"]
    assert (answer["known"], answer["corpus"]) == (
        sum(not history.awaits_a_gpu for history in HISTORIES.values()),
        {"bundled": True, "folder": None},
    )
    [yanked] = answer["yanked"]
    assert (yanked["package"], yanked["version"]) == ("jax", "0.4.32") and yanked["reason"]
    said = project.jaxbugs("audit", ".", code=1).stdout
    assert "Read requirements.txt and .venv/bin/python" in said and yanked["reason"][:20] in said
    assert LDEXP in project.jaxbugs("search", "ldexp", code=0).stdout


def test_an_unread_version_is_no_all_clear(project, audit):
    pins = "jax==0.4.34 ; sys_platform == 'win32'\nrequests==2.32.3\n"
    answer = audit("-", input=pins, code=3)
    assert (answer["verdict"], answer["clear"]) == ("cannot tell", [])
    assert [each["why"] for each in answer["unread"]] == ["another platform or python"]
    assert audit("-", input="requests==2.32.3", code=0)["verdict"] == "none found"


def test_ones_own_corpus_is_named_and_lock_records_its_yanks(project):
    project.case("jax_1_mine", {"test_a": 'role = "bug"'}, "def test_a(): pass")
    project.index.publish_jax("0.6.1", "2025-04-15", yanked="It eats\narrays")
    project.jaxbugs("lock", "--yanked", code=0)
    project.index.down = True
    said = project.jaxbugs("audit", "jax==0.6.1", code=0).stdout
    assert "only those in cases/" in said and "yanked by its publisher: It eats arrays." in said


def test_only_workarounds_that_work_are_offered(audit):
    found = by_case(
        audit("jax==0.5.3", "equinox==0.12.1", "diffrax==0.7.0", "brax==0.12.1")["findings"]
    )
    assert "EQX_ON_ERROR_BREAKPOINT_FRAMES" in str(found["diffrax_512_breakpoint_leak"])
    assert found["diffrax_512_breakpoint_leak"]["fixed_in"] == {}
    assert found["xla_48719_reduce_window_negative_padding"]["workarounds"] == []


def test_source_puts_used_apis_first_and_hides_none(project, audit):
    project.write(
        "src/a.py", "from jax import lax as L\nw = L\nraise SystemExit\nw.custom_root(1)\n"
    )
    project.write(
        "src/b.py", "import numpy as jnp\nimport jax\njnp.ldexp(1, 2)  # jax.numpy.ldexp\n"
    )
    project.write("src/broken.py", "import jax\ndef (")
    project.write("src/.venv/c.py", "import jax\njax.numpy.ldexp")
    plain, sourced = audit("jax==0.6.2"), audit("jax==0.6.2", "--source", "src")
    first, *others = sourced["findings"]
    assert (first["case"], first["used_at"]) == (
        "jax_24295_custom_root_integer_aux",
        ["src/a.py:4"],
    )
    assert not any(each["used_at"] for each in others)
    assert set(by_case(plain["findings"])) == set(by_case(sourced["findings"]))
    assert "broken.py:2" in str(sourced["notes"])


def test_the_terminal_leads_with_what_is_likely_or_ordinary_and_counts_the_rest(project, audit):
    def in_full(*arguments):
        said = project.jaxbugs("audit", "jax==0.6.2", *arguments, code=1).stdout
        firsts = (line.partition(" ")[0] for line in said.splitlines())
        return said, [word for word in firsts if word in HISTORIES]

    project.write("a.py", "import jax\njax.grad(lambda m: jax.numpy.ldexp(m, 3))\njax.nn.softmax")
    findings = by_case(audit("jax==0.6.2", "--source", "a.py", code=1)["findings"])
    assert (findings[LDEXP]["relevance"], findings[LDEXP]["marked_at"]) == ("likely", ["a.py:2"])
    said, shown = in_full("--source", "a.py")
    assert shown == [LDEXP] and f"Not shown: {len(findings) - 1} findings" in said
    assert "likely:     under grad" in said and "(on jax 0.6.2)" in said
    said, shown = in_full("--source", "a.py", "--all")
    assert set(shown) == set(findings) and shown[0] == LDEXP and "possible:   not seen" in said
    ordinary = {id for id, each in findings.items() if each["trigger"] == "ordinary"}
    assert set(in_full()[1]) == ordinary


def test_verify_settles_what_lies_between_two_runs(project):
    rule = 'role = "bug"\nknown_failures = [{ when = "jax<0.7", raises = "AssertionError" }]'
    for id, fixed in (("jax_1_long", 7), ("jax_2_short", 6)):
        code = f"import jax\ndef test_a(): assert jax.release >= (0, {fixed})"
        project.case(id, {"test_a": rule}, code)
    project.run("--jax", "0.5.0,0.7.0", code=0)
    project.jaxbugs("accept", code=0)
    before = json.loads(project.jaxbugs("audit", "jax==0.6.0", "--json", code=0).stdout)
    assert list(by_case(before["undecided"])) == ["jax_1_long", "jax_2_short"]
    after = json.loads(project.jaxbugs("audit", "jax==0.6.0", "--verify", "--json", code=1).stdout)
    assert [(each["case"], each["evidence"]) for each in after["findings"]] == [
        ("jax_1_long", "seen")
    ]
    assert (after["clear"], after["undecided"]) == (["jax_2_short"], [])


def test_verify_runs_the_bundled_cases_beside_a_folder_of_ones_own(project):
    project.case("lib_1_mine", {"test_a": 'role = "bug"'}, "def test_a(): pass")
    others = [word for id in HISTORIES if id != LDEXP for word in ("--ignore", id)]
    arguments = "jax==0.6.0", "--bundled", "--verify", "--json", *others
    answer = json.loads(project.jaxbugs("audit", *arguments).stdout)
    assert "when run here" in by_case(answer["findings"] + answer["undecided"])[LDEXP]["reason"]
