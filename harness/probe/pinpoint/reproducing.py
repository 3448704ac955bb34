"""Tries the candidates for a reproducer, and writes the first that tells the releases apart.

The first release saves what each gave. The second compares, and the program does not run at all.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .messages import load, save
from .values import as_numpy, gaps, is_inexact, sizes, too_much
from .writing import Candidate, literal

DATA_FILE = "inputs.npz"
# More numbers than this go into the file.
MOST_WRITTEN = 48
MOST_CANDIDATES = 16


class Attempt:
    """A candidate with one way to get its inputs."""

    def __init__(self, candidate: Candidate, arrays: dict[str, Any], *, generates: bool) -> None:
        self.candidate, self.generates = candidate, generates
        self.saved = {}
        self.has_users_data = False
        lines = []
        for name, array in arrays.items():
            dtype = f'"{array.dtype.name}"'
            if name in candidate["keys"]:
                count = f"jax.random.split(jax.random.key(0), {array.shape[:-1]})"
                lines.append(f"{name} = {count if array.ndim > 1 else 'jax.random.key(0)'}")
            elif generates and is_inexact(array.dtype) and array.ndim:
                lines.append(f"{name} = rng.normal(size={array.shape}).astype({dtype})")
            elif array.size <= MOST_WRITTEN:
                lines.append(f"{name} = np.array({literal(array)}, {dtype})")
                self.has_users_data |= array.size > 1
            else:
                lines.append(f'{name} = saved["{name}"]')
                self.saved[name], self.has_users_data = array, True
        start = ["rng = np.random.default_rng(0)"] if any("rng." in x for x in lines) else []
        start += [f'saved = np.load(Path(__file__).with_name("{DATA_FILE}"))'] * bool(self.saved)
        self.inputs = [*start, *lines]

    def drawbacks(self) -> tuple[bool, ...]:
        """The worst first. A value that differs explains its gradient's differing."""
        return "is_a_gradient" in self.candidate, bool(self.saved), self.has_users_data

    def code(self) -> dict[str, Any]:
        candidate = self.candidate
        function = [f"def f({', '.join(candidate['arguments'])}):"]
        function += [f"    {line}" for line in candidate["body"]]
        got = candidate["got"]
        if candidate["keys"] and re.search(r"jax\.random\.(split|fold_in)", function[-1]):
            got = f"jax.random.key_data({got})"
        text = "\n".join([*self.inputs, *function])
        imports = ["from pathlib import Path", ""] if self.saved else []
        imports += ["import jax", *(["import jax.numpy as jnp"] if "jnp." in text else [])]
        if "scipy" in candidate.get("module", ""):
            imports.append(f"import {candidate['module']}")
        imports += [
            "import numpy as np",
            *(["import scipy"] if candidate.get("reference") == "SciPy" else []),
            *(["from jax import lax"] if re.search(r"(?<!\.)lax\.", text) else []),
        ]
        arrays = [*candidate["arguments"].values(), *candidate["constants"].values()]
        if any(each.dtype.name in ("float64", "int64", "complex128") for each in arrays):
            imports += ["", 'jax.config.update("jax_enable_x64", True)']
        return {"imports": imports, "inputs": self.inputs, "function": function, "got": got}

    def run(self, folder: str) -> Any:
        """What it gets, and what it wants if it says so; None if it raises."""
        np.savez(os.path.join(folder, DATA_FILE), **self.saved)
        code, names = self.code(), {"__file__": os.path.join(folder, "reproducer.py")}
        try:
            exec("\n".join([*code["imports"], *code["inputs"], *code["function"]]), names)
            wanted = self.candidate.get("wanted") or code["got"]
            return [np.array(as_numpy(eval(each, names))) for each in (code["got"], wanted)]
        except Exception:
            return None


def attempts_of(candidate: Candidate) -> Iterator[Attempt]:
    """The ways that give away least of the user's data come first."""
    arrays = {**candidate["constants"], **candidate["arguments"]}
    yield Attempt(candidate, arrays, generates=True)
    yield Attempt(candidate, arrays, generates=False)


class Watcher:
    def __init__(self, task: dict[str, Any], tell: Callable[..., None]) -> None:
        self.task, self.tell = task, tell

    def finish(self) -> None:
        folder, path = self.task["folder"], self.task["results"]
        candidates = load(self.task["candidates"])[:MOST_CANDIDATES]
        attempts = [attempt for candidate in candidates for attempt in attempts_of(candidate)]
        if not os.path.exists(path):
            save(path, [attempt.run(folder) for attempt in attempts])
            return
        tried = [
            (attempt, [first, second])
            for attempt, first in zip(attempts, load(path))
            if first and (second := attempt.run(folder))
        ]
        wrong, reference = self.task["wrong"], ""
        if wrong is None:
            wrong, reference = self._judged(tried)
        failing = 1 if wrong is None else wrong
        found = [
            (attempt, check)
            for attempt, results in tried
            if (check := self._check(attempt, results, failing))
        ]
        if found:
            attempt, check = min(found, key=lambda each: each[0].drawbacks())
            np.savez(os.path.join(folder, DATA_FILE), **attempt.saved)
            self.tell(
                **attempt.code(),
                check=check,
                has_users_data=attempt.has_users_data,
                has_a_file=bool(attempt.saved),
                is_a_call="module" in attempt.candidate,
                shows_a_gradient="is_a_gradient" in attempt.candidate,
                wrong=wrong,
                reference=reference,
            )

    def _judged(self, tried: list[tuple[Attempt, list[Any]]]) -> tuple[int | None, str]:
        """The side that alone differs from a reference on the program's own inputs, and which."""
        for attempt, results in tried:
            if "wanted" in attempt.candidate and not attempt.generates:
                for side in (0, 1):
                    if self._check(attempt, results, side):
                        return side, attempt.candidate["reference"]
        return None, ""

    def _check(self, attempt: Attempt, results: list[Any], failing: int) -> list[str]:
        """The lines that fail on that side alone; none if the two agree."""
        (bad, bad_wants), (good, good_wants) = results[failing], results[1 - failing]
        if bad.shape != good.shape or not bad.size:
            return []
        tolerance = (
            10 ** np.ceil(np.log10(too_much(good.dtype) / 3)) if is_inexact(good.dtype) else 0
        )
        scale = float(np.max(sizes(good)))
        if "wanted" in attempt.candidate:
            limit = float(f"{tolerance * scale:.0e}")
            # Where the two agree, the reference itself has changed, or lies just between them.
            if good_wants.shape != good.shape or np.max(gaps(bad, good)) <= 2 * limit:
                return []
            if np.max(gaps(bad, bad_wants)) <= limit or np.max(gaps(good, good_wants)) > limit:
                return []
            return [
                f"wanted = {attempt.candidate['wanted']}  # {attempt.candidate['reference']}",
                f"np.testing.assert_allclose(got, wanted, rtol=0, atol={limit:g})",
            ]
        with np.errstate(all="ignore"):
            # Beside much larger elements, one may be all rounding.
            apart = (gaps(bad, good) / np.maximum(sizes(good), 0.01 * scale + 1e-300)).reshape(-1)
        places = sorted(
            int(n) for n in np.argsort(-np.nan_to_num(apart))[:4] if apart[n] > tolerance
        )
        if not places:
            return []
        passing = self.task["releases"][1 - failing]
        return [
            f"wanted = {literal(good.reshape(-1)[places])}  # as on jax {passing}",
            f"np.testing.assert_allclose(np.ravel(got)[{places}], wanted, rtol={tolerance:g})",
        ]
