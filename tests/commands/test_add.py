"""`jaxbugs add`, from scripts, saved issues and a local stand-in for GitHub."""

import os
import pty
import subprocess
import sys

import pytest
from uv import find_uv_bin

from harness.corpus.editing.formatting import formatted
from harness.corpus.loading import load_case

from support.local_github import LocalGitHub
from support.paths import DATA
from support.project import case_text

pytestmark = pytest.mark.shares_environments

SAVED_ISSUE = (DATA / "saved_issue.md").read_text()
URL = "https://github.com/someone/lib/issues/41"
PATH = "/repos/someone/lib/issues/41"
ISSUE = {
    "title": "It breaks",
    "html_url": URL,
    "created_at": "2025-05-01T00:00:00Z",
    "body": "```python\r\nimport jax\r\nraise KeyError('no such axis')\r\n```",
}


def only_case(project):
    [path] = (project.folder / "cases").iterdir()
    assert formatted(path.read_text()) == path.read_text()
    return load_case(path)


def no_case(project):
    return not list((project.folder / "cases").iterdir())


def rules(case):
    return {scenario.name: list(map(str, scenario.known_failures)) for scenario in case.scenarios}


def run_alone(project, case):
    env = project.env | {"UV_CACHE_DIR": str(project.cache / "alone")}
    command = [find_uv_bin(), "run", "--python", sys.executable, case.path]
    return subprocess.run(command, env=env, cwd=project.folder, capture_output=True, text=True)


@pytest.fixture
def github(project):
    with LocalGitHub() as served:
        project.env |= {"GITHUB_API_URL": served.url, "GITHUB_TOKEN": "", "GH_TOKEN": ""}
        yield served


def test_a_saved_issue_becomes_a_case_that_reproduces_with_and_without_the_harness(project, index):
    index.publish("pyyaml", "6.0", "2024-01-01")
    project.write("issue.md", SAVED_ISSUE)
    rating = "--trigger", "Unusual", "--upstream", "fixed"
    done = project.jaxbugs("add", "issue.md", "--yes", "--tag", "crash", *rating, code=0)
    case = only_case(project)
    assert (case.rating.trigger, case.rating.upstream) == ("unusual", "fixed")
    assert case.id == "lib_41_solving_fails_input_empty"
    assert (case.issue, case.tags) == (URL, ("crash",))
    assert case.title == "Solving fails when the input is empty."
    assert case.dependencies == ("jax", "lib", "pyyaml")
    assert case.reported == ("jax==0.6.0", "lib==1.0", "pyyaml==6.0")
    assert case.scenarios[0].env == {"JAX_STRICT": "1"}
    assert rules(case) == {
        "test_reproducer": ["{ raises = \"ValueError\", match = 'buffer.*in.*is empty' }"],
        "test_without_the_variables": [],
    }
    no_fix, no_lock = done.stdout.partition("still wants:\n")[2].splitlines()
    assert "names no fix" in no_fix
    assert no_lock == "  locks/: has no pins for this case; run `jaxbugs lock`."
    statuses = [r["status"] for r in project.run("--jax", "reported", code=0)]
    assert statuses == ["reproduced", "passed"]
    # lib 1.0 is older than the era of jax 0.6.0, and the variable must be set.
    assert "ValueError: buffer" in run_alone(project, case).stderr


def test_a_draft_keeps_its_header_and_gains_what_the_run_showed(project):
    scenarios = {
        "test_bug": '# The trigger.\nrole = "bug"\nenv = { STRICT = "1" }\nrepeat = 2',
        "test_control": 'role = "control"',
        "test_advice": 'role = "workaround"',
    }
    code = """
        import lib

        def test_bug():
            assert not lib.strict, "the answer is wrong " + "and very long " * 9

        def test_control():
            assert not lib.strict

        def test_advice():
            raise KeyError("still broken")
    """
    project.index.publish("lib", "4.0", "2025-09-01", "import os; strict = os.getenv('STRICT')")
    table = f'issue = "{URL}"\nreported = ["jax==0.5.0", "lib==4.0"]'
    text = case_text(scenarios, code, dependencies=["jax", "lib"], table=table)
    project.write("lib_41_strict.py", text)
    done = project.jaxbugs("add", "lib_41_strict.py", code=0)
    case = only_case(project)
    kept = iter(case.source.splitlines())
    assert all(line in kept for line in text.partition('"""')[0].splitlines())
    assert max(map(len, case.source.splitlines())) <= 100
    assert "The workaround test_advice fails too" in done.stdout
    assert "cases/lib_41_strict.py:" not in done.stdout
    assert [bool(each) for each in rules(case).values()] == [True, False, True]
    # lib 4.0 is newer than the era, and reads the variable when it is imported.
    assert "AssertionError: the answer is wrong" in run_alone(project, case).stderr


