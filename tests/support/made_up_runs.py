"""Results written by hand or generated from a seed, for testing what comes after a run."""

import random
from dataclasses import replace
from typing import Any

from harness.corpus.case import Role
from harness.results.model import CaseInfo, ColumnInfo, Result, Run
from harness.verdict.status import News, Status

DATE = "2026-12-25T09:00:00Z"
SCENARIOS = {f"test_{role}": role for role in Role}
PROJECTS = ["brax", "diffrax", "equinox", "flax", "jax", "optax"]
SUBJECTS = ["A scan's carry", "The gradient of a while loop", "A typed key", "A custom VJP"]
TROUBLES = ["leaks a tracer under jit", "is NaN under vmap", "loses its dtype inside a checkpoint"]


def result(status: str = "passed", news: str | None = None, **fields: Any) -> Result:
    defaults: dict[str, Any] = {
        "case": "lib_1_leak",
        "scenario": "test_bug",
        "role": SCENARIOS.get(fields.get("scenario", ""), Role.BUG),
        "column": "0.7.2",
        "backend": "cpu",
        "date": DATE,
        "overrides": [],
    }
    fields = defaults | fields | {"status": Status(status), "news": News(news) if news else None}
    return Result(**fields | {"role": Role(fields["role"])})


def run_of(*results: Result, **fields: Any) -> Run:
    return replace(Run(list(results), date=DATE), **fields)


def generated_run(case_count: int, column_count: int, backends: tuple[str, ...] = ("cpu",)) -> Run:
    """Three scenarios a case; every failure has 8 KB of traceback that no other shares."""
    rng = random.Random(0)
    columns = [ColumnInfo(f"0.{4 + i // 3}.{i % 3}") for i in range(column_count - 2)]
    columns += [ColumnInfo("latest", moving=True), ColumnInfo("nightly", moving=True)]
    cases = [_generated_case(number, rng) for number in range(case_count)]
    frames = [f'  File "jax/_src/m{rng.getrandbits(20):x}.py", line ' for _ in range(400)]
    results = []
    for case in cases:
        fixed_from = rng.randrange(1, 2 * column_count)
        for index, column in enumerate(columns):
            jax = column.name if not column.moving else f"0.12.{index - column_count + 3}"
            packages = {"jax": jax, "jaxlib": jax} | {f"lib{n}": f"1.{index}" for n in range(30)}
            for backend in backends:
                for scenario in SCENARIOS:
                    fields: dict[str, Any] = {
                        "case": case.id,
                        "scenario": scenario,
                        "column": column.name,
                        "backend": backend,
                        "python": "3.13.1",
                        "device": backend,
                        "packages": packages,
                        "attempts": 1,
                        "duration": round(rng.uniform(1, 20), 2),
                        "command": f"jaxbugs run {case.id} --jax {column.name} --backend {backend}",
                    }
                    if scenario == "test_bug" and index < fixed_from:
                        fields |= _generated_failure(case, frames, rng)
                    results.append(result(**fields))
    return Run(results, cases, columns, DATE)


def _generated_case(number: int, rng: random.Random) -> CaseInfo:
    project = rng.choice(PROJECTS)
    return CaseInfo(
        id=f"{project}_{1000 + number}_generated",
        title=f"{rng.choice(SUBJECTS)} {rng.choice(TROUBLES)}",
        description="What goes wrong, and what the right answer is. " * 3,
        project=project,
        issue=f"https://github.com/owner/{project}/issues/{1000 + number}",
        tags=[rng.choice(["tracer-leak", "autodiff", "wrong-result"])],
        known_failures={"test_bug": [{"raises": ["ValueError"], "match": rf"shape {number}\b"}]},
        roles=SCENARIOS,
    )


def _generated_failure(case: CaseInfo, frames: list[str], rng: random.Random) -> dict[str, Any]:
    detail = f"ValueError: {case.id} has the wrong shape"
    lines = [f"{frame}{rng.randrange(3000)}, in trace" for frame in rng.choices(frames, k=160)]
    return {
        "status": "reproduced",
        "detail": detail,
        "output": "\n".join([*lines, detail]),
        "signature": {"raises": "ValueError", "match": "wrong shape"},
        "expected": "{ raises = \"ValueError\", match = 'wrong shape' }",
        "failures": 1,
    }
