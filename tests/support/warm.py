"""Starts the real command by forking an interpreter that has already imported the harness.

Importing takes longer than most commands do. The fork is a process of its own, with the folder,
variables and streams that the test gives it, and it runs `harness/__main__.py` to its end.
"""

import gc
import importlib
import json
import os
import pkgutil
import runpy
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from coverage import Coverage

SECONDS_ALLOWED = 600
STREAMS = ("stdin", "stdout", "stderr")
# The harness imports these only when it needs them, which is in most tests.
LATE_IMPORTS = ("pypi_simple", "regex", "tomlkit")


def read_at_start(env):
    """The variables that an interpreter reads as it starts, which is too early for a fork."""
    prefixes = ("PYTHON", "LANG", "LC_", "LD_", "TZ")
    return {name: value for name, value in env.items() if name.startswith(prefixes)}


class WarmInterpreter:
    """Runs one command at a time."""

    def __init__(self, env):
        self.env = env
        self.server = subprocess.Popen(
            [sys.executable, "-P", __file__],
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def can_run(self, env):
        return read_at_start(env) == read_at_start(self.env)

    def run(self, arguments, cwd, env, input):
        with tempfile.TemporaryDirectory() as folder:
            stdin, stdout, stderr = files = [Path(folder, name) for name in STREAMS]
            stdin.write_text(input)
            job = {"arguments": arguments, "cwd": cwd, "env": env, "files": files}
            print(json.dumps(job, default=str), file=self.server.stdin, flush=True)
            code = int(self.server.stdout.readline())
            return subprocess.CompletedProcess(
                arguments, code, stdout.read_text(), stderr.read_text()
            )

    def close(self):
        self.server.communicate()


def import_harness():
    import harness

    # Not pkgutil.walk_packages, which would import the probe as a package of ours.
    packages = [harness]
    for package in packages:
        for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            if not found.name.endswith((".__main__", ".probe")) and "pytest_" not in found.name:
                module = importlib.import_module(found.name)
                packages += [module] if found.ispkg else []
    for name in LATE_IMPORTS:
        importlib.import_module(name)


def compile_templates():
    """That takes most of the time of a small `run`."""
    from harness.reports.page.html import TEMPLATES

    for name in TEMPLATES.list_templates():
        TEMPLATES.get_template(name)


def read_the_bundled_corpus():
    """No test edits it, so each fork takes what the real readers gave here."""
    from harness.corpus import workspace
    from harness.expectations import bug_history
    from harness.workflows import search

    bundled = replace(workspace.Workspace.find(), root=workspace.BUNDLED)
    load, read, recall = workspace.load_case, bug_history.read_evidence, search.recorded_results
    cases = {path: load(path) for path in bundled.paths.values()}
    evidence = {id(case): read(case) for case in cases.values()}
    results = {bundled.snapshot: recall(bundled.snapshot)}
    workspace.load_case = lambda path: cases.get(path) or load(path)
    bug_history.read_evidence = lambda case: evidence.get(id(case)) or read(case)
    search.recorded_results = lambda path: results.get(path) or recall(path)


def fork_for_each_job():
    """Returns in each fork, with its job. The parent answers with exit codes until stdin ends."""
    for line in iter(sys.stdin.readline, ""):
        pid = os.fork()
        if pid == 0:
            return json.loads(line)
        signal.signal(signal.SIGALRM, lambda *_, pid=pid: os.kill(pid, signal.SIGKILL))
        signal.alarm(SECONDS_ALLOWED)
        _, status = os.waitpid(pid, 0)
        signal.alarm(0)
        print(os.waitstatus_to_exitcode(status), flush=True)
    sys.exit()


def become_the_command(job):
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    for number, (name, mode) in enumerate(zip(job["files"], "rww", strict=True)):
        with open(name, mode) as file:
            os.dup2(file.fileno(), number)
    os.chdir(job["cwd"])
    os.environ.clear()
    os.environ.update(job["env"])
    # The fork goes on measuring. Its children would only pay for starting coverage.
    os.environ.pop("COVERAGE_PROCESS_CONFIG", None)
    # As `python -m` does.
    sys.path.insert(0, os.getcwd())
    sys.argv[1:] = job["arguments"]
    runpy.run_module("harness", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    import_harness()
    compile_templates()
    if measuring := Coverage.current():
        # Otherwise each fork would write the imports' lines again.
        measuring.save()
        measuring.stop()
    read_the_bundled_corpus()
    if measuring:
        measuring.start()
    # Otherwise each fork's collector would visit, and so copy, all that was imported.
    gc.freeze()
    become_the_command(fork_for_each_job())
