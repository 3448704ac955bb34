"""Builds an environment for a set of pins, once, and keeps the cache within its budget."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from harness.basics.caching import Shelf
from harness.basics.errors import HarnessError
from harness.basics.files import digest, named_by_digest
from harness.basics.settings import disk_budget
from harness.corpus.requirements import versions_of, without
from harness.environments import old_jaxlib
from harness.environments.bytecode import drop_unused_bytecode, share_bytecode
from harness.environments.inspection import FileCheck, check_files, describe
from harness.environments.interpreters import Conda, Interpreters
from harness.environments.model import ARCHIVE, CONDA_FORGE, Environment, Resolution
from harness.environments.uv import Uv
from harness.processes.file_locks import exclusive, if_unused, in_use

# For an environment's folders and bytecode, which no RECORD lists.
OVERHEAD_BYTES = 10_000_000
# What the cache leaves free on its disk, whatever the budget.
SPARE_BYTES = 2 * 10**9


@dataclass(frozen=True)
class _Record(FileCheck):
    """A built environment, and what its files were when they were last checked."""

    environment: Environment


class Store:
    def __init__(self, folder: Path, uv: Uv, interpreters: Interpreters, conda: Conda) -> None:
        self.folder = folder
        self._uv = uv
        self._interpreters = interpreters
        self._conda = conda
        # An environment exists only once its record does, so a half-built one is never used.
        self._records = Shelf(folder)
        # What an evicted one held. Cached results need only that, and `repair` builds it for a run.
        self._evicted = Shelf(folder.with_name("index"), "evicted")
        self._bytecode = folder.with_name("bytecode")
        # The JAX release of each environment that this process is using.
        self._current_releases: list[str] = []
        self._stop = uv.supervisor.stop

    @contextmanager
    def kept(self, resolution: Resolution, index: str) -> Iterator[Environment]:
        """The shared environment for these pins, safe from eviction until the block ends."""
        base = self._base_python(resolution)
        key = digest(
            resolution.pins, base, base.stat().st_mtime, index, self._uv.locations, self.folder
        )
        release = versions_of(resolution.pins).get("jax", "")
        with in_use(self.folder / f"{key}.use"), self._working_on(release):
            with exclusive(self.folder / f"{key}.lock", self._stop):
                record = self._records.get(key, _Record)
                known = record.environment if record else self._evicted.get(key, Environment)
                environment = known or self._build_kept(key, resolution, index)
            yield environment

    def repair(self, environment: Environment, resolution: Resolution, index: str) -> None:
        """Builds it again if damaged or evicted. That takes time, so cached results skip it."""
        key = environment.key
        with exclusive(self.folder / f"{key}.lock", self._stop):
            record = self._records.get(key, _Record)
            now = check_files(self.folder / key, record.checked_at if record else 0)
            if (
                record is None
                or not set(now.flaws) <= set(record.flaws)
                or now.distributions != record.distributions
                or not environment.python.exists()
                or not (self.folder / key / "pyvenv.cfg").exists()
            ):
                self._build_kept(key, resolution, index)
            elif now.was_touched:
                self._records.put(key, replace(record, checked_at=now.checked_at))

    def count(self) -> int:
        return len(self._ours(".json"))

    def installed(self) -> set[str]:
        """As name==version, all that any kept environment has."""
        environments = (record.environment for record in self._all_records().values())
        return {f"{n}=={v}" for each in environments for n, v in each.packages.items()}

    def evict(self, target_bytes: int, spared: Collection[str] = ()) -> None:
        """Removes environments that nobody is using, least recently used first.

        Those of the `spared` JAX releases stay.
        """
        sizes = self._sizes()
        count = len(sizes)
        for use in sorted(self._ours(".use"), key=lambda path: path.stat().st_mtime):
            if target_bytes and _total(sizes) <= target_bytes:
                break
            with if_unused(use) as unused:
                record = self._records.get(use.stem, _Record)
                if unused and not (record and record.environment.packages.get("jax", "") in spared):
                    if target_bytes and record:
                        self._evicted.put(use.stem, record.environment)
                    self._records.drop(use.stem)
                    shutil.rmtree(self.folder / use.stem, ignore_errors=True)
                    sizes.pop(use.stem, None)
        if target_bytes and len(sizes) == count:
            return
        drop_unused_bytecode(self._bytecode, {name for each in sizes.values() for name in each})
        # The environments that remain hold their own links to the wheels' files.
        if self._uv.owns_cache:
            self._uv.empty_cache()

    def remove(self, key: str) -> None:
        """Removes one environment, unless somebody is using it."""
        with if_unused(self.folder / f"{key}.use") as unused:
            if unused:
                self._records.drop(key)
                shutil.rmtree(self.folder / key, ignore_errors=True)

    @contextmanager
    def _working_on(self, release: str) -> Iterator[None]:
        self._current_releases.append(release)
        try:
            yield
        finally:
            self._current_releases.remove(release)

    def _ours(self, suffix: str) -> list[Path]:
        return [path for path in named_by_digest(self.folder) if path.suffix == suffix]

    def _all_records(self) -> dict[str, _Record]:
        keys = (path.stem for path in self._ours(".json"))
        return {key: record for key in keys if (record := self._records.get(key, _Record))}

    def _sizes(self) -> dict[str, dict[str, int]]:
        return {key: record.sizes for key, record in self._all_records().items()}

    def _make_room(self) -> None:
        """Before it is needed. One at a time, since two at once would each evict a whole share."""
        with exclusive(self.folder / f"{digest(self.folder)}.lock", self._stop):
            used = _total(self._sizes())
            budget = min(disk_budget(), used + shutil.disk_usage(self.folder).free - SPARE_BYTES)
            if used > budget * 4 // 5:
                # Later cases of a release often resolve to the pins of earlier ones.
                self.evict(max(budget // 2, 1), spared=set(self._current_releases))
            if _total(self._sizes()) > budget:
                self.evict(max(budget // 2, 1))

    def _build_kept(self, key: str, resolution: Resolution, index: str) -> Environment:
        self._records.drop(key)
        self._make_room()
        folder = self.folder / key
        try:
            python = self._build(folder, resolution, index)
            found = check_files(folder)
            if found.flaws:
                # The cached wheel shares its files with environments, and so their damage.
                python = self._build(folder, resolution, index, "--no-cache")
                found = check_files(folder)
            share_bytecode(folder, self._bytecode)
            environment = describe(self._uv.supervisor, python, key)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        self._records.put(key, _Record(**vars(found), environment=environment))
        return environment

    def _build(self, folder: Path, resolution: Resolution, index: str, *options: str) -> Path:
        shutil.rmtree(folder, ignore_errors=True)
        from_conda = resolution.jaxlib_from == CONDA_FORGE
        self._uv.check(
            "creating the environment",
            *("venv", "--no-project", "--python", self._base_python(resolution), folder),
            *(["--system-site-packages"] if from_conda else []),
        )
        python = folder / "bin" / "python"
        if index:
            options += (f"--index={index}",)
        if resolution.jaxlib_from == ARCHIVE:
            if not old_jaxlib.archive_index():
                raise HarnessError("jaxlib is locked to JAX's archive index, which is turned off")
            options += tuple(old_jaxlib.archive_options())
        self._uv.install(
            without(resolution.pins, ["jaxlib"] if from_conda else []), python, options
        )
        return python

    def _base_python(self, resolution: Resolution) -> Path:
        if resolution.jaxlib_from != CONDA_FORGE:
            return self._interpreters.get(resolution.python)
        jaxlib = versions_of(resolution.pins)["jaxlib"]
        return self._conda.python_with(*old_jaxlib.conda_specs(resolution.python, jaxlib))


def _total(sizes: dict[str, dict[str, int]]) -> int:
    shared = {name: size for each in sizes.values() for name, size in each.items()}
    return sum(shared.values()) + OVERHEAD_BYTES * len(sizes)
