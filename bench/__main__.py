"""`nox -s bench -- [CASE ...] [--jax V,V]` prints a Markdown table."""

import argparse
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from bench.rivals import limit_seconds, peer_seconds
from bench.workload import fetch_wheels, workload_of
from harness.basics.settings import cache_folder, usable_cores
from harness.corpus.workspace import Workspace
from harness.environments.uv import wheel_cache
from harness.results.model import Run
from harness.results.storage import read_run

_parser = argparse.ArgumentParser(prog="nox -s bench --", description=__doc__)
_parser.add_argument("cases", nargs="*")
_parser.add_argument("--jax", default="", help="in place of the default profile's columns")
ARGUMENTS = _parser.parse_args()


@dataclass(frozen=True)
class Timed:
    seconds: float
    peak_bytes: int
    run: Run


def jaxbugs(*flags: str) -> Timed:
    command = [sys.executable, "-m", "harness", "run", *sys.argv[1:], "--backend", "cpu", *flags]
    started, peak = time.monotonic(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error, subprocess.TimeoutExpired):
                peak = max(peak, psutil.Process(process.pid).memory_info().rss)
                process.wait(0.5)
    seconds = time.monotonic() - started
    if process.returncode not in (0, 1):
        sys.exit(f"`jaxbugs run` ended with {process.returncode}; run it yourself to see why.")
    return Timed(seconds, peak, read_run(Path("reports/results.json")))


def row(work: str, measured: str, target: str, met: bool) -> None:
    print(f"| {work} | {measured} | {target} | {'met' if met else '**missed**'} |", flush=True)


def compare(folder: Path, wheels: str) -> None:
    cores = usable_cores()
    cold = jaxbugs("--fresh")
    warm = jaxbugs("--fresh")
    places = workload_of(warm.run)
    scenarios = sum(len(place.work) for place in places)
    print(f"{scenarios} scenarios in {len(places)} environments, on {cores} cores.\n")
    print("| work | measured | target | |\n| --- | --- | --- | --- |", flush=True)
    rerun = jaxbugs()
    gain = warm.seconds / rerun.seconds
    row(
        "rerun, nothing changed",
        f"{rerun.seconds:.1f} s, {gain:.0f} times faster",
        "100 times",
        gain >= 100,
    )
    edited = min((r for r in warm.run.results if r.status.ran), key=lambda r: r.duration).case
    with Workspace.find().paths[edited].open("a") as file:
        file.write("# An edit.\n")
    ran = {r.case for r in jaxbugs().run.results if r.status.ran and not r.cached}
    row("one case edited", f"cases run: {len(ran)}", "only that case", ran == {edited})
    peak = max(cold.peak_bytes, warm.peak_bytes) / 1e6
    row("the harness's memory", f"{peak:.0f} MB", "under 200 MB", peak < 200)
    limit = limit_seconds(places, cores, folder)
    ratio = warm.seconds / limit
    measured = f"{warm.seconds:.0f} s, {ratio:.2f} times the limit ({limit:.0f} s)"
    row("`--fresh`, environments built", measured, "at most 1.05", ratio <= 1.05)
    for name, ours in (("empty environments, wheels cached", cold), ("environments built", warm)):
        peer = peer_seconds(places, cores, folder / "peer", wheels)
        measured = f"{ours.seconds:.0f} s, {ours.seconds / peer:.2f} times the peer ({peer:.0f} s)"
        row(f"`--fresh`, {name}", measured, "under 1", ours.seconds < peer)


def main() -> None:
    real = Workspace.find()
    wheels = os.environ.setdefault("UV_CACHE_DIR", str(wheel_cache(cache_folder())))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    cache_folder().mkdir(parents=True, exist_ok=True)
    # A copy of the corpus and a cache of its own, on the disk of the wheels so that links work.
    with tempfile.TemporaryDirectory(dir=cache_folder()) as name:
        folder = Path(name)
        for part in (real.cases, real.locks, real.root / "evidence", real.snapshot.parent):
            shutil.copytree(part, folder / part.relative_to(real.root))
        shutil.copy(real.matrix, folder)
        os.environ["JAXBUGS_CACHE"] = str(folder / "cache")
        with contextlib.chdir(folder):
            started = time.monotonic()
            fetch_wheels(ARGUMENTS.cases, ARGUMENTS.jax)
            print(f"Fetching the wheels took {time.monotonic() - started:.0f} s.", flush=True)
            for built in ("environments", "bytecode"):
                shutil.rmtree(cache_folder() / built)
            compare(folder, wheels)


main()
