"""Eras, pins, locks, interpreters and index settings, against a real local index."""

import shutil
import sys

import pytest

from support.local_index import LocalIndex
from support.project import by, statuses

PASSES = {"test_a": 'role = "bug"'}, "import jax, lib\ndef test_a(): pass"


def add_case(project, id="lib_1_x", dependencies=("jax", "lib"), table=""):
    project.case(id, *PASSES, dependencies=dependencies, table=table)


def lib_versions(results):
    return {result["column"]: result["packages"]["lib"] for result in results}


def built(project):
    return sorted(path.parent for path in project.cache.glob("environments/*/pyvenv.cfg"))


def test_companions_follow_the_era_and_equal_pins_share_an_environment(project):
    project.index.publish_jax("0.6.1", "2025-04-15", yanked=True)
    project.index.publish_jax("0.10.0", "2025-09-01", jaxlib=False)
    project.index.publish("jaxlib", "0.10.0", "2026-06-01")
    project.index.publish_jax("0.11.0", "2025-10-01")
    project.index.publish("lib", "4.0", "2025-11-01")
    add_case(project)
    add_case(project, "lib_2_y", ["lib"])
    versions = lib_versions(project.run("--jax", "0.6.0..0.10,latest", code=0))
    assert versions == {"0.6.0": "2.0", "0.7.0": "3.0", "0.10.0": "3.0", "latest": "4.0"}
    assert len(built(project)) == 4


def test_a_yanked_release_that_is_named_runs_with_its_yanked_jaxlib(project):
    project.index.publish_jax("0.6.1", "2025-04-15", jaxlib=False, yanked=True)
    project.index.publish("jaxlib", "0.6.1", "2025-04-15", yanked=True)
    add_case(project)
    [result] = project.run("--jax", "0.6.1", "--backend", "cpu", code=0)
    assert result["packages"]["jaxlib"] == "0.6.1"


def test_reported_and_pins(project):
    table = """
        reported = ["jax==0.5.0", "lib==2.0"]
        pins = [{ when = "jax>=0.7", require = ["lib<2"] }]
    """
    add_case(project, table=table)
    add_case(project, "lib_2_unreported")
    results = by(project.run("--jax", "reported,0.7.0", code=0), "case", "column")
    assert {key: result["packages"]["lib"] for key, result in results.items()} == {
        ("lib_1_x", "reported"): "2.0",
        ("lib_1_x", "0.7.0"): "1.0",
        ("lib_2_unreported", "0.7.0"): "3.0",
    }


def test_a_lock_holds_while_latest_moves(project):
    project.write("matrix.yaml", "jax: [0.7.0, latest]\nbackends: [cpu]")
    add_case(project)
    project.jaxbugs("lock", "--check", code=1)
    project.jaxbugs("lock", code=0)
    (lock,) = (project.folder / "locks").iterdir()
    assert '"lib==3.0"' in lock.read_text()
    assert "://" not in lock.read_text()
    project.jaxbugs("lock", "--check", code=0)
    project.index.publish("lib", "3.1", "2025-08-01")
    assert lib_versions(project.run(code=0)) == {"0.7.0": "3.0", "latest": "3.1"}
    add_case(project, dependencies=["jax", "lib<3"])
    assert "lib_1_x" in project.jaxbugs("lock", "--check", code=1).stdout
    assert lib_versions(project.run("--jax", "0.7.0", code=0)) == {"0.7.0": "2.0"}
    lock.write_text(lock.read_text().replace("lib==3.0", "lib"))
    assert "0.7.0.toml:4:" in project.jaxbugs("run", code=2).stderr


def test_what_cannot_be_had_is_skipped_and_what_is_wrong_is_an_error(project):
    project.index.publish("late", "1.0", "2026-01-01")
    project.index.publish("native", "1.0", "2024-01-01", tag="cp27-cp27m-win32")
    for name in ("late", "native", "misspelt", "lib"):
        add_case(project, name, [name])
    assert statuses(project.run("--jax", "0.5.0", code=3), "case") == {
        "late": "skipped",
        "native": "skipped",
        "misspelt": "error",
        "lib": "passed",
    }


def test_a_missing_interpreter_is_skipped(project):
    add_case(project)
    project.program("micromamba", "echo nothing provides it >&2; exit 1")
    env = {"UV_PYTHON_DOWNLOADS": "never"}
    (result,) = project.run("--jax", "0.5.0", "--python", "3.29", env=env, code=3)
    assert (result["status"], result["detail"][:14]) == ("skipped", "no Python 3.29")


