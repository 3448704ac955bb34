"""`nox -s bench_reduce -- [SCRIPT ...]`: `jaxbugs reduce` beside plain pysource-minimize."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pysource_minimize import minimize

from harness.corpus.editing.formatting import formatted
from harness.corpus.workspace import Workspace
from harness.processes.variables import backend_variables
from harness.shrinking.analysis import lines_in
from harness.verdict.signatures import stable_pattern
from harness.workflows.shared.session import open_session

SCRIPTS = Path(__file__).with_name("long_scripts")
TRIAL_SECONDS = 20
# The reduced program, and the trials that it took.
Reduced = tuple[str, int]


@dataclass(frozen=True)
class Timed:
    source: str
    trials: int
    seconds: float
    processor_seconds: float

    @property
    def lines(self) -> int:
        return lines_in(formatted(self.source))

    def __str__(self) -> str:
        times = f"{self.seconds:.0f} s ({self.processor_seconds:.0f} s)"
        return f"{self.lines} lines, {self.trials} trials, {times}"


def timed(reducer: Callable[[], Reduced]) -> Timed:
    started, used = time.monotonic(), sum(os.times()[:4])
    source, trials = reducer()
    return Timed(source, trials, time.monotonic() - started, sum(os.times()[:4]) - used)


def ours(script: Path, jax: str, folder: str) -> Reduced:
    # Unconfined like the peer, whose children's processor time can then be counted too.
    flags = ["--jax", jax, "--fresh", "--no-confine", "--yes", "--json", "--out", f"{folder}/r.py"]
    command = [sys.executable, "-m", "harness", "reduce", str(script), *flags]
    answer = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return answer["source"], answer["trials"]


def failure_of(python: Path, source: str, folder: str) -> str:
    """The exception and its message, without the numbers; empty for any other ending."""
    Path(folder, "trial.py").write_text(source)
    hook = "lambda kind, error, _: print('\\0', kind.__name__, repr(str(error)))"
    start = (
        f"import runpy, sys; sys.excepthook = {hook}; runpy.run_path('trial.py', {{}}, '__main__')"
    )
    try:
        finished = subprocess.run(
            [python, "-c", start],
            cwd=folder,
            env={"HOME": folder, **backend_variables(None)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TRIAL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return ""
    return stable_pattern(finished.stdout.partition("\0")[2])


def peer(script: Path, python: Path, folder: str) -> Reduced:
    wanted, trials = failure_of(python, script.read_text(), folder), []

    def fails_alike(source: str) -> bool:
        trials.append(source)
        return failure_of(python, source, folder) == wanted

    return minimize(script.read_text(), fails_alike), len(trials)


def compare(script: Path, jax: str) -> None:
    case = Workspace.find().select_one(str(script))
    with open_session() as session, tempfile.TemporaryDirectory() as folder:
        job = session.planner.job(case, session.columns.one_from_flag(jax, [case]))
        assert job.wanted
        with session.environments.lease(job.wanted) as lease:
            lease.ensure_whole()
            python = lease.environment.python
            # This also compiles JAX's modules, before any clock starts.
            if not failure_of(python, case.source, folder):
                sys.exit(f"{script} raises nothing on jax {jax}; name another --jax.")
            mine = timed(lambda: ours(script, jax, folder))
            theirs = timed(lambda: peer(script, python, folder))
    share = mine.seconds / theirs.seconds
    verdict = "met" if mine.lines <= theirs.lines and share <= 1 / 3 else "**missed**"
    cells = (script.name, lines_in(case.source), mine, theirs, f"{share:.2f}", verdict)
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
    print(f"{mine.source}\n# pysource-minimize:\n{theirs.source}\n", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(prog="nox -s bench_reduce --", description=__doc__)
    parser.add_argument("scripts", nargs="*", type=Path, default=sorted(SCRIPTS.glob("*.py")))
    parser.add_argument("--jax", default="0.7.2", help="a release on which they all fail")
    arguments = parser.parse_args()
    print("| script | lines | `jaxbugs reduce` | pysource-minimize | share of its time | |")
    print("| --- " * 6 + "|", flush=True)
    for script in arguments.scripts:
        compare(script, arguments.jax)


if __name__ == "__main__":
    main()
