"""Runs one scenario of a job, in a new process for each attempt."""

import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from harness.basics.caching import Once
from harness.basics.clock import now
from harness.basics.errors import HarnessError, Unavailable
from harness.basics.files import digest
from harness.corpus.case import WHOLE_FILE, Case, Scenario
from harness.corpus.requirements import name_of
from harness.corpus.script import distribution_of, imported_modules, modules_of, parse_source
from harness.corpus.user_files.project import named_files
from harness.environments.provider import Lease
from harness.execution.outcomes import observe
from harness.execution.result_cache import program_stamps
from harness.plan.jobs import Job
from harness.processes.file_locks import exclusive
from harness.processes.gpus import Gpu
from harness.processes.probe_process import Probed, run_probe
from harness.processes.supervisor import Supervisor
from harness.processes.variables import backend_variables, toolchain_variables
from harness.verdict.judging import is_known
from harness.verdict.outcome import ONLY_ON_THE_CPU, Ending, Outcome, skipped
from harness.verdict.printed import Printout
from harness.verdict.signatures import vetted

BUILD_TIMEOUT = 1800
BUILD_FOLDER = "JAXBUGS_BUILD_DIR"
# Stands in for an exception's class where --expect was not met.
WRONG_OUTPUT = "WrongOutput"
_USES_THE_GPU = "import jax\njax.numpy.arange(2).sum().block_until_ready()"
_GPU_PLATFORMS = ("gpu", "cuda")


@dataclass(frozen=True)
class Site:
    """A job in its environment."""

    job: Job
    lease: Lease


class Executor:
    def __init__(self, supervisor: Supervisor, cache: Path) -> None:
        self._supervisor = supervisor
        self._cache = cache
        self._once = Once()

    def get_ready(self, site: Site) -> dict[str, str]:
        """Checks the environment and runs the build step. Gives the variables of every scenario."""
        site.lease.ensure_whole()
        if not site.job.case.build:
            return dict(site.job.variables)
        case, environment = site.job.case, site.lease.environment
        key = digest(case.source, site.job.variables, program_stamps(case.programs))
        folder = self._once.get((environment.python, key), lambda: self._build(site, key))
        return {**site.job.variables, BUILD_FOLDER: str(folder)}

    def run(self, site: Site, scenario: Scenario, gpu: Gpu | None) -> Outcome:
        """Runs a scenario, and with `repeat` again until it shows a known failure."""
        if gpu and scenario.selects_the_cpu:
            return ONLY_ON_THE_CPU
        variables = {
            **backend_variables(gpu.uuid if gpu else None),
            **self.get_ready(site),
            **scenario.env,
        }
        attempts, failures, seconds = 0, 0, 0.0
        worst: Outcome | None = None
        with self._alone_on(gpu):
            if gpu:
                self._prove_gpu(site, variables)
            while attempts < scenario.repeat and not (worst and is_known(scenario, worst)):
                outcome = self._attempt(site, scenario, variables, gpu)
                if not outcome.ran:
                    return outcome
                attempts, seconds = attempts + 1, seconds + outcome.duration
                if not outcome.passed:
                    failures += 1
                    worst = outcome if worst is None or is_known(scenario, outcome) else worst
        return replace(
            worst or outcome, attempts=attempts, failures=failures, duration=seconds, date=now()
        )

    def _attempt(
        self, site: Site, scenario: Scenario, variables: Mapping[str, str], gpu: Gpu | None
    ) -> Outcome:
        function = None if scenario.name == WHOLE_FILE else scenario.name
        if site.job.case.plain:
            # A crash must not lose what was printed before it.
            variables = {"PYTHONUNBUFFERED": "1", **variables}
        probed = self._probe(
            site, function, variables, scenario.timeout, mode=site.job.mode, check_device=bool(gpu)
        )
        outcome = self._observe(site, probed, scenario.timeout)
        if isinstance(site.job.wanted, Path) and (package := _lacking(site, outcome)):
            return skipped(f"needs {package}, which this environment lacks")
        if outcome.passed and scenario.hollow:
            return skipped(scenario.hollow)
        if outcome.passed and (lacking := _not_printed(scenario, outcome)):
            message = f"it did not print {lacking!r}"
            detail = f"{WRONG_OUTPUT}: {message}"
            outcome = replace(
                outcome, ending=Ending.RAISED, name=WRONG_OUTPUT, message=message, detail=detail
            )
        outcome = vetted(scenario.known_failures, outcome)
        if not outcome.ran:
            return outcome
        # A process that died could not say; the proof beforehand had the same variables.
        platform = probed.report.get("platform", "gpu")
        if platform not in _GPU_PLATFORMS and (outcome.passed or platform == "cpu"):
            return skipped(f"the scenario did not run on the GPU (JAX's platform: {platform})")
        return outcome

    def _prove_gpu(self, site: Site, variables: Mapping[str, str]) -> None:
        def problem() -> str:
            probed = self._probe(
                site, None, variables, 300, check_device=True, source=_USES_THE_GPU
            )
            outcome = self._observe(site, probed, 300)
            if not outcome.passed:
                return f"JAX cannot use the GPU here: {outcome.detail}"
            on_gpu = probed.report["platform"] in _GPU_PLATFORMS
            return "" if on_gpu else "JAX fell back to the CPU, so nothing ran on the GPU"

        if reason := self._once.get((site.lease.environment.python, digest(variables)), problem):
            if os.environ.get("LD_LIBRARY_PATH"):
                reason += ". LD_LIBRARY_PATH may hide the CUDA of JAX's wheels; try without it"
            # An existing environment may simply be a CPU one; one built for the GPU must use it.
            if isinstance(site.job.wanted, Path) and not site.job.backend_required:
                raise Unavailable(reason)
            raise HarnessError(reason)

    def _alone_on(self, gpu: Gpu | None) -> AbstractContextManager[None]:
        if gpu is None:
            return nullcontext()
        return exclusive(self._cache / "devices" / f"{gpu.uuid}.lock", self._supervisor.stop)

    def _build(self, site: Site, key: str) -> Path:
        environment = site.lease.environment
        if environment.key:
            folder = environment.python.parent.parent / "builds" / key
        else:
            folder = Path(tempfile.mkdtemp(dir=self._supervisor.scratch), key)
        with exclusive(folder.with_suffix(".lock"), self._supervisor.stop):
            done = folder.with_suffix(".done")
            if not (done.exists() and folder.is_dir()):
                done.unlink(missing_ok=True)
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                variables = {
                    **toolchain_variables(),
                    **site.job.variables,
                    BUILD_FOLDER: str(folder),
                }
                probed = self._probe(
                    site, site.job.case.build, variables, BUILD_TIMEOUT, cwd=folder
                )
                outcome = self._observe(site, probed, BUILD_TIMEOUT)
                if not outcome.passed:
                    printed = (probed.process.stdout + probed.process.stderr).strip()[-1500:]
                    raise HarnessError(
                        f"the build step failed: {outcome.detail}\n{printed}".strip()
                    )
                done.touch()
        return folder

    def _probe(
        self,
        site: Site,
        function: str | None,
        variables: Mapping[str, str],
        timeout: float,
        *,
        mode: str = "run",
        check_device: bool = False,
        source: str | None = None,
        cwd: Path | None = None,
    ) -> Probed:
        case = site.job.case
        is_own_code = source is None
        job = {
            "mode": mode,
            "path": str(case.path.absolute()),
            "source": case.source if is_own_code else source,
            "cells": case.cells if is_own_code else (),
            "pytest": asdict(case.pytest) if case.pytest and function else None,
            "is_script": case.plain and not (case.pytest and function),
            "guarded": _guarded_modules(site),
            "roots": site.lease.environment.roots,
            "search_path": list(map(str, case.search_path)),
            "function": function,
            "check_device": check_device,
            "task": site.job.task,
            "measures_memory": site.job.options.measures_memory,
        }
        python = site.lease.environment.python
        files = self._once.get((case.path, case.source), lambda: _files_for(case))
        return run_probe(
            self._supervisor,
            python,
            job,
            variables=variables,
            timeout=timeout,
            cwd=cwd,
            files=files,
            readable=_readable(site) if self._supervisor.confines else (),
            writable=[Path(str(site.job.task["folder"]))] if site.job.task else (),
            program=case.program if is_own_code and not function else None,
        )

    def _observe(self, site: Site, probed: Probed, timeout: float) -> Outcome:
        case = site.job.case
        is_module = case.program and case.program.module
        own = case.program.start if case.program and is_module else case.path.absolute().parent
        roots = (*site.lease.environment.roots, str(own), os.path.abspath(own))
        return observe(probed, timeout, roots)