@pytest.mark.parametrize(
    ("header", "lib"),
    [
        ('dependencies = ["JAX==0.6.0", "lib == 1.0"]', "1.0"),
        ('dependencies = ["jax>=0.5,<0.7", "lib"]', "2.0"),
        ('dependencies = ["jax", "lib"]\n[tool.uv]\nexclude-newer = "2025-04-15"', "1.0"),
        (
            'dependencies = ["jax", "lib==1.0"]\n[tool.uv]\n'
            'exclude-newer = 2025-12-01T00:00:00Z\nconstraint-dependencies = ["jax==0.6.0"]',
            "1.0",
        ),
    ],
)
def test_a_script_is_reported_on_the_versions_of_its_own_header(project, header, lib):
    lines = "".join(f"# {line}\n" for line in ["/// script", *header.split("\n"), "///"])
    code = "import jax, lib\nraise KeyError(f'on {jax.__version__} with {lib.__version__}')\n"
    project.write("repro.py", lines + code)
    done = project.jaxbugs("add", "repro.py", code=0)
    case = only_case(project)
    assert case.reported[0] == "jax==0.6.0" and "==" not in str(case.dependencies)
    assert f"on 0.6.0 with {lib}" in run_alone(project, case).stderr, done.stdout
    [reported, latest] = project.run("--jax", "reported,latest")
    assert (reported["packages"]["lib"], latest["packages"]["lib"]) == (lib, "3.0")


def test_a_range_that_no_release_fits_is_refused(project):
    project.write("repro.py", '# /// script\n# dependencies = ["jax>9"]\n# ///\n1 / 0\n')
    assert "no release fits jax>9" in project.jaxbugs("add", "repro.py", code=2).stderr


def test_flags_supply_what_a_script_does_not_say(project):
    (project.folder / "cases").rmdir()
    code = """
        import os, lib
        def test_crash(): os.environ["MODE"] == "a=b" and lib.__version__ == "1.0" and os.abort()
        def test_fine(): pass
        def test_other_way(): pass
        test_crash()
    """
    project.write("my repro.py", code)
    flags = ["--jax", "0.6", "--with", "lib==1.0", "--env", "MODE=a=b", "--issue", URL]
    flags += ["--control", "test_fine", "--workaround", "test_other_way", "--name", "lib_41_abort"]
    project.jaxbugs("add", "my repro.py", *flags, code=0)
    case = only_case(project)
    assert (case.id, case.reported) == ("lib_41_abort", ("jax==0.6.0", "lib==1.0"))
    assert [scenario.role for scenario in case.scenarios] == ["bug", "control", "workaround"]
    assert case.scenarios[0].known_failures[0].signal == ("SIGABRT",)
    again = project.jaxbugs("add", "my repro.py", *flags, code=2)
    assert "cases/lib_41_abort.py: exists already" in again.stderr
    assert only_case(project).source == case.source


@pytest.mark.parametrize(("newest", "limit"), [(12, "<3.13"), (11, "")])
def test_python_is_limited_only_where_no_column_needs_more(project, index, newest, limit):
    index.publish("jaxlib", "0.5.0", "2025-01-10", tag=f"cp3{newest}-cp3{newest}-win32")
    index.publish("jaxlib", "0.7.0", "2025-07-10", tag="cp312-cp312-win32")
    index.publish("jaxlib", "0.7.0", "2025-07-10", tag="cp314-cp314-win32")
    project.write("repro.py", "raise KeyError('k')")
    done = project.jaxbugs("add", "repro.py", "--jax", "0.5.0", code=0)
    assert only_case(project).requires_python == limit
    assert ("uv run --python 3.11" in done.stdout) == (not limit)


