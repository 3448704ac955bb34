"""Keeps a failure that may be no bug from becoming a case, unless a run shows that it is one."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path

from harness.basics.errors import HarnessError
from harness.intake.intent import deliberate_raiser
from harness.intake.observations import values_in
from harness.intake.references import (
    NO_JIT,
    X64,
    checks_a_slope_at_a_kink,
    compares_with_a_rounded_number,
    loosened,
    may_be_reordered,
    wholly_on_numpy,
    widened,
)
from harness.intake.symptoms import is_own_assertion, misuses_an_api
from harness.intake.variations import on_jaxs_transformations
from harness.workflows.add import witnesses
from harness.workflows.add.notes import Note, NoteKind, Reason, Refusal
from harness.workflows.add.programs import Runner
from harness.workflows.add.search import Reproduction
from harness.workflows.add.witnesses import Witness

# An older release that warned of the error has announced it.
_STRICT = {"PYTHONWARNINGS": "error::DeprecationWarning:__main__,error::FutureWarning:__main__"}


def doubt_about(runner: Runner, found: Reproduction) -> Refusal | Note | None:
    """Why the failure is not known to be a bug, or a warning for its case. None for no doubt."""
    if removal := runner.removal_behind(found.run):
        return Refusal(Reason.REMOVED, removal=removal)
    if said := runner.report.called_intended:
        # An older release that passes shows only that the behaviour was changed.
        if not _passes_later(runner, found) or _is_rounding(runner, found):
            return Refusal(Reason.CALLED_INTENDED, detail=said)
        return None
    if found.check:
        return Refusal(Reason.REORDERED) if _is_reordered(runner, found) else None
    if is_own_assertion(found.run.outcome):
        return _about_its_own_check(runner, found) if runner.report.text else None
    return _about_an_error(runner, found)


def _about_its_own_check(runner: Runner, found: Reproduction) -> Refusal | None:
    run = found.run
    working = witnesses.working_releases(runner, run, found.candidate)
    if _passes_on(runner, found, working) or _passes_later(runner, found):
        return None
    if _is_rounding(runner, found):
        return Refusal(Reason.ROUNDING)
    without_jax = wholly_on_numpy(found.code)
    if without_jax and is_own_assertion(runner.run_one(without_jax, found.candidate).outcome):
        return Refusal(Reason.FAILS_WITHOUT_JAX, detail=run.outcome.detail.rstrip("."))
    # Which exit code means the bug is our guess, unless it printed what the report shows.
    is_guessed = run.fails_by_exit_code and not run.oracles.shows_only_what_is_reported
    if is_guessed or checks_a_slope_at_a_kink(run.code) or compares_with_a_rounded_number(run.code):
        return Refusal(Reason.CHECK_UNCONFIRMED, detail=run.outcome.detail.rstrip("."))
    return None


def _about_an_error(runner: Runner, found: Reproduction) -> Refusal | Note | None:
    report, run, candidate = runner.report, found.run, found.candidate
    roots = run.finding.environment.roots if run.finding.environment else ()
    if _are_gone(roots):
        # The cache has dropped the environment since, and a run brings it back.
        runner.session.run([run.finding.job], again=True)
    raiser = deliberate_raiser(run.outcome, roots)
    if not raiser and _are_gone(roots) and not _passes_later(runner, found):
        raise HarnessError(
            f"{report.place}: the cache dropped its environment, so a deliberate error cannot be "
            "told from a bug; run it again when fewer commands share the cache"
        )
    if report.text and misuses_an_api(run.outcome):
        refusal = Refusal(Reason.OTHER_API, detail=run.outcome.detail.rstrip("."))
        return None if _passes_later(runner, found) else refusal
    # Whoever hands over a script knows their own library's errors.
    if raiser != "jax" and not (raiser and report.text):
        return None
    # JAX's transformation is the reference for a library's copy of it.
    on_jax = on_jaxs_transformations(found.code) if raiser != "jax" else ""
    if on_jax and runner.run_one(on_jax, candidate).outcome.passed:
        return Note(NoteKind.ONLY_THE_LIBRARY_REFUSES, raiser)
    working = witnesses.working_releases(runner, run, candidate)
    earlier = map(_strictly, chain(working, witnesses.older_release(runner, candidate)))
    if _passes_later(runner, found) or _passes_on(runner, found, earlier):
        return None
    return Refusal(Reason.RAISED_ON_PURPOSE, detail=run.outcome.name, package=raiser)


def _are_gone(roots: Iterable[str]) -> bool:
    return any(root.endswith("site-packages") and not Path(root).is_dir() for root in roots)


def _passes_on(runner: Runner, found: Reproduction, others: Iterable[Witness]) -> bool:
    return any(each.run(runner, found.code).outcome.passed for each in others)


def _passes_later(runner: Runner, found: Reproduction) -> bool:
    return _passes_on(runner, found, witnesses.later_releases(runner, found.run, found.candidate))


def _strictly(witness: Witness) -> Witness:
    variables = {**witness.candidate.variables, **_STRICT}
    return replace(witness, candidate=replace(witness.candidate, variables=variables))


def _is_rounding(runner: Runner, found: Reproduction) -> bool:
    """Whether the program's own check passes in float64, or with room for its dtype's rounding."""
    if found.check or not is_own_assertion(found.run.outcome):
        return False
    code, variables = found.code, found.candidate.variables
    programs = [(widened(code), {**variables, **X64})]
    if loosened(code) != code:
        programs.append((loosened(code), dict(variables)))
    return any(run.outcome.passed for run in runner.run(programs, found.candidate.pins))


def _is_reordered(runner: Runner, found: Reproduction) -> bool:
    """Whether a value only differs from its twin without `jit`, where the two may differ."""
    twin = found.check and found.check.twin
    if not twin or runner.report.working:
        return False
    right = values_in(found.run.outcome.printed).get(twin.number, [])
    if not may_be_reordered(found.run.code, right):
        return False
    eager = replace(found.candidate, variables={**found.candidate.variables, **NO_JIT})
    return runner.run_one(found.code, eager).outcome.passed
