"""`--compare output` and `--compare time`: changes that raise nothing."""

import json

import pytest

pytestmark = pytest.mark.shares_environments

WRONG = """
    import jax, random
    print("jax", jax.__version__, "draw", random.random())
    slopes = {"0.5.0": "Array(1., dtype=float32)", "0.6.0": 1.0000001, "0.7.0": 8.0}
    print("slope", slopes[jax.__version__])
"""


def test_run_and_bisect_show_where_the_output_changed(project):
    project.write("s.py", WRONG)
    printed = project.jaxbugs("run", "s.py", "--jax", "0.6.0,0.7.0", code=0).stdout
    assert "> slope 8.0" in printed and "slope 1.0000001\n" in project.results()[0]["printed"]
    printed = project.jaxbugs("bisect", "s.py", "--compare", "output", code=0).stdout
    assert printed.count("The output changed") == 1 and "between 0.6.0 and 0.7.0" in printed
    assert "> slope 1.0000001" in printed and "> slope 8.0" in printed
    assert "noise: 'jax 0.5.0 draw" in printed and "ixed" not in printed


def test_no_change_comes_with_what_was_left_out_or_is_cannot_tell(project):
    code = """
        import jax, random, uuid
        def test_beside_an_id(): print(uuid.uuid4(), "loss", jax.release[1] * 1.5)
        def test_steady(): print("jax", jax.__version__, "drew", random.random(), "of", 3)
        def test_noise(): print("loss", random.uniform(1, 2))
    """
    project.write("s.py", code)
    bisect = ("bisect", "s.py", "--compare", "output", "--from", "0.6.0")
    answer = json.loads(project.jaxbugs(*bisect, "--json", code=3).stdout)
    assert [change["scenario"] for change in answer["changes"]] == ["test_beside_an_id"]
    [doubt] = answer["cannot_tell"]
    assert doubt.startswith("test_noise from 0.6.0 to 0.7.0: no steady value")
    steady = answer["scope"]["test_steady"]
    assert steady["same_values"] == 1
    assert [gap["why"] for gap in steady["uncompared"]] == ["noise", "label"]
    check = ("check", "s.py", "--compare", "output", "--jax", "0.6.0", "--fix", "jax==0.7.0")
    said = project.jaxbugs(*check, "--scenario", "test_steady", code=1).stdout
    assert "(left out: label, noise)" in said and "as noise: 'jax 0.6.0 drew" in said
    assert "cannot tell" in project.jaxbugs(*check, "--scenario", "test_noise", code=3).stdout


def test_a_time_that_rounds_to_zero_cannot_tell(project):
    project.write("s.py", 'import jax\nprint("took 0.00 s")')
    said = project.jaxbugs("bisect", "s.py", "--compare", "time", "--from", "0.6.0", code=3).stdout
    assert "too few digits" in said and "No change" not in said


def test_a_changed_output_is_fixed_only_if_the_user_says_what_is_right(project):
    project.write("s.py", WRONG)
    check = ("check", "s.py", "--jax", "0.5.0", "--compare", "output", "--json", "--fix")
    project.jaxbugs(*check, "jax==0.6.0", code=1)
    [compared] = json.loads(project.jaxbugs(*check, "jax==0.7.0", code=3).stdout)["compared"]
    assert compared["changed"] and "slope 8.0" in compared["after"]["printed"]
    project.jaxbugs(*check, "jax==0.7.0", "--expect", "slope 8", code=0)
    project.jaxbugs(*check, "jax==0.7.0", "--expect", "slope 9", code=1)


def test_a_slowdown_is_followed_and_its_timed_runs_are_alone(project, tmp_path):
    log = tmp_path / "log"
    code = f"""
        import jax, time
        open({str(log)!r}, "a").write("(")
        time.sleep(0.05)
        open({str(log)!r}, "a").write(")")
        print("steps 7, cost", 40 if jax.release == (0, 6, 0) else 1)
    """
    project.write("s.py", code)
    flags = ("--compare", "time", "--metric", r"cost (\d+)", "--json")
    changes = json.loads(project.jaxbugs("bisect", "s.py", *flags, code=0).stdout)["changes"]
    found = [(c["after"]["version"], c["time"]["pace"], c["time"]["ratio"]) for c in changes]
    assert found == [("0.6.0", "slower", 40), ("0.7.0", "faster", 1 / 40)]
    assert "((" not in log.read_text()[6:]
    project.jaxbugs("check", "s.py", "--fix", "jax==0.7.0", *flags, code=0)
    project.jaxbugs("check", "s.py", "--fix", "jax==0.7.0", *flags, "--factor", "90", code=1)


def test_a_leak_is_followed_and_a_few_megabytes_are_no_change(project):
    code = """
        import jax
        size = {(0, 5, 0): 1, (0, 6, 0): 40}.get(jax.release, 5)
        kept = [b"x" * size * 10**6 for step in range(5)]
    """
    project.write("s.py", code)
    flags = "s.py", "--compare", "memory"
    changes = json.loads(project.jaxbugs("bisect", *flags, "--json", code=0).stdout)["changes"]
    found = [(each["after"]["version"], each["memory"]["change"]) for each in changes]
    assert found == [("0.6.0", "more memory"), ("0.7.0", "less memory")]
    assert changes[0]["memory"]["after"] == pytest.approx([200] * 3, abs=20)
    said = project.jaxbugs("check", *flags, "--jax", "0.6.0", "--fix", "jax==0.7.0", code=0).stdout
    assert "took up to 64 MB against 2" in said and "takes 2 times less memory" in said
    assert "--compare time" in project.jaxbugs("bisect", *flags, "--metric", "(1)", code=2).stderr


def test_timings_that_scatter_cannot_tell(project, tmp_path):
    code = f"""
        with open({str(tmp_path / "log")!r}, "a") as file:
            file.write("x")
            print("took", [1, 30, 2, 50, 9, 1, 70][file.tell() % 7], "ms")
    """
    project.write("s.py", code)
    printed = project.jaxbugs("bisect", "s.py", "--compare", "time", "-j1", code=3).stdout
    assert "Cannot tell" in printed and "Slower" not in printed and "No change" not in printed


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (["--factor", "3"], "add --compare time"),
        (["--compare", "time", "--factor", "1"], "above 1"),
        (["--compare", "time", "--metric", "took"], "has no group"),
    ],
)
def test_bad_flags_get_a_sentence(project, flags, told):
    assert told in project.jaxbugs("bisect", "s.py", *flags, code=2).stderr
