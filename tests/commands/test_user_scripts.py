"""Scripts and notebooks run as their own tools would run them, and a pass means that they ran."""

import pytest

from support.notebooks import notebook
from support.project import by, commit_all, statuses, write_checkout
from support.releases import python_with

pytestmark = pytest.mark.shares_environments


def run_files(project, files, *flags, **options):
    paths = [project.write(f"mine/{name}", text) for name, text in files.items()]
    return project.run_here(*paths, *flags, **options)


def test_a_file_in_which_nothing_ran_is_no_pass(project):
    files = {
        "uncalled.py": "x = list()\nprint(x)\ndef reproduce(): assert False",
        "misspelt.py": "def main(): assert False\nif __name__ == 'main': main()",
        "twice.py": "def test_a(): assert False\ndef test_a(): pass",
        "leftover.py": "def plot(): assert False\nassert True",
        "crashes.py": "x = 1 / 0\ndef unused(): pass",
    }
    results = by(run_files(project, files, code=0), "case", "scenario")
    assert {key: result["status"] for key, result in results.items()} == {
        ("uncalled", "main"): "skipped",
        ("misspelt", "main"): "skipped",
        ("twice", "test_a"): "passed",
        ("twice", "test_a@1"): "skipped",
        ("leftover", "main"): "passed",
        ("crashes", "main"): "failed",
    }
    assert "nothing calls reproduce()" in results["uncalled", "main"]["detail"]
    summary = (project.folder / "reports" / "summary.md").read_text()
    assert "leftover.py was read as a script" in summary and "calls plot()" in summary


def test_spawned_workers_find_the_files_functions(project):
    body = """
        import multiprocessing
        def double(x): return 2 * x
        def {name}():
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                assert pool.map_async(double, [1]).get(60) == [2]
        if __name__ == "__main__": {name}()
    """
    files = {"my tests.py": body.format(name="test_a"), "script.py": body.format(name="main")}
    assert {result["status"] for result in run_files(project, files, code=0)} == {"passed"}


def test_late_errors_count_unless_the_file_took_care_of_them(project):
    code = """
        import asyncio, threading, time
        from concurrent.futures import ThreadPoolExecutor
        def boom(): raise KeyError("late")
        async def task(): boom()
        def test_thread(): threading.Thread(target=boom).start()
        def test_after_the_end(): threading.Timer(0.3, boom).start()
        def test_future():
            with ThreadPoolExecutor() as pool: pool.submit(boom)
        def test_task():
            async def forget(): asyncio.ensure_future(task()); await asyncio.sleep(0.01)
            asyncio.run(forget())
        def test_read_future():
            with ThreadPoolExecutor() as pool: assert pool.submit(boom).exception()
        def test_thread_exits(): threading.Thread(target=exit).start()
    """
    results = run_files(project, {"late.py": code}, "--raises", "KeyError", code=0)
    assert statuses(results, "scenario") == {
        **dict.fromkeys(
            ["test_thread", "test_after_the_end", "test_future", "test_task"], "reproduced"
        ),
        **dict.fromkeys(["test_read_future", "test_thread_exits"], "passed"),
    }
    assert results[0]["detail"] == "KeyError: 'late' (in a thread)"


@pytest.mark.real_jax
def test_a_callback_that_nobody_waits_for_fails_its_scenario(project):
    code = """
        import jax, jax.numpy as jnp
        jax.config.update("jax_num_cpu_devices", 2)
        def refuse(x): raise KeyError("from the host")
        step = jax.pmap(lambda x: jax.pure_callback(refuse, jax.typeof(x), x @ x))
        def test_dropped(): step(jnp.ones((2, 600, 600)))
        def test_expected():
            try: step(jnp.ones((2, 600, 600))).block_until_ready()
            except Exception: return
            assert False
    """
    with python_with("0.7.2") as python:
        results = project.run(
            project.write("late.py", code), "--use-env", python, "--backend", "cpu"
        )
    assert statuses(results, "scenario") == {"test_dropped": "failed", "test_expected": "passed"}
    assert "from the host" in results[0]["detail"]


