"""A user's folder, in which the tests run the real `jaxbugs` command."""

import json
import os
import resource
import subprocess
import sys
import textwrap
import time

from support.paths import REPOSITORY
from support.schemas import validate_answer
from support.warm import SECONDS_ALLOWED

# Variables that keep coverage out of a process.
UNMEASURED = {"COVERAGE_PROCESS_CONFIG": ""}

# A build backend of a few lines, so that building a checkout needs nothing from an index.
BACKEND = """
import pathlib, sys, tomllib
sys.path.insert(0, {tests!r})
from support.local_index import build_wheel as make

def build_wheel(folder, config_settings=None, metadata_directory=None):
    about = tomllib.loads(pathlib.Path("pyproject.toml").read_text())["project"]
    code = pathlib.Path("code.py").read_text()
    name, data = make(about["name"], about["version"], code, about["dependencies"])
    pathlib.Path("left-by-the-build").touch()
    pathlib.Path(folder, name).write_bytes(data)
    return name

build_editable = build_wheel
"""


def case_text(scenarios, code, *, dependencies=("jax",), table=""):
    """`scenarios` maps each name to the TOML of its table; `table` is that of [tool.jaxbugs]."""
    toml = f"dependencies = {json.dumps(list(dependencies))}\n\n[tool.jaxbugs]\n"
    toml += textwrap.dedent(table).strip()
    for name, body in scenarios.items():
        toml += f"\n\n[tool.jaxbugs.scenarios.{name}]\n{textwrap.dedent(body).strip()}"
    header = "\n".join(f"# {line}".rstrip() for line in toml.split("\n"))
    return f'# /// script\n{header}\n# ///\n"""A title."""\n{textwrap.dedent(code)}'


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    command = ["git", "-C", folder, *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def write_checkout(folder, name, version, code, requires=()):
    """A buildable project whose package is code.py."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pyproject.toml").write_text(
        f'[project]\nname = "{name}"\nversion = "{version}"\n'
        f"dependencies = {json.dumps(list(requires))}\n"
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    )
    (folder / "backend.py").write_text(BACKEND.format(tests=str(REPOSITORY / "tests")))
    (folder / "code.py").write_text(textwrap.dedent(code))
    return folder


def commit_all(folder, message="A change"):
    if not (folder / ".git").exists():
        git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", message)
    return git(folder, "rev-parse", "HEAD")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def base_variables():
    """The caller's variables, less those that would steer the harness."""
    dropped = ("UV_", "PIP_", "JAXBUGS_", "PYTHONDONTWRITE", "CUDA_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    return kept | {"PYTHONPATH": str(REPOSITORY)}


class Project:
    def __init__(self, base, index, warm=None, cache=None):
        """`warm` is an endless iterator of warm interpreters, to start commands from."""
        self.index = index
        self.warm = warm
        self.folder = base / "project"
        self.cache = cache or base / "cache"
        (self.folder / "cases").mkdir(parents=True)
        self.write("matrix.yaml", "jax: [0.5.0, 0.6.0]\nbackends: [cpu]\n")
        self.env = base_variables() | {
            "JAXBUGS_CACHE": str(self.cache),
            "JAXBUGS_ARCHIVE_INDEX": "",
            "UV_DEFAULT_INDEX": index.url,
            "UV_HTTP_RETRIES": "0",
            "UV_NO_CONFIG": "1",
            "PIP_CONFIG_FILE": os.devnull,
            "CUDA_VISIBLE_DEVICES": "",
        }

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def case(self, id, scenarios, code, **header):
        return self.write(f"cases/{id}.py", case_text(scenarios, code, **header))

    def program(self, name, script):
        """Puts a shell script first on the PATH."""
        path = self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        self.env["PATH"] = f"{path.parent}{os.pathsep}{self.env['PATH']}"

    def with_small_files(self, size, *arguments, **options):
        """Runs the command where no file may pass `size` bytes, which coverage's data would."""

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        return self.jaxbugs(*arguments, env=UNMEASURED, preexec_fn=limit, **options)

    def start(self, *arguments, env=None, **options):
        return subprocess.Popen(
            [sys.executable, "-m", "harness", *map(str, arguments)],
            cwd=self.folder,
            env=self.env | (env or {}),
            text=True,
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | options,
        )

    def jaxbugs(self, *arguments, code=None, input="", env=None, **options):
        """Runs the command to its end; with `code`, asserts that exit code."""
        words, variables = list(map(str, arguments)), self.env | (env or {})
        if self.warm and not options and (interpreter := next(self.warm)).can_run(variables):
            done = interpreter.run(words, self.folder, variables, input)
        else:
            with self.start(*words, env=env, **options) as process:
                streams = process.communicate(input, timeout=SECONDS_ALLOWED)
            done = subprocess.CompletedProcess(words, process.returncode, *streams)
        assert code in (None, done.returncode), (
            f"exit {done.returncode}\n{done.stdout}{done.stderr}"
        )
        if "--json" in words and done.stdout:
            validate_answer(words[0], json.loads(done.stdout))
        return done

    def run(self, *arguments, **options):
        """`jaxbugs run`, giving its results."""
        self.jaxbugs("run", *arguments, **options)
        return self.results()

    def run_here(self, *arguments, **options):
        """`jaxbugs run` with the tests' own interpreter, which needs no install."""
        return self.run(*arguments, "--use-env", sys.executable, "--backend", "cpu", **options)

    def results(self, out="reports"):
        return json.loads((self.folder / out / "results.json").read_text())["results"]


def by(results, *keys):
    """The results by one or more of their fields."""
    found = {r[keys[0]] if len(keys) == 1 else tuple(r[k] for k in keys): r for r in results}
    assert len(found) == len(results), f"{keys} do not tell the results apart"
    return found


def statuses(results, *keys):
    return {key: result["status"] for key, result in by(results, *keys).items()}
