"""Looks for the one variable to set: a setting whose default changed, or else a flag of XLA's."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from harness.plan.jobs import Job
from harness.processes.variables import backend_variables
from harness.workflows.pinpoint.model import Recorded
from harness.workflows.pinpoint.sides import SIDES, Sides

T = TypeVar("T")
Variables = dict[str, str]
# True if the variables help, False if not, and None if the run broke.
Test = Callable[[Variables], bool | None]
MOST_RUNS = 24
_FLAG = re.compile(r"^\s*--(xla_\w+)=(\S*)\s+(\w+)\s", re.MULTILINE)
_PASS_IN_A_DUMP = re.compile(r"\.after_([\w-]+)\.before_")
# They change what is right, or only what is logged.
_NOT_A_REMEDY = re.compile(r"fast_math|dump|debug|verif|traceme|profil|aot|xla_(gpu|tpu)_")


def narrowed(items: Sequence[T], helps: Callable[[Sequence[T]], bool | None]) -> list[T]:
    """The fewest items that help, found by halving; none if no part does.

    One item may break a run, as a pass that XLA needs does. Both halves are then tried.
    """
    runs = 0

    def search(part: Sequence[T]) -> list[T]:
        nonlocal runs
        if not part or runs >= MOST_RUNS:
            return []
        runs += 1
        result = helps(part)
        if result is False or len(part) == 1:
            return list(part) if result else []
        middle = len(part) // 2
        return search(part[:middle]) or search(part[middle:]) or (list(part) if result else [])

    return search(items)


def changed_settings(recorded: Sequence[Recorded], side: int) -> Variables:
    """The other side's default of each setting that differs, as a variable."""
    own, theirs = recorded[side].settings, recorded[1 - side].settings
    return {
        name.upper(): str(int(value) if isinstance(value, bool) else value)
        for name, value in sorted(theirs.items())
        if name in own and str(own[name]) != str(value)
    }


def fewest_settings(settings: Variables, test: Test) -> Variables:
    names = narrowed(list(settings), lambda part: test({name: settings[name] for name in part}))
    return {name: settings[name] for name in names}


@dataclass(frozen=True)
class Xla:
    sides: Sides
    # The side on which flags are tried.
    side: int

    def changed_flags(self) -> list[list[str]]:
        """The flags that differ from the other side's; then the CPU's switches that it lacks."""
        both = [self._defaults(side) for side in SIDES]
        own, theirs = both[self.side], both[1 - self.side]
        names = [name for name in own if not _NOT_A_REMEDY.search(name)]
        opposite = {"true": "false", "false": "true"}
        changed = [f"--{n}={theirs[n]}" for n in names if theirs.get(n, own[n]) != own[n]]
        new = [n for n in names if n not in theirs and n.startswith("xla_cpu_")]
        return [changed, [f"--{name}={opposite[own[name]]}" for name in new if own[name] == "true"]]

    def fewest_flags(self, test: Test) -> Variables:
        for flags in self.changed_flags():
            if found := narrowed(flags, lambda part: test(_flags(part))):
                return _flags(found)
        return {}

    def fewest_passes(
        self, job_with: Callable[[Variables], Job], test: Test, name: str
    ) -> Variables:
        """Turns off passes that change the computation, which a dump of them all tells."""
        dump = Path(self.sides.path("dump"))
        wanted = [f"--xla_dump_to={dump}", "--xla_dump_hlo_pass_re=.*"]
        only = re.sub(r"\W", ".", name)
        self.sides.run(job_with(_flags([*wanted, f"--xla_dump_hlo_module_re=jit.{only}"])))
        found = (_PASS_IN_A_DUMP.search(path.name) for path in sorted(dump.glob("*")))
        passes = [n for n in dict.fromkeys(f[1] for f in found if f) if n != "pipeline-start"]
        fewest = narrowed(passes, lambda part: test(_without_passes(part)))
        return _without_passes(fewest) if fewest else {}

    def _defaults(self, side: int) -> Mapping[str, str]:
        environment = self.sides.findings[side].environment
        assert environment
        shown = self.sides.session.supervisor.run(
            [environment.python, "-I", "-c", "import jax.numpy; jax.numpy.ones(1)"],
            env={**backend_variables(None), "XLA_FLAGS": "--help"},
            timeout=120,
            kept_bytes=2_000_000,
        )
        flags = _FLAG.findall(shown.stderr + shown.stdout)
        return {name: value for name, value, kind in flags if kind != "string"}


def _flags(flags: Sequence[str]) -> Variables:
    return {"XLA_FLAGS": " ".join(flags)}


def _without_passes(passes: Sequence[str]) -> Variables:
    return _flags([f"--xla_disable_hlo_passes={','.join(passes)}"])
