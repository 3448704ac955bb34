"""Splits a plan into shards, from nothing but what every machine's checkout has."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.basics.errors import InputError
from harness.basics.files import digest
from harness.plan.columns import REPORTED
from harness.plan.costs import Costs
from harness.plan.jobs import Job
from harness.results.model import MAX_SHARDS, Shard

BUILD_SECONDS = 5.0
# Every JAX environment has these, so naming one does not make another environment.
BROUGHT_BY_JAX = {"jax", "jaxlib", "numpy", "scipy"}


def parse_shard(text: str) -> Shard:
    numbers = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text.strip())
    if not numbers or not 1 <= int(numbers[1]) <= int(numbers[2]) <= MAX_SHARDS:
        raise InputError(
            f"--shard: {text!r} is not I/N with 1 <= I <= N <= {MAX_SHARDS}; write one like 2/4."
        )
    return Shard(int(numbers[1]), int(numbers[2]))


def take_shard(jobs: Sequence[Job], shard: Shard, snapshot: Path) -> tuple[list[Job], Shard]:
    """The shard's jobs, and the shard marked with the split that it belongs to."""
    costs = Costs(snapshot)
    groups: dict[str, list[Job]] = defaultdict(list)
    for job in jobs:
        groups[_environment_of(job)].append(job)
    # Whole milliseconds add up alike in any order.
    weights = {
        name: round(1000 * BUILD_SECONDS)
        + sum(round(1000 * sum(costs.of_job(job))) for job in group)
        for name, group in groups.items()
    }
    loads = [0] * shard.count
    places: dict[Job, int] = {}
    for name in sorted(groups, key=lambda name: (-weights[name], name)):
        lightest = loads.index(min(loads))
        loads[lightest] += weights[name]
        places |= dict.fromkeys(groups[name], lightest + 1)
    split = sorted((job.case.id, job.column.name, job.backend, places[job]) for job in jobs)
    return [job for job in jobs if places[job] == shard.index], replace(shard, plan=digest(split))


def _environment_of(job: Job) -> str:
    """Not `job.wanted`, which depends on the machine's GPU, its programs and the day's index."""
    if job.column.existing:
        # There is nothing to build, so nothing to keep together.
        return job.case.id
    reported = job.case.reported if job.column.version == REPORTED else ()
    needs = {*job.case.dependencies, *reported} - BROUGHT_BY_JAX
    return digest(job.column.lock_name, sorted(needs))
