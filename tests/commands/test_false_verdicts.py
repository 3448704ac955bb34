"""Each way in which a verdict could say more than the runs showed."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from support.local_index import LocalIndex
from support.project import wait_until

BUG = 'role = "bug"'
KNOWN = BUG + '\nknown_failures = [{ raises = "KeyError" }]'


def answer(project, *arguments, code):
    return json.loads(project.jaxbugs(*arguments, "--json", code=code).stdout)


def test_mending_a_data_file_is_not_credited_to_the_change(project):
    data = project.write("data.txt", "bad")
    project.write("s.py", "import lib\nassert open('data.txt').read() == 'good'")
    assert project.run("s.py", "--jax", "0.6.0")[0]["status"] == "failed"
    data.write_text("good")
    assert (
        answer(project, "check", "s.py", "--fix", "lib==3.0", code=3)["verdict"] == "inconclusive"
    )


@pytest.mark.parametrize(
    ("reach", "flags"),
    [
        ("exec(open(os.path.dirname(__file__) + '/_h.py').read())", []),
        ("import importlib; importlib.import_module('_h')", []),
        ("exec('import _h')", ["--env", "PYTHONPATH=."]),
    ],
)
def test_a_case_that_reaches_other_files_is_not_cached(project, reach, flags):
    project.case("a_1", {"test_a": BUG}, f"import os\ndef test_a():\n    {reach}")
    for code, status in (("1 / 1", "passed"), ("1 / 0", "failed")):
        project.write("cases/_h.py", code)
        assert project.run("--jax", "0.5.0", *flags)[0]["status"] == status


def test_a_failure_from_the_machines_limits_is_not_cached(project):
    rule = BUG + '\nknown_failures = [{ raises = "MemoryError" }]'
    project.case("a_1", {"test_a": rule}, "def test_a(): bytearray(10**18)")
    project.run("--jax", "0.5.0", code=0)
    assert not project.run("--jax", "0.5.0", code=0)[0]["cached"]


def test_the_same_pins_from_another_index_are_another_environment(project):
    project.case("a_1", {"test_a": BUG}, "import lib\ndef test_a(): pass", dependencies=["lib"])
    project.run("--jax", "0.5.0", code=0)
    other = LocalIndex()
    other.publish_jax("0.5.0", "2025-01-10")
    other.publish("lib", "1.0", "2025-01-20", "1 / 0")
    try:
        [result] = project.run("--jax", "0.5.0", env={"UV_DEFAULT_INDEX": other.url}, code=1)
    finally:
        other.close()
    assert result["detail"].startswith("ZeroDivisionError")


def test_an_edit_of_equal_size_and_date_in_an_environment_is_mended(project):
    code = "import lib\ndef test_a(): assert open(lib.__file__).read().count('1.0')"
    project.case("a_1", {"test_a": BUG}, code, dependencies=["lib"])
    project.run("--jax", "0.5.0", code=0)
    [module] = project.cache.glob("environments/*/lib/*/site-packages/lib/__init__.py")
    before = module.stat()
    module.write_text(module.read_text().replace("1.0", "6.6"))
    os.utime(module, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.run("--jax", "0.5.0", "--fresh", code=0)[0]["status"] == "passed"


def test_a_release_that_exits_on_import_fixes_nothing(project):
    project.index.publish("lib", "4.0", "2025-09-01", "import sys; sys.exit(0)")
    project.write("s.py", "import lib\nraise KeyError('the bug')")
    checked = answer(project, "check", "s.py", "--fix", "lib==4.0", code=3)
    assert "from lib, before the script had ended" in checked["reason"]
    [change] = answer(project, "bisect", "s.py", "--package", "lib", "--quick", code=0)["changes"]
    assert change["after"]["status"] == "failed"


def test_check_measures_a_flaky_bug_before_it_calls_it_fixed(project, tmp_path):
    code = f"""
        import lib
        def test_a():
            with open({str(tmp_path)!r} + "/" + lib.__version__, "a") as file:
                file.write("x")
                turn = {{"2.0": 1, "3.0": 0}}.get(lib.__version__)
                if file.tell() % 3 == turn: raise KeyError
    """
    project.index.publish("lib", "4.0", "2025-09-01")
    project.case("a_1", {"test_a": KNOWN}, code, dependencies=["lib"])
    check = ("check", "a_1", "--jax", "0.6.0", "-j1", "--fix")
    assert "not in every run" in answer(project, *check, "lib==3.0", code=1)["reason"]
    (tmp_path / "2.0").unlink()
    printed = project.jaxbugs(*check, "lib==4.0", code=0).stdout
    assert "failed in 7 of 20 runs before, and in 0 of 21 after." in printed


def test_time_spent_stopped_is_no_hang(project, tmp_path):
    started = tmp_path / "started"
    code = f"""
        import time
        def test_a():
            open({str(started)!r}, "w").close()
            for _ in range(5): time.sleep(0.1)
    """
    project.case("a_1", {"test_a": BUG + "\ntimeout = 2"}, code)
    with project.start("run", "--use-env", sys.executable) as process:
        wait_until(started.exists)
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(True)]
        for number in (signal.SIGSTOP, signal.SIGCONT):
            for member in family:
                member.send_signal(number)
            time.sleep(3 * (number == signal.SIGSTOP))
        process.communicate()
    [result] = project.results()
    assert (result["status"], result["attempts"]) == ("passed", 1)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs Linux")
def test_a_starved_scenario_gets_its_time_and_an_endless_one_still_ends(project):
    core = min(os.sched_getaffinity(0))
    pin = f"import os, time\nos.sched_setaffinity(0, [{core}])\n"
    code = f"{pin}def test_a():\n    while time.process_time() < 0.6: pass\n"
    code += "def test_b():\n    while True: pass"
    hangs = BUG + "\ntimeout = 0.5\nknown_failures = [{ hangs = true }]"
    project.case("a_1", {"test_a": BUG + "\ntimeout = 1.5", "test_b": hangs}, code)
    spin = [sys.executable, "-c", f"{pin}while True: pass"]
    rivals = [subprocess.Popen(spin, start_new_session=True) for _ in range(5)]
    try:
        results = project.run_here(code=0)
    finally:
        for rival in rivals:
            rival.kill(), rival.wait()
    assert [result["status"] for result in results] == ["passed", "reproduced"]
