"""Reads the names, defaults and draws of an installed JAX release into their histories."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import eq
from typing import TypeVar

import msgspec
from packaging.version import Version

from harness.basics.errors import HarnessError
from harness.expectations.libraries.jax_names import (
    JaxNames,
    NameGroup,
    Presence,
    StoredNames,
    value_at,
)
from harness.expectations.libraries.measured import JaxRelease
from harness.processes.probe_process import run_probe
from harness.processes.variables import backend_variables
from harness.workflows.libraries.cells import CellRunner
from harness.workflows.libraries.failures import shortened

T = TypeVar("T")
# Some of JAX's modules import these, though it does not require them.
OPTIONAL = ("absl-py", "flatbuffers")
# Python's own errors, which say nothing of where a name went.
_SAYS_NOTHING = re.compile(r"(module '[\w.]+'|'\w+' object) has no attribute|No module named")


@dataclass(frozen=True)
class Described:
    """What the probe found in one release."""

    present: set[str]
    deprecated: dict[str, str]
    gone: dict[str, str]
    unreadable: list[str]
    settings: dict[str, str]
    helps: dict[str, str]
    draws: dict[str, list[float]]
    draws_by_setting: dict[str, dict[str, list[float]]]

    def presence_of(self, name: str) -> Presence:
        if name in self.deprecated:
            return Presence.DEPRECATED
        if name in self.present:
            return Presence.PRESENT
        if any(f"{name}.".startswith(f"{module}.") for module in self.unreadable):
            return Presence.UNKNOWN
        return Presence.ABSENT


def describe(runner: CellRunner, column: JaxRelease, stored: StoredNames) -> Described:
    """Installs the release, and asks it about its own names and those that the others have."""
    before = _release_before(stored, column.version)
    job = {
        "mode": "jax names",
        "names": sorted(JaxNames(stored).histories),
        "settings": {n: value_at(history, before) for n, history in stored.settings.items()},
    }
    with runner.session.environments.lease(runner.request(column, *OPTIONAL)) as lease:
        lease.ensure_whole()
        python, variables = lease.environment.python, backend_variables(None)
        probed = run_probe(runner.session.supervisor, python, job, variables=variables, timeout=600)
    runner.session.environments.discard(lease.environment)
    if probed.report.get("phase") != "finished":
        raise HarnessError(shortened(probed.process.stderr[-300:]))
    return msgspec.convert(probed.report, Described)


def add_release(stored: StoredNames, release: str, found: Described) -> None:
    """Takes a release into the histories, wherever among the others it falls."""
    before = _release_before(stored, release)
    stored.releases = sorted({*stored.releases, release}, key=Version)
    later = stored.releases[stored.releases.index(release) + 1 :]

    def with_value(
        history: Mapping[str, T], value: T, initial: T, is_same: Callable[[T, T], bool] = eq
    ) -> dict[str, T]:
        values = {**history, release: value}
        # The next release keeps what it had.
        values |= {after: value_at(history, after) or initial for after in later[:1]}
        changes, last = {}, initial
        for since in sorted(values, key=Version):
            if not is_same(values[since], last):
                changes[since] = last = values[since]
        return changes

    histories = JaxNames(stored).histories
    stored.groups = _grouped(
        {
            name: with_value(histories.get(name, {}), found.presence_of(name), Presence.ABSENT)
            for name in histories.keys() | found.present
        }
    )
    for name, words in found.gone.items():
        if name in histories and not _SAYS_NOTHING.match(words):
            stored.advice.setdefault(name, shortened(words))
    stored.advice |= {name: shortened(words) for name, words in found.deprecated.items()}
    stored.advice = dict(sorted(stored.advice.items()))
    stored.settings = {
        name: with_value(stored.settings.get(name, {}), found.settings.get(name, ""), "")
        for name in sorted(stored.settings.keys() | found.settings.keys())
    }
    for change in JaxNames(stored).default_changes:
        if change.release == release:
            stored.helps[change.setting] = shortened(found.helps.get(change.setting, ""))
    earlier = {name: value_at(history, before) or [] for name, history in stored.draws.items()}
    if not _are_all_close(found.draws, earlier):
        for setting, draws in found.draws_by_setting.items():
            if _are_all_close(draws, earlier):
                stored.draws_restored_by[release] = setting
    for name, values in found.draws.items():
        stored.draws[name] = with_value(stored.draws.get(name, {}), values, [], _are_close)


def _release_before(stored: StoredNames, release: str) -> str:
    earlier = [each for each in stored.releases if Version(each) < Version(release)]
    return earlier[-1] if earlier else "0"


def _grouped(histories: Mapping[str, dict[str, Presence]]) -> list[NameGroup]:
    names: dict[tuple[str, tuple[tuple[str, Presence], ...]], list[str]] = {}
    for full, history in sorted(histories.items()):
        module, _, name = full.rpartition(".")
        names.setdefault((module, tuple(history.items())), []).append(name)
    groups = [
        NameGroup(module, dict(since), tuple(each)) for (module, since), each in names.items()
    ]
    return sorted(groups, key=lambda group: group.module)


def _are_close(these: Sequence[float], those: Sequence[float]) -> bool:
    pairs = zip(these, those, strict=False)
    return len(these) == len(those) and all(math.isclose(a, b, abs_tol=1e-3) for a, b in pairs)


def _are_all_close(these: Mapping[str, list[float]], those: Mapping[str, list[float]]) -> bool:
    return all(_are_close(these.get(name, []), values) for name, values in those.items())