def test_a_dropped_jaxlib_comes_from_the_archive_or_is_skipped(project):
    project.index.publish_jax("0.4.16", "2024-01-01", jaxlib=False)
    project.index.publish("lib", "0.1", "2024-01-02")
    add_case(project)
    no_micromamba = {"PATH": str(project.folder)}
    (result,) = project.run("--jax", "0.4.16", env=no_micromamba, code=3)
    assert result["status"] == "skipped"
    assert "archive index" in result["detail"] and "micromamba" in result["detail"]
    archive = LocalIndex()
    archive.publish("jaxlib", "0.4.16", "2026-01-01")
    archive.serves_html = True
    try:
        (result,) = project.run(
            "--jax", "0.4.16", env={"JAXBUGS_ARCHIVE_INDEX": archive.url}, code=0
        )
    finally:
        archive.close()
    assert result["packages"] == {"jax": "0.4.16", "jaxlib": "0.4.16", "lib": "0.1"}


@pytest.mark.parametrize("setting", ["PIP_INDEX_URL", "pip.conf", "uv.toml"])
def test_the_users_index_and_its_password_are_honoured(project, setting):
    add_case(project)
    add_case(project, "lib_2_broken", ["misspelt"])
    project.index.password = "hunter22"
    url = project.index.url.replace("://", "://me:hunter22@")
    del project.env["UV_DEFAULT_INDEX"], project.env["UV_NO_CONFIG"]
    if setting == "uv.toml":
        project.write(setting, f'[[index]]\nurl = "{url}"\ndefault = true')
    elif setting == "pip.conf":
        project.env["PIP_CONFIG_FILE"] = str(project.write(setting, f"[global]\nindex-url = {url}"))
    else:
        project.env[setting] = url
    results = project.run("--jax", "latest")
    assert statuses(results, "case") == {"lib_1_x": "passed", "lib_2_broken": "error"}
    assert "hunter22" not in str(results)


def test_with_the_index_down_locked_columns_still_run(project):
    project.write("matrix.yaml", "jax: [0.5.0, latest]\nbackends: [cpu]")
    add_case(project)
    project.jaxbugs("lock", code=0)
    project.run(code=0)
    project.index.down = True
    shutil.rmtree(project.cache / "environments")
    results = project.run("--fresh", code=3)
    assert statuses(results, "column") == {"0.5.0": "passed", "latest": "error"}
    assert "HTTP 503" in results[1]["detail"]


def test_a_slow_index_is_an_error_not_a_hang(project):
    add_case(project)
    project.case("jax_2_alone", {"test_a": 'role = "bug"'}, "def test_a(): pass")
    project.index.delays["/simple/lib"] = 60
    results = project.run("--jax", "0.5.0", env={"UV_HTTP_TIMEOUT": "3"}, code=3)
    assert statuses(results, "case") == {"lib_1_x": "error", "jax_2_alone": "passed"}


def test_without_upload_times_no_era_is_made_up(project):
    add_case(project)
    project.index.gives_upload_times = False
    results = project.run("--jax", "0.5.0,latest", code=3)
    assert statuses(results, "column") == {"0.5.0": "error", "latest": "passed"}
    assert "no upload times" in results[0]["detail"]


@pytest.mark.parametrize("damage", ["truncate", "delete", "interpreter", "record"])
def test_a_damaged_environment_is_built_again(project, damage):
    project.index.publish("lib", "1.1", "2025-02-01", "answer = 42")
    code = "import lib\ndef test_a(): assert lib.answer == 42"
    project.case("lib_1_x", PASSES[0], code, dependencies=["lib"])
    project.run("--jax", "0.5.0", code=0)
    (folder,) = built(project)
    (module,) = folder.glob("lib/*/site-packages/lib/__init__.py")
    if damage == "truncate":
        module.write_text("")
    elif damage == "record":
        folder.with_suffix(".json").write_text("{")
    else:
        (module if damage == "delete" else folder / "bin" / "python").unlink()
    assert project.run("--jax", "0.5.0", "--fresh", code=0)[0]["status"] == "passed"


def test_a_sweep_stays_within_the_disk_budget_and_clean_frees_the_rest(project):
    for patch in range(1, 14):
        project.index.publish_jax(f"0.7.{patch}", f"2025-08-{patch:02}")
    add_case(project)
    results = project.run("--jax", "0.7.0..latest", "-j1", env={"JAXBUGS_DISK_GB": "0.02"}, code=0)
    assert [result["status"] for result in results] == ["passed"] * 14
    # Those in use, for one worker, are never evicted.
    assert 0 < len(built(project)) <= 7
    (project.cache / "not ours").touch()
    assert "environments" in project.jaxbugs("clean", "--dry-run", code=0).stdout
    assert built(project)
    project.jaxbugs("clean", code=0)
    assert not built(project)
    assert (project.cache / "not ours").exists()


def test_python_is_chosen_by_flag(project):
    add_case(project)
    python = "{}.{}".format(*sys.version_info)
    assert project.run("--jax", "0.5.0", "--python", python, code=0)[0]["python"].startswith(python)
