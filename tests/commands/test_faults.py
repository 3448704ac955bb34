"""Cases that misbehave, a harness that is stopped, and a machine that fails it."""

import json
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from support.project import by, statuses, wait_until

BUG = 'role = "bug"'
# The body of a scenario, and how its detail starts; None for a pass.
MISBEHAVIOURS = {
    "segfault": ("ctypes.string_at(0)", "SIGSEGV"),
    "abort": ("os.abort()", "SIGABRT"),
    "hard_exit": ("os._exit(0)", "exit 0 before the scenario ended"),
    "soft_exit": ("sys.exit(0)", "SystemExit"),
    "crash_at_exit": ("atexit.register(os.abort)", "SIGABRT at interpreter exit"),
    "hang": ("time.sleep(999)", "timeout"),
    "deaf": ("signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(999)", "timeout"),
    "stdin": ("input()", "EOFError"),
    "memory": ("[(b'x' * 10**7, time.sleep(0.005)) for _ in range(200)]", "memory cap"),
    "address_space": ("block = mmap.mmap(-1, 2 * 10**9); time.sleep(0.3)", None),
    "bad_utf8": ("os.write(2, b'\\xff\\x1b[2J'); raise ValueError('\\udcff\\0')", "ValueError"),
    "bad_str": (
        "raise type('Unprintable', (Exception,), {'__str__': lambda e: 1 / 0})",
        "Unprintable",
    ),
    "generator": ("yield", "TypeError"),
    "fork": ("os.fork() and (os.wait(), os._exit(0))", "exit 0"),
    "grandchild": ("subprocess.Popen(SLEEPER, env={})", None),
    "daemon": ("subprocess.Popen(SLEEPER, start_new_session=True)", None),
    "innocent": ("pass", None),
}


def survivors(project):
    """Live processes whose command line names the project's folders."""
    mark = str(project.folder.parent)
    return [
        process.info
        for process in psutil.process_iter(["cmdline"])
        if mark in " ".join(process.info["cmdline"] or [])
    ]


def sleeper(project):
    return [sys.executable, "-c", "import time; time.sleep(999)", str(project.folder)]


def test_every_misbehaviour_gets_its_true_status_and_leaves_nothing(project):
    code = "import atexit, ctypes, mmap, os, signal, subprocess, sys, time\n"
    code += f"SLEEPER = {sleeper(project)}\n"
    code += "".join(f"def test_{name}(): {body}\n" for name, (body, _) in MISBEHAVIOURS.items())
    scenarios = {
        f"test_{name}": BUG + ("\ntimeout = 1" if start == "timeout" else "")
        for name, (_, start) in MISBEHAVIOURS.items()
    }
    project.case("x_1", scenarios, code)
    results = by(project.run_here(env={"JAXBUGS_MEMORY_GB": "0.2"}, code=1), "scenario")
    for name, (_, start) in MISBEHAVIOURS.items():
        result = results[f"test_{name}"]
        assert result["status"] == ("failed" if start else "passed"), result
        assert result["detail"].startswith(start or ""), result
    assert "in test_segfault" in results["test_segfault"]["output"]
    assert not survivors(project)
    assert not list(project.cache.glob("scratch/*"))


def test_gigabytes_of_output_cost_the_harness_no_memory(project):
    code = """
        import os
        for _ in range(1000):
            os.write(1, b"x" * 10**6), os.write(2, b"y" * 10**6)
        raise ValueError("z" * 10**7)
    """
    project.write("loud.py", code)
    peak = 0
    with project.start("run", "loud.py", "--use-env", sys.executable) as process:
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            peak = max(peak, watched.memory_info().rss)
            time.sleep(0.02)
    assert 0 < peak < 200e6
    assert project.results()[0]["detail"].startswith("ValueError")
    assert (project.folder / "reports" / "results.json").stat().st_size < 50_000


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("during", ["build", "run"])
def test_a_stopped_run_leaves_nothing_and_the_next_resumes(project, tmp_path, number, during):
    started, resume = tmp_path / "started", tmp_path / "resume"
    project.write("matrix.yaml", "jax: [0.5.0]\nbackends: [cpu]")
    project.case("a_1", {"test_a": BUG}, "def test_a(): pass")
    earlier = project.run(code=0)
    code = f"""
        import os, subprocess, lib
        def test_b():
            if not os.path.exists({str(resume)!r}):
                child = subprocess.Popen({sleeper(project)}, start_new_session=True)
                open({str(started)!r}, "w").close()
                child.wait()
    """
    project.case("b_2", {"test_b": BUG}, code, dependencies=["jax", "lib"])
    if during == "build":
        project.jaxbugs("lock", code=0)
        shutil.rmtree(project.cache / "wheels")
        project.index.delays["/files/lib"] = 60
    project.index.requests.clear()
    with project.start("run") as process:
        assert "a_1" in process.stderr.readline()
        wait_until(
            started.exists
            if during == "run"
            else lambda: "/files/lib" in str(project.index.requests)
        )
        process.send_signal(number)
        process.communicate(timeout=30)
    wait_until(lambda: not survivors(project), seconds=10)
    run = json.loads((project.folder / "reports" / "results.json").read_text())
    if number == signal.SIGKILL:
        assert run["results"] == earlier
    else:
        assert (process.returncode, run["partial"]) == (130, True)
        assert statuses(run["results"], "case") == {"a_1": "passed"}
    resume.touch()
    project.index.delays.clear()
    assert [(r["status"], r["cached"]) for r in project.run(code=0)] == [
        ("passed", True),
        ("passed", False),
    ]


def test_two_runs_share_one_cache(project):
    project.case("a_1", {"test_a": BUG}, "import lib\ndef test_a(): pass", dependencies=["lib"])
    with project.start("run", "--out", "one") as one, project.start("run", "--out", "two") as two:
        one.communicate(), two.communicate()
    assert (one.returncode, two.returncode) == (0, 0)
    for out in ("one", "two"):
        assert [result["status"] for result in project.results(out)] == ["passed"] * 2
    assert len(list(project.cache.glob("environments/*/pyvenv.cfg"))) == 2


def test_a_report_that_cannot_be_written_leaves_the_earlier_one_whole(project):
    project.case("a_1", {"test_a": BUG}, "def test_a(): pass")
    project.run_here(code=0)
    before = {path: path.read_bytes() for path in (project.folder / "reports").iterdir()}
    project.case("a_1", {"test_a": BUG}, "def test_a(): raise ValueError('x' * 1000)")
    finished = project.with_small_files(2500, "run", "--use-env", sys.executable, code=3)
    assert "Traceback" not in finished.stderr
    assert {path: path.read_bytes() for path in (project.folder / "reports").iterdir()} == before


def test_a_full_disk_is_an_error_and_never_the_bug(project):
    project.cache.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", project.cache]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small file system needs root on Linux")
    try:
        known = BUG + '\nknown_failures = [{ raises = "OSError" }]'
        fill = f"def test_a(): open({str(project.cache / 'hog')!r}, 'wb').write(bytes(10**7))"
        project.case("a_1", {"test_a": known}, fill)
        assert project.run("--jax", "0.5.0", code=3)[0]["status"] == "error"
        project.case("a_1", {"test_a": BUG}, "def test_a(): pass")
        assert "Traceback" not in project.jaxbugs("run", code=3).stderr
        (project.cache / "hog").unlink()
        assert [result["status"] for result in project.run(code=0)] == ["passed"] * 2
    finally:
        subprocess.run(["umount", "--lazy", project.cache], check=True)
