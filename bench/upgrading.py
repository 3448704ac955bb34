"""Holds `jaxbugs upgrade` against plain uv and pytest: its time, and its answers.

    nox -s bench_upgrade -- speed
    nox -s bench_upgrade -- chex equinox optax

The plain side uses none of the harness, which only fetches each library's source for it.
"""

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from uv import find_uv_bin

from harness.workflows.shared.session import open_session

TARGET = "0.12.2"
PYTHON = "3.12"


@dataclass(frozen=True)
class Library:
    name: str
    version: str
    old: str
    # The day until which the plain side takes its other packages.
    day: str
    # Its test requirements, as its maintainers' instructions give them.
    needs: tuple[str, ...]
    tests: tuple[str, ...]
    repository: str = ""
    tag: str = ""


# No release between its two breaks these tests.
UNBROKEN = Library(
    *("jaxopt", "0.8.5", "0.12.1", "2026-12-21", (".", "-r", "requirements_test.txt")),
    ("tests/implicit_diff_test.py", "tests/linear_solve_test.py", "tests/tree_util_test.py"),
    *("https://github.com/google/jaxopt", "jaxopt-v0.8.5"),
)
A_YEAR_OLD = {
    "chex": Library(
        *("chex", "0.1.91", "0.7.2", "2025-10-15", (".[test]",)),
        ("chex/_src/asserts_test.py::TreeAssertionsTest", "chex/_src/restrict_backends_test.py"),
    ),
    "equinox": Library(
        *("equinox", "0.13.2", "0.7.2", "2025-10-15", (".[tests]",)),
        ("tests/test_pmap.py", "tests/test_vmap.py", "tests/test_primitive.py"),
        *("https://github.com/patrick-kidger/equinox", "v0.13.2"),
    ),
    "optax": Library(
        *("optax", "0.2.6", "0.7.2", "2025-10-15", (".[test]",)),
        (
            "optax/_src/update_test.py",
            "optax/tree_utils/_random_test.py",
            "optax/contrib/_privacy_test.py",
        ),
    ),
}


@dataclass
class Clock:
    wall: float = 0.0
    processor: float = 0.0

    def run(self, command: Sequence[str], folder: Path) -> str:
        env = {
            name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"
        }
        started, used = time.monotonic(), _processor_time()
        done = subprocess.run(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True)
        self.wall += time.monotonic() - started
        self.processor += _processor_time() - used
        return done.stdout


def _processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass
class Trial:
    library: Library
    folder: Path
    workers: int

    def upgrade(self, tests: Sequence[str], clock: Clock) -> Any:
        flags = ("--from", self.library.old, "--to", TARGET, "--python", PYTHON, "--fresh")
        command = (sys.executable, "-m", "harness", "upgrade", "ours", *flags, "--json")
        return json.loads(clock.run([*command, f"-j{self.workers}", "--", *tests], self.folder))

    def passing(self, jax: str, tests: Sequence[str], clock: Clock) -> set[str]:
        """The tests that plain pytest passes on a release."""
        options = ("-rp", "--tb=no", "--continue-on-collection-errors")
        workers = self.workers if self.workers > 1 else 0
        command = (self._python(jax), "-m", "pytest", f"-n{workers}", *options, *tests)
        return set(re.findall("^PASSED (.*)", clock.run(command, self.folder / "plain"), re.M))

    def _python(self, jax: str) -> str:
        """The packages of the library's day, and then that JAX over them, as a user would."""
        python, library = f"{self.folder}/{jax}/bin/python", self.library
        if not os.path.exists(python):
            install = ("pip", "install", "--python", python)
            first = (f"--exclude-newer={library.day}", f"jax=={library.old}", "pytest-xdist")
            for arguments in (
                ("venv", "--no-project", "--python", PYTHON, f"{self.folder}/{jax}"),
                (*install, *first, "--editable", *library.needs),
                (*install, f"jax[cpu]=={jax}"),
            ):
                command = (find_uv_bin(), "--quiet", *arguments)
                subprocess.run(command, cwd=self.folder / "plain", check=True)
        return python


def time_it(trial: Trial) -> None:
    library, bare, ours = trial.library, Clock(), Clock()
    # Installs both sides and compiles their modules, before any clock starts.
    one = [*library.tests[-1:], "-k", "test_tree_add"]
    trial.upgrade(one, Clock())
    for jax in (library.old, TARGET):
        trial.passing(jax, one, Clock())
    trial.passing(library.old, library.tests, bare)
    answer = trial.upgrade(library.tests, ours)
    trial.passing(TARGET, library.tests, bare)
    print(f"{answer['summary']} {answer['whole_runs']} whole runs.")
    for kind in ("wall", "processor"):
        mine, theirs = getattr(ours, kind), getattr(bare, kind)
        print(f"  {kind} time: {mine:.1f} s against {theirs:.1f} s, {mine / theirs:.2f} times")


def check_it(trial: Trial) -> None:
    library, bare, ours = trial.library, Clock(), Clock()
    answer = trial.upgrade(library.tests, ours)
    before, after = (trial.passing(jax, library.tests, bare) for jax in (library.old, TARGET))
    broken = {test for found in answer["breaks"] for test in found["tests"]}
    print(f"{answer['summary']} Newest safe: {answer['newest_safe']}.")
    print(f"  {answer['whole_runs']} whole runs, {ours.processor:.0f} s of processor time")
    print(
        f"  plain pytest: {len(before - after)} of {len(before)} break, in {bare.processor:.0f} s"
    )
    print(f"  they disagree on: {sorted(broken ^ (before - after)) or 'none'}")
    passing = {library.old: before, TARGET: after}
    for found in answer["breaks"]:
        good, bad, tests = found["last_good"], found["first_bad"], set(found["tests"])
        for jax in filter(None, (good, bad)):
            passing[jax] = passing.get(jax) or trial.passing(jax, library.tests, Clock())
        turning = tests & (passing[good] - passing[bad]) if bad else set()
        print(f"  {found['cause']}, from {bad}: {len(turning)} of {len(tests)} turn there")
        print(f"    {found['error']['message']}\n    {found['remedy']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="+", choices=["speed", *A_YEAR_OLD])
    parser.add_argument("-j", type=int, default=os.cpu_count(), help="pytest's workers")
    options = parser.parse_args()
    for what in options.what:
        library = A_YEAR_OLD.get(what, UNBROKEN)
        with open_session() as session:
            place = library.name, library.version, library.repository, library.tag
            source = session.environments.release_sources.get(*place)
        with tempfile.TemporaryDirectory() as folder:
            for side in ("ours", "plain"):
                shutil.copytree(source, Path(folder, side))
            measure = time_it if library is UNBROKEN else check_it
            measure(Trial(library, Path(folder), options.j))
        sys.stdout.flush()


if __name__ == "__main__":
    main()
