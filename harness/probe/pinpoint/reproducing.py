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
MOST_CANDIDATES = 8


class Attempt:
    """A candidate with one way to get its inputs."""

    def __init__(self, candidate: Candidate, arrays: dict[str, Any], *, generates: bool) -> None:
        self.candidate = candidate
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

    def code(self) -> dict[str, Any]:
        candidate = self.candidate
        function = [f"def f({', '.join(candidate['arguments'])}):"]
        function += [f"    {line}" for line in candidate["body"]]
        got = candidate["got"]
        if "jax.random.split" in function[-1] or "jax.random.fold_in" in function[-1]:
            got = f"jax.random.key_data({got})"
        text = "\n".join([*self.inputs, *function])
        imports = ["from pathlib import Path", ""] if self.saved else []
        imports += ["import jax", *(["import jax.numpy as jnp"] if "jnp." in text else [])]
        imports += (
            [f"import {candidate['module']}"] if "scipy" in candidate.get("module", "") else []
        )
        imports += [
            "import numpy as np",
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
        found: list[tuple[bool, bool, int, Attempt, list[str]]] = []
        for attempt, first in zip(attempts, load(path)):
            results = [first, first and attempt.run(folder)]
            if results[1] and (check := self._check(attempt, results)):
                found.append(
                    (bool(attempt.saved), attempt.has_users_data, len(found), attempt, check)
                )
        if found:
            *_, attempt, check = min(found)
            np.savez(os.path.join(folder, DATA_FILE), **attempt.saved)
            about = {"has_users_data": attempt.has_users_data, "has_a_file": bool(attempt.saved)}
            self.tell(**attempt.code(), **about, check=check)

    def _check(self, attempt: Attempt, results: list[Any]) -> list[str]:
        """The lines that fail on the task's `failing` side alone; none if the two agree."""
        (bad, bad_wants), (good, good_wants) = results[:: -1 if self.task["failing"] else 1]
        if bad.shape != good.shape or not bad.size:
            return []
        tolerance = (
            10 ** np.ceil(np.log10(too_much(good.dtype) / 3)) if is_inexact(good.dtype) else 0
        )
        scale = float(np.max(sizes(good)))
        if "wanted" in attempt.candidate:
            limit = float(f"{tolerance * scale:.0e}")
            if np.max(gaps(bad, bad_wants)) <= limit or np.max(gaps(good, good_wants)) > limit:
                return []
            return [
                f"wanted = {attempt.candidate['wanted']}  # one operation at a time",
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
        return [
            f"wanted = {literal(good.reshape(-1)[places])}  # as on jax {self.task['passing_jax']}",
            f"np.testing.assert_allclose(np.ravel(got)[{places}], wanted, rtol={tolerance:g})",
        ]
