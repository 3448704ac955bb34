"""Calls uv, with the user's own index settings."""

import os
import re
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from packaging.utils import canonicalize_name
from packaging.version import Version
from uv import find_uv_bin

from harness.basics.errors import HarnessError
from harness.basics.files import digest
from harness.environments.model import NoWheel
from harness.environments.pip_settings import as_uv_options, ask_pip
from harness.environments.uv_settings import KEPT_VARIABLES, UvSettings
from harness.processes.file_locks import in_use, once_unused
from harness.processes.supervisor import Finished, Supervisor

# Building these from source takes hours, so a missing wheel is a reason to skip.
WHEELS_ONLY = ("jaxlib", "numpy", "scipy", "ml-dtypes", "mujoco", "grpcio", "tensorstore", "torch")
FIRST_JAX_WHEEL = Version("0.4.15")
# These would change what a column means, as would any of uv's own but the kept ones.
_NOT_INHERITED = re.compile(
    r"VIRTUAL_ENV|CONDA_PREFIX|PYTHON(PATH|HOME)|GIT_(DIR|WORK_TREE|INDEX_FILE)|UV_\w+"
)
_LOCATION = re.compile(r"UV_(\w*INDEX\w*|FIND_LINKS|CONFIG_FILE|NO_CONFIG)")
_PLAIN = ("--color", "never", "--no-progress")
_NO_WHEEL = re.compile(
    r"has no wheels with a matching|has no usable wheels|does not satisfy Python|was yanked"
    r"|no version of jaxlib==|filtered by `exclude-newer`|is not compatible with your"
)
_NETWORK = re.compile(r"Failed to fetch|Request failed|error sending request|timed out")


class Conflict(HarnessError):
    """The requirements cannot all be met."""


def wheel_cache(cache: Path) -> Path:
    """The folder of uv's cache. uv empties it whole, so its name is none that a user's has."""
    return cache / "wheels" / "jaxbugs-uv-cache"