def test_a_script_reads_the_files_that_it_names_and_cannot_spoil_them(project):
    data = project.write("data/x.txt", "one")
    code = "print(open('data/x.txt').read())\nopen('data/x.txt', 'w'), open('litter', 'w')"
    [result] = project.run_here(project.write("s.py", code), code=0)
    assert (result["status"], result["printed"]) == ("passed", "one\n")
    assert data.read_text() == "one" and not (project.folder / "litter").exists()


def test_a_folder_cannot_stand_in_for_the_columns_package(project):
    project.write("mine/jax/__init__.py", "release = (9,)")
    project.write("mine/s.py", "import jax\nassert jax.release > (1,)")
    [result] = project.run("mine/s.py", "--jax", "0.5.0", code=3)
    assert result["status"] == "error" and "mine/jax/__init__.py, not from" in result["detail"]


def test_what_a_helper_imports_is_installed(project):
    project.write("helper.py", "import lib")
    [result] = project.run(project.write("s.py", "import helper"), "--jax", "0.5.0", code=0)
    assert (result["status"], result["packages"]["lib"]) == ("passed", "1.0")
    assert not (project.folder / "__pycache__").exists()


@pytest.mark.parametrize(("name", "heading"), [("uv.toml", ""), ("pyproject.toml", "[tool.uv]\n")])
def test_the_users_overrides_do_not_change_a_column(project, name, heading):
    del project.env["UV_NO_CONFIG"]
    project.write(name, f'{heading}override-dependencies = ["jax==0.7.0", "lib==3.0"]')
    [result] = project.run(project.write("s.py", "import jax, lib"), "--jax", "0.5.0", code=0)
    assert result["packages"] == {"jax": "0.5.0", "jaxlib": "0.5.0", "lib": "1.0"}


def test_a_scripts_uv_sources_are_followed_but_not_for_jax(project):
    fork = write_checkout(project.folder / "fork", "lib", "1.0", "is_fork = True")
    commit_all(fork)
    for source in ('{ path = "fork" }', f'{{ git = "{fork.as_uri()}", branch = "main" }}'):
        header = (
            f'dependencies = ["lib"]\n[tool.uv.sources]\nlib = {source}\njax = {{ path = "x" }}'
        )
        lines = ["/// script", *header.split("\n"), "///"]
        project.write("s.py", "".join(f"# {line}\n" for line in lines) + "import lib\nlib.is_fork")
        printed = project.jaxbugs("run", "s.py", "--jax", "0.5.0", code=0).stdout
        assert project.results()[0]["status"] == "passed"
        assert "source for jax was left out" in printed


def test_a_notebook_keeps_the_columns_jax_and_a_failure_names_its_cell(project):
    cells = [
        "!pip install -q jax==0.7.0 \\\n  'lib>=3\n%matplotlib inline\n%env MODE=on",
        ["from google.colab import drive\n", "import asyncio, jax, os\n"],
        "%%bash\nexit 1",
        "%%time\nx = (7\n% 4)\nawait asyncio.sleep(0)\ndisplay(os.environ['MODE'])\nx",
        "for _ in 'a':\n    %timeit -n 3 y = jax.release\nassert y >= (0, 6), 'too old'",
    ]
    (project.folder / "bug.ipynb").write_text(notebook(*cells))
    printed = project.jaxbugs("run", "bug.ipynb", code=0).stdout
    old, new = project.results()
    assert (old["detail"], new["status"]) == ("AssertionError: too old (in cell 5)", "passed")
    assert 'bug.ipynb, cell 5", line 3' in old["output"]
    assert (new["printed"], new["packages"]["jax"]) == ("'on'\n3\n", "0.6.0")
    assert "Left out: `!pip install -q jax==0.7.0" in printed and "`%%bash` (cell 3)" in printed