def test_a_file_that_appears_during_the_run_is_not_overwritten(project):
    rival = project.folder / "cases" / "repro.py"
    project.write("repro.py", f"open({str(rival)!r}, 'w').write('mine')\nraise KeyError('x')")
    project.jaxbugs("add", "repro.py", code=2)
    assert [path.read_text() for path in rival.parent.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("code", "flags", "reason"),
    [
        ("print(1)", [], "no bug scenario failed"),
        ("import jax.gone", [], "only misses an import"),
        ("print(undefined)", [], "looks incomplete"),
        ("1 / 0\ndef test_a(): pass", [], "fails before test_a starts"),
        (
            "def test_a(): 1 / 0\ndef test_b(): 1 / 0",
            ["--control", "test_b"],
            "control test_b fails",
        ),
    ],
)
def test_a_run_that_shows_no_bug_writes_no_case(project, code, flags, reason):
    project.write("repro.py", code)
    assert reason in project.jaxbugs("add", "repro.py", *flags, code=1).stderr
    assert no_case(project)


def test_another_exception_than_the_reported_one_is_kept_as_a_draft(project):
    project.write("issue.md", "```python\nraise KeyError(1)\n```\n```\nTypeError: float0\n```")
    done = project.jaxbugs("add", "issue.md", "--yes", code=1)
    assert "but the report shows TypeError" in done.stderr
    assert no_case(project)
    project.jaxbugs("add", "reports/drafts/issue.py", code=0)
    assert only_case(project).scenarios[0].known_failures[0].raises == ("KeyError",)


def test_the_rest_of_a_pip_freeze_is_tried_when_the_era_shows_nothing(project, index):
    index.publish(
        "top", "1.0", "2025-01-01", "import lib\nok = lib.__version__ > '2'", requires=["lib"]
    )
    body = "```python\nimport top\nassert top.ok, 'not ok'\n```\n```\njax==0.6.0\nlib==1.0\n```"
    project.write("issue.md", body)
    project.jaxbugs("add", "issue.md", "--yes", code=0)
    assert only_case(project).reported == ("jax==0.6.0", "lib==1.0")


@pytest.mark.parametrize(
    ("answers", "code"), [(None, 2), (b"n\n", 2), (b"y\nn\n", 2), (b"y\ny\n", 0)]
)
def test_code_from_an_issue_runs_only_after_a_yes(project, index, answers, code):
    mark = project.folder / "ran"
    body = f"import lib\nopen({str(mark)!r}, 'w')  # \x1b[2K\nraise KeyError('k')"
    project.write("issue.md", f"```python\n{body}\n```")
    if answers is None:
        done = project.jaxbugs("add", "issue.md", input="y\ny\n", code=code)
        assert "pass --yes" in done.stderr
    else:
        keyboard, terminal = pty.openpty()
        os.write(keyboard, answers)
        done = project.jaxbugs("add", "issue.md", stdin=terminal, input=None, code=code)
        os.close(keyboard), os.close(terminal)
    assert "# \\x1b[2K" in done.stdout
    assert "guessed from the issue: jax, lib" in done.stdout
    assert mark.exists() == bool(index.requests) == (code == 0)


@pytest.mark.parametrize(
    ("name", "text", "flags", "sentence"),
    [
        ("a.py", "def f(:", [], "a.py:1: is not valid Python"),
        ("a.md", "It crashes.", [], "a.md: has no block of valid Python"),
        ("a.py", "1 / 0", ["--name", "../out"], "--name: '../out' is not an id"),
        ("a.py", "def test_a(): pass", ["--control", "test_b"], "did you mean 'test_a'?"),
        ("a.py", "1 / 0", ["--env", "X"], "write NAME=VALUE"),
        ("a.py", "1 / 0", ["--jax", "0.6.5"], "did you mean '0.6.0'?"),
        ("a.py", "import a", [], "imports a file beside it"),
    ],
)
def test_bad_input_gets_one_sentence(project, name, text, flags, sentence):
    project.write(name, text)
    [line] = project.jaxbugs("add", name, *flags, code=2).stderr.splitlines()
    assert sentence in line
    assert no_case(project)


