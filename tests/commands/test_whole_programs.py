"""A program runs with its arguments, its folder and its packages, and leaves that folder alone."""

import json

import pytest

from support.project import by

pytestmark = pytest.mark.shares_environments

FIT = """
    import json, pathlib, sys
    import jax
    from . import model
    settings = json.loads(pathlib.Path(sys.argv[1]).read_text())
    print(model.SCALE * int(pathlib.Path(settings["data"]).read_text()), sys.argv[2:])
    pathlib.Path(settings["data"]).write_text("spoilt")
    pathlib.Path("out").mkdir()
    pathlib.Path("out/loss.json").write_text(json.dumps({"loss": 1.5 + (jax.release >= (0, 6))}))
"""


@pytest.fixture
def survey(project):
    project.write("survey/__init__.py", "")
    project.write("survey/model.py", "SCALE = 2")
    project.write("survey/fit.py", FIT)
    project.write("settings.json", '{"data": "tables/x.txt"}')
    return project.write("tables/x.txt", "21")


def test_a_module_sees_a_file_that_only_its_config_names(project, survey):
    [result] = project.run(
        "-m", "survey.fit", "--jax", "0.5.0", "--", "settings.json", "--steps", "a b", code=0
    )
    assert (result["status"], result["printed"]) == ("passed", "42 ['--steps', 'a b']\n")
    assert result["command"].endswith("-- settings.json --steps 'a b'")
    assert survey.read_text() == "21" and not (project.folder / "out").exists()
    [kept] = (project.folder / "reports" / "written").rglob("loss.json")
    assert json.loads(kept.read_text()) == {"loss": 1.5}


def test_a_bisection_follows_a_written_file(project, survey):
    words = ["-m", "survey.fit", "--compare", "output", "--json", "--", "settings.json"]
    answer = project.jaxbugs("bisect", *words, code=0).stdout
    assert "loss = 1.5" in answer and "loss = 2.5" in answer


def test_a_large_file_is_copied_only_when_it_is_written(project):
    large = project.write("large.txt", "x" * 10_000_001)
    code = """
        import os, sys
        print(os.path.islink(sys.argv[1]))
        with open(sys.argv[1], "a") as file: file.write("y")
        print(os.path.islink(sys.argv[1]), os.path.getsize(sys.argv[1]))
    """
    [result] = project.run(project.write("s.py", code), "--jax", "0.5.0", "--", large, code=0)
    assert result["printed"] == "True\nFalse 10000002\n"
    assert large.stat().st_size == 10_000_001


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "\ufeffLib==1.0\r\njax==0.5.0\r\n"},
        {
            "pyproject.toml": '[project]\nname = "p"\nversion = "1"\ndependencies = ["jax", "lib"]',
            "uv.lock": 'version = 1\n[[package]]\nname = "lib"\nversion = "1.0"\n'
            'source = { registry = "https://index.invalid" }',
        },
    ],
    ids=["a list", "a lock"],
)
def test_the_project_gives_the_packages_and_the_column_gives_jax(project, files):
    for name, text in files.items():
        project.write(name, text)
    # No import line names it.
    script = project.write("s.py", "import jax, sys\n__import__(sys.argv[1])")
    [result] = project.run(script, "--jax", "0.6.0", "--", "lib", code=0)
    assert result["status"] == "passed"
    assert (result["packages"]["jax"], result["packages"]["lib"]) == ("0.6.0", "1.0")


def test_pins_that_do_not_fit_the_column_are_let_go(project):
    project.write("requirements.txt", "lib==9.9")
    results = project.run(project.write("s.py", "import jax, lib"), "--jax", "0.6.0", code=0)
    assert by(results, "scenario")["main"]["packages"]["lib"] == "2.0"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "-m", "absent"], "no module 'absent' is in this folder"),
        (["run", "-m", "survey.fit", "settings.json"], "put its arguments after --"),
        (["bisect"], "name a file or a case, or give -m MODULE"),
        (["run", "survey/fit.py", "survey/model.py", "--", "x"], "one script of your own"),
    ],
)
def test_words_that_name_no_one_program(project, survey, words, message):
    assert message in project.jaxbugs(*words, code=2).stderr
