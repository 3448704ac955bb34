"""Holds `jaxbugs pinpoint` against programs whose truth is known, and measures what it costs.

nox -s bench_pinpoint -- plume weather
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bench.recording import cost_of_recording

PROGRAMS = Path(__file__).resolve().parent / "programs"


@contextmanager
def copy_of(name: str) -> Iterator[Path]:
    """Outside this checkout, which would otherwise count as the program's project."""
    with tempfile.TemporaryDirectory() as folder:
        yield shutil.copytree(PROGRAMS / name, Path(folder, name))


def answer_for(name: str, truth: dict[str, Any], out: Path) -> Any:
    command = [sys.executable, "-m", "harness", "pinpoint", "--json", "--out", str(out / name)]
    command += ["--jax", truth["jax"], *shlex.split(truth["program"])]
    with copy_of(name) as folder:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(f"{name}: {done.stderr}")
    (out / f"{name}.json").write_text(done.stdout)
    return json.loads(done.stdout)


def is_the_line(name: str, truth: dict[str, Any], at: dict[str, Any] | None) -> bool:
    file, piece = truth["at"]
    lines = (PROGRAMS / name / file).read_text().splitlines()
    return at is not None and at["file"] == file and piece in lines[at["line"] - 1]


def print_costs(truths: dict[str, Any]) -> None:
    for name, truth in truths.items():
        with copy_of(name) as folder:
            seconds, memory = cost_of_recording(folder, truth["program"], truth["jax"])
        print(f"{name}: {seconds:.2f} times the time, {memory:.2f} times the memory", flush=True)


def main() -> None:
    truths = tomllib.loads((PROGRAMS / "truth.toml").read_text())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(truths))
    parser.add_argument("--out", type=Path, help="Keep the answers here.")
    parser.add_argument("--cost", action="store_true", help="Measure the recording instead.")
    options = parser.parse_args()
    if options.cost:
        print_costs({name: truths[name] for name in options.names})
        return
    scores: dict[str, list[bool]] = {"conclusion": [], "line": [], "known": [], "reproducer": []}
    with tempfile.TemporaryDirectory() as scratch:
        out = (options.out or Path(scratch)).resolve()
        out.mkdir(exist_ok=True)
        for name in options.names:
            truth = truths[name]
            answer = answer_for(name, truth, out)
            right = {"conclusion": answer["conclusion"] == truth["conclusion"]}
            if "at" in truth:
                right["line"] = is_the_line(name, truth, answer["at"])
                right["reproducer"] = answer["reproducer"] is not None
            if "known" in truth:
                ids = answer["known"]
                right["known"] = bool(ids) and all(id.startswith(truth["known"]) for id in ids)
            for what, is_right in right.items():
                scores[what].append(is_right)
            missed = ", ".join(what for what, is_right in right.items() if not is_right)
            print(
                f"{name}: {answer['conclusion']}, wrong on {answer['wrong_on']}; "
                f"{answer['runs']} + {answer['runs_for_a_remedy']} runs; missed: {missed or '-'}",
                flush=True,
            )
    for what, score in scores.items():
        print(f"{what}: {sum(score)} of {len(score)}")


if __name__ == "__main__":
    main()
