"""Confined code reaches neither the test's files nor its server, and gets the same verdict."""

import socket

import pytest

from support.project import statuses, write_checkout

pytestmark = pytest.mark.needs("bubblewrap")
BUG = 'role = "bug"'
ON = ("--jax", "0.5.0", "--backend", "cpu")


def test_it_sees_no_file_writes_none_and_has_no_network(project, tmp_path):
    secret = project.write("secret.txt", "mine")
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"""
            import jax, socket
            def test_read(): open({str(secret)!r}).read()
            def test_write(): open({str(project.folder / "new.txt")!r}, "w").close()
            def test_write_package(): open(jax.__file__ + ".new", "w").close()
            def test_connect(): socket.create_connection({server.getsockname()!r}, 5)
            def test_scratch(): open("here.txt", "w").close()
            """
        names = ("test_read", "test_write", "test_write_package", "test_connect", "test_scratch")
        project.case("a_1", dict.fromkeys(names, BUG), code)
        confined = {r["scenario"]: r["status"] for r in project.run(*ON, "--confine")}
        made = [path for path in tmp_path.rglob("*") if path.name in ("new.txt", "__init__.py.new")]
        assert made == []
        # A write below /tmp may succeed, in a /tmp of its own.
        passed = {name for name in names if confined[name] == "passed"} - {"test_write"}
        assert passed == {"test_scratch"}
        assert {r["status"] for r in project.run(*ON)} == {"passed"}


def test_a_script_gets_no_copy_of_a_file_that_it_names(project):
    project.write("secret.txt", "mine")
    project.write("mine.py", "import jax\nopen('secret.txt')")
    assert "FileNotFoundError" in project.run("mine.py", *ON, "--confine")[0]["detail"]


def test_crashes_exits_and_hangs_end_alike(project):
    code = """
        import os, signal, time
        def test_crash(): os.kill(os.getpid(), signal.SIGSEGV)
        def test_exit(): os._exit(7)
        def test_hang(): time.sleep(100)
        """
    project.case(
        "a_1", {"test_crash": BUG, "test_exit": BUG, "test_hang": f"{BUG}\ntimeout = 2"}, code
    )
    free, confined = project.run(*ON), project.run(*ON, "--confine")
    assert statuses(confined, "scenario") == statuses(free, "scenario")
    assert [r["signature"] for r in confined] == [r["signature"] for r in free]
    assert "in test_hang" in confined[-1]["output"]


def test_a_package_is_built_only_when_that_is_allowed(project, index, tmp_path):
    source, mark = write_checkout(tmp_path / "unbuilt-1.0", "unbuilt", "1.0", ""), tmp_path / "mark"
    with (source / "backend.py").open("a") as backend:
        backend.write(f"open({str(mark)!r}, 'w').close()")
    index.publish_source(source, "2025-01-01")
    project.write("s.py", "import jax, unbuilt\nunbuilt.absent")
    arguments = ("reduce", "s.py", "--jax", "0.5.0")
    assert "--allow-builds" in project.jaxbugs(*arguments, code=3).stderr
    assert not mark.exists()
    assert "unbuilt.absent" in project.jaxbugs(*arguments, "--allow-builds", code=0).stdout
    assert mark.exists()


def test_an_old_jax_without_a_wheel_is_built_all_the_same(project, index, tmp_path):
    index.publish_source(write_checkout(tmp_path / "jax-0.4.9", "jax", "0.4.9", ""), "2023-05-01")
    index.publish("jaxlib", "0.4.9", "2023-05-01")
    project.write("s.py", "import jax\nassert jax.__version__ == '0.4.9'")
    [result] = project.run("s.py", "--jax", "0.4.9", "--backend", "cpu", "--confine")
    assert result["status"] == "passed", result["detail"]