def test_a_url_gives_the_title_and_the_release_of_its_date(project, github):
    title = 'It """\nimport os \\N breaks\x1b"'
    github.answers[PATH] = 200, ISSUE | {"title": title}, {}
    project.jaxbugs("add", f"{URL}#issuecomment-1", "--yes", env={"GH_TOKEN": "a-token"}, code=0)
    case = only_case(project)
    assert (case.issue, case.reported) == (URL, ("jax==0.6.0",))
    assert case.title == 'It """ import os \\N breaks ".'
    assert github.requests == [(PATH, "Bearer a-token")]


def test_the_token_follows_a_transfer_but_not_to_another_host(project, github):
    with LocalGitHub() as elsewhere:
        moved = "/repositories/5/issues/9"
        github.answers[PATH] = 301, {}, {"Location": moved}
        github.answers[moved] = 307, {}, {"Location": elsewhere.url + moved}
        elsewhere.answers[moved] = 200, ISSUE | {"html_url": URL.replace("41", "9")}, {}
        done = project.jaxbugs("add", URL, env={"GITHUB_TOKEN": "a-token"}, code=2)
        assert 'issues/9"' in done.stdout
        assert [token for _, token in github.requests] == ["Bearer a-token"] * 2
        assert elsewhere.requests == [(moved, None)]
        other = project.jaxbugs("add", f"{elsewhere.url}/someone/lib/issues/41", code=2)
        assert "is not a GitHub issue" in other.stderr
        assert len(elsewhere.requests) == 1


SPENT = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1700000000"}


@pytest.mark.parametrize(
    ("answer", "code", "sentence"),
    [
        ((401, {"message": "Bad credentials"}, {}), 2, "refused the token"),
        ((403, {"message": "Resource not accessible"}, {}), 2, "denied access"),
        ((404, {"message": "Not Found"}, {}), 2, "no such issue, or it is private"),
        ((410, {"message": "This issue was deleted"}, {}), 2, "was deleted"),
        ((403, {}, SPENT), 3, "try again after 22:13 UTC, or set GITHUB_TOKEN"),
        ((429, {}, {"retry-after": "30"}), 3, "try again in 30 seconds"),
        ((403, {"message": "You have exceeded a secondary rate limit"}, {}), 3, "in a minute"),
        ((503, {}, {}), 3, "HTTP 503"),
        ((200, [], {}), 3, "is not an issue"),
        ((200, ISSUE | {"body": None}, {}), 2, "has no block of valid Python"),
    ],
)
def test_githubs_errors_get_one_sentence(project, github, answer, code, sentence):
    github.answers[PATH] = answer
    [line] = project.jaxbugs("add", URL, "--yes", code=code).stderr.splitlines()
    assert URL in line and sentence in line
    assert len(github.requests) == 1


def test_the_comments_are_read_page_by_page_and_their_advice_is_tested(project, github):
    body = "```python\nimport os, jax\nif not os.getenv('JAX_SAFE'): {}['axis']\n```"
    github.answers[PATH] = 200, ISSUE | {"body": f"{body}\nKeyError: 'axis'", "comments": 3}, {}
    first, second = f"{PATH}/comments?per_page=100", "/repositories/5/issues/41/comments?page=2"
    useless = {"body": "Try this:\n```python\nimport jax\n{}['other']\n```"}
    github.answers[first] = 200, [useless], {"Link": f'<{github.url}{second}>; rel="next"'}
    advice = [
        {"body": "Set JAX_SAFE=1."},
        {"body": "Or:\n```python\nimport jax\n{}.get('axis')\n```"},
    ]
    github.answers[second] = 200, advice, {}
    shown = project.jaxbugs("add", URL, "--yes", code=0).stdout
    assert "{}['other']" in shown.partition("Ran on")[0]
    scenarios = only_case(project).scenarios
    assert [(s.role, s.env) for s in scenarios[1:]] == [
        ("workaround", {}),
        ("workaround", {"JAX_SAFE": "1"}),
    ]