class Uv:
    def __init__(self, supervisor: Supervisor, cache: Path, wheels_only: bool = False) -> None:
        self.supervisor = supervisor
        self._wheels_only = (":all:",) if wheels_only else WHEELS_ONLY
        self.owns_cache = not os.environ.get("UV_CACHE_DIR")
        self._cache = cache
        self._cache_lock = wheel_cache(cache).with_suffix(".use")

    def call(self, *arguments: str | Path, env: Mapping[str, str] | None = None) -> Finished:
        return self._run(arguments, {**self._env, **(env or {})})

    def empty_cache(self) -> None:
        """Waits until no other call runs, since uv keeps its working files in the cache too."""
        with once_unused(self._cache_lock, self.supervisor.stop):
            self.supervisor.run([find_uv_bin(), *_PLAIN, "cache", "clean"], env=self._env)

    def _run(self, arguments: Sequence[str | Path], env: Mapping[str, str]) -> Finished:
        with in_use(self._cache_lock):
            return self.supervisor.run([find_uv_bin(), *_PLAIN, *arguments], env=env)

    def check(self, doing: str, *arguments: str | Path) -> Finished:
        """As `call`, but raises if uv fails. `doing` names the work in the message."""
        return succeeded(doing, self.call(*arguments))

    def compile(
        self,
        requirements: Iterable[str],
        python: Path,
        options: Sequence[str] = (),
        preferences: Iterable[str] = (),
    ) -> tuple[str, ...]:
        """Exact pins. A preference is kept unless a requirement forces it to move."""
        with self.supervisor.folder() as folder:
            wanted, pins = Path(folder, "wanted.in"), Path(folder, "pins.txt")
            requirements = list(requirements)
            wanted.write_text("\n".join(requirements))
            pins.write_text("\n".join(preferences))
            self.check(
                "resolving",
                *("pip", "compile", wanted, "--output-file", pins, "--python", python),
                *("--no-header", "--no-annotate", "--no-sources", *self.pip_options, *options),
                *self._build_limits(requirements),
            )
            lines = pins.read_text().splitlines()
            return tuple(line for line in lines if line and line[0] not in "#- ")

    def install(self, pins: Sequence[str], python: Path, options: Sequence[str] = ()) -> None:
        if not pins:
            return
        command = ["pip", "install", "--python", str(python), "--no-deps", "--no-sources"]
        command += [*self.pip_options, *options, *pins]
        command += self._build_limits(pins)
        finished = self.call(*command)
        # Exact pins need no index when their wheels are cached.
        if not finished.ok and _NETWORK.search(finished.stderr):
            offline = self.call(*command, "--offline")
            finished = offline if offline.ok else finished
        succeeded("installing", finished)

    def _build_limits(self, requirements: Sequence[str]) -> list[str]:
        """Old JAX has no wheel. It is built all the same, being no stranger's package."""
        pins = (re.fullmatch(r"jax(?:\[.*\])?==([\d.]+)", each) for each in requirements)
        is_old = any(pin and Version(pin[1]) < FIRST_JAX_WHEEL for pin in pins)
        limits = [f"--only-binary={name}" for name in self._wheels_only]
        return [*limits, "--no-binary=jax"] if is_old and ":all:" in self._wheels_only else limits

    def name_of_url(self, url: str, python: Path) -> tuple[str, str]:
        """The distribution at a URL, and a requirement that fixes it at today's commit."""
        (pin,) = self.compile([url], python, ["--no-deps"])
        return canonicalize_name(pin.partition(" @ ")[0]), pin

    @cached_property
    def locations(self) -> list[tuple[str, str]]:
        """The indexes and find-links in force, as (option, URL), the first to be asked first."""
        found = self._emit_locations(self.pip_options)
        return sorted(found, key=lambda location: location[0] == "--index-url")

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any setting that could change what is resolved."""
        attributes = [self.settings.options_of(url) for _, url in self.locations]
        return digest(self.locations, self.strategy, list(map(str, attributes)))

    @cached_property
    def settings(self) -> UvSettings:
        return UvSettings.read(Path.cwd(), os.environ)

    @property
    def strategy(self) -> str:
        return next(iter(self._of_pip("--index-strategy")), self.settings.strategy)

    @property
    def insecure_hosts(self) -> list[str]:
        return [*self._of_pip("--allow-insecure-host"), *self.settings.insecure_hosts]

    def _of_pip(self, option: str) -> list[str]:
        pairs = (each.partition("=") for each in self.pip_options)
        return [value for name, _, value in pairs if name == option]

    @property
    def certificate_file(self) -> str:
        return self._env.get("SSL_CERT_FILE", "")

    @cached_property
    def _env(self) -> dict[str, str]:
        """uv sees none of the user's files, but one with what is kept of them."""
        env = {
            name: value
            for name, value in os.environ.items()
            if KEPT_VARIABLES.fullmatch(name) or not _NOT_INHERITED.fullmatch(name)
        }
        env["GIT_TERMINAL_PROMPT"] = "0"
        if self.owns_cache:
            env["UV_CACHE_DIR"] = str(wheel_cache(self._cache))
        if not self.settings.table:
            return env | {"UV_NO_CONFIG": "1"}
        import tomlkit

        file = Path(tempfile.mkdtemp(dir=self.supervisor.scratch), "uv.toml")
        file.write_text(tomlkit.dumps(self.settings.table))
        return env | {"UV_CONFIG_FILE": str(file)}

    @cached_property
    def pip_options(self) -> list[str]:
        """pip's index settings, where uv has no index of its own."""
        settings = ask_pip(self.supervisor)
        names = {"index-url", "extra-index-url", "no-index", "trusted-host", "cert"}
        applies = bool(names & settings.keys()) and self._has_no_index_of_its_own()
        if applies and (cert := settings.get("cert")):
            self._env.setdefault("SSL_CERT_FILE", os.path.expanduser(cert))
        return as_uv_options(settings, with_indexes=applies)

    def _has_no_index_of_its_own(self) -> bool:
        indexes = [each for each in self._emit_locations([]) if each[0] != "--find-links"]
        return indexes == self._emit_locations(["--no-config"], with_variables=False)

    def _emit_locations(
        self, options: Sequence[str], *, with_variables: bool = True
    ) -> list[tuple[str, str]]:
        # uv knows its own precedence of variables and files best, so ask it.
        command = ["pip", "compile", "-", "--python", sys.executable]
        command += ["--no-header", *options, "--emit-index-url", "--emit-find-links"]
        env = {k: v for k, v in self._env.items() if with_variables or not _LOCATION.fullmatch(k)}
        printed = succeeded("reading the index settings", self._run(command, env))
        return re.findall(r"^(--[\w-]+) (.+?)/?$", printed.stdout, re.MULTILINE)


def succeeded(doing: str, finished: Finished) -> Finished:
    """Passes on a call of uv that succeeded; else raises NoWheel, Conflict or HarnessError."""
    if finished.ok:
        return finished
    text = " ".join(finished.stderr.split())
    reason = text[max(text.find("error: "), 0) :].removeprefix("error: ")
    reason = reason if len(reason) < 900 else f"{reason[:400]} [...] {reason[-450:]}"
    if "No solution found" not in text:
        raise HarnessError(f"{doing} failed: {reason or f'uv ended with {finished.returncode}'}")
    cause = reason.partition("cause: ")[2].partition(" hint: ")[0] or reason
    if "missing an upload date" in text or "has no publish time" in text:
        raise HarnessError(f"the index gives no upload times, so no era can be resolved: {cause}")
    if _NO_WHEEL.search(text):
        if "`--no-build`" in text:
            cause += " Building from source is off; `reduce` and `triage` have --allow-builds."
        raise NoWheel(f"no wheel fits this era, Python and platform: {cause}")
    raise Conflict(f"{doing} failed: {cause}")
