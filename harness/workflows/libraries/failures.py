"""Turns a failed run of a library's program into what the table keeps of it."""

import re
from collections.abc import Mapping

from harness.basics.scrubbing import scrub
from harness.corpus.script import distribution_of
from harness.expectations.libraries.measured import Failure, State
from harness.verdict.outcome import Outcome
from harness.workflows.libraries.programs import Program

JAX_PACKAGES = ("jax", "jaxlib")
KEPT_FRAMES = 6
KEPT_CHARACTERS = 400
# Python's own words for a name that a module lacks.
_NAMES_A_MODULE = re.compile(
    r"No module named '([\w.]+)'|module '([\w.]+)' has no attribute"
    r"|cannot import name '\w+' from '([\w.]+)'|'(\w+\.[\w.]+)' object has no attribute"
)
_FILE_OF_A_MODULE = re.compile(r" \([^()]*\.(?:py|so)\)")


def failure_of(outcome: Outcome, program: Program, packages: Mapping[str, str]) -> Failure:
    """The failure, with the packages that it involves. `packages` are those that were installed."""
    own_lines = [f.line for f in outcome.traceback if f.file == program.case.path.name]
    is_import = bool(own_lines) and own_lines[-1] in program.import_lines
    frames = [f for f in outcome.traceback if not f.file.startswith(("<", "importlib/"))]
    owners = [_package_of(frame.file, packages) for frame in frames]
    owners = [owner for owner in owners if owner]
    raised_in = next((owner for owner in reversed(owners) if owner not in JAX_PACKAGES), "")
    about = _package_named_in(outcome.message)
    if not about and owners and owners[-1] in JAX_PACKAGES:
        about = "jax"
    others = {raised_in, about} - {"", program.library, *JAX_PACKAGES}
    return Failure(
        state=State.DOES_NOT_IMPORT if is_import else State.FAILS,
        error=shortened(_FILE_OF_A_MODULE.sub("", outcome.detail)),
        frames=tuple(f"{frame.file}:{frame.function}" for frame in frames[-KEPT_FRAMES:]),
        raised_in=raised_in,
        about="jax" if about in JAX_PACKAGES else about,
        versions={name: packages.get(name, "") for name in sorted(others)},
    )


def shortened(text: str) -> str:
    text = " ".join(scrub(text).split())
    return text if len(text) <= KEPT_CHARACTERS else f"{text[:KEPT_CHARACTERS]} [...]"


def _package_of(file: str, packages: Mapping[str, str]) -> str:
    package = distribution_of(file.removesuffix(".py").replace("/", "."))
    return package if package in packages else ""


def _package_named_in(message: str) -> str:
    found = _NAMES_A_MODULE.search(message)
    return distribution_of(found[found.lastindex or 0]) if found else ""