def _not_printed(scenario: Scenario, outcome: Outcome) -> str:
    printout = Printout.of(outcome.printed if scenario.must_print else "")
    return next((text for text in scenario.must_print if not printout.shows(text)), "")


def _files_for(case: Case) -> dict[str, Path]:
    """A case is one file, so its folder stays empty."""
    return named_files(case) if case.plain else {}


def _readable(site: Site) -> list[Path]:
    """What confined code may see: its packages, its file, and the user's files that it loads."""
    case, path = site.job.case, site.job.case.path.absolute()
    modules = imported_modules(parse_source(path, case.source)) if case.imports_neighbours else ()
    beside = [path.with_name(name + suffix) for name in modules for suffix in ("", ".py")]
    roots = (Path(root) for root in site.lease.environment.roots if root)
    return [path, *beside, *case.project_files, *roots]


def _guarded_modules(site: Site) -> list[str]:
    """Those that must come from the environment, since the verdict is about their versions."""
    declared = {"jax", "jaxlib", *site.lease.asked_for, *map(name_of, site.job.case.dependencies)}
    installed = declared & set(site.lease.environment.packages)
    return sorted(module for package in installed for module in modules_of(package))


def _lacking(site: Site, outcome: Outcome) -> str:
    """The declared dependency that an import failed for, if it is simply not installed."""
    case = site.job.case
    found = re.fullmatch(r"No module named '([\w.]+)'", outcome.message)
    if found and found[1] == "pytest" and case.pytest:
        return "pytest"
    if outcome.name != "ModuleNotFoundError" or not found or not case.declares_dependencies:
        return ""
    absent = set(map(name_of, case.dependencies)) - set(site.lease.environment.packages)
    return ", ".join(sorted(absent)) if distribution_of(found[1]) in absent else ""
