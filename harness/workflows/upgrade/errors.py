"""What a failure says by itself: where it arose, which name it misses, how far a number is off."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable

from harness.corpus.script import distribution_of
from harness.expectations.libraries.jax_names import JaxNames, NameFate, Presence
from harness.verdict.outcome import Ending, Outcome, StackFrame
from harness.verdict.signatures import headline, stable_pattern
from harness.workflows.libraries.recognising import names_missed_in
from harness.workflows.upgrade.journal import Result, SuiteRun, Warned
from harness.workflows.upgrade.model import Deprecation, Error, Gap
from harness.workflows.upgrade.setups import OF_JAX

# These only check or pass on what their caller gave them.
_GO_BETWEENS = {*OF_JAX, "numpy", "absl-py", "absl", "jaxtyping", "beartype", "typeguard"}
_NUMBER = r"[-+]?(?:\d+\.?\d*(?:e[-+]?\d+)?|nan|inf)"
_SCALAR = rf"(?:[\w.]+\()?({_NUMBER})(?:, [^()]*)?\)?"
_APPROX = re.compile(rf"{_SCALAR} == ({_NUMBER}) ± ({_NUMBER})")
_BOUND = re.compile(rf"assert {_SCALAR} <=? {_SCALAR}$", re.MULTILINE)
_EQUAL = re.compile(rf"^(?:assert )?{_SCALAR} [=!]= {_SCALAR}(?: within|$)", re.MULTILINE)
_WITHIN = re.compile(rf"within ({_NUMBER}) (places|delta)")
_OF_ARRAYS = re.compile(r"Mismatched elements|allclose|isclose|array_equal|approx\(")
_DEATHS = {
    Ending.TIMEOUT: "it hung",
    Ending.MEMORY: "it took more memory than JAXBUGS_MEMORY_GB allows",
    Ending.EXITED: "its process ended",
}


def error_of(outcome: Outcome, names: JaxNames, release: str) -> Error:
    """The failure as an answer shows it. `release` is the JAX that it happened on."""
    line = ": ".join(filter(None, [outcome.name, headline(outcome.message)]))
    frame = place_of(outcome)
    module = re.match(r"No module named '([\w.]+)'", outcome.message)
    fate = _fate_in(outcome.message, names, release)
    frames = [f'  File "{f.file}", line {f.line}, in {f.function}\n' for f in outcome.traceback]
    return Error(
        line=_DEATHS.get(outcome.ending, line),
        place=f"{frame.file.removeprefix('site-packages/')}:{frame.line}" if frame else "",
        package=package_of(frame.file) if frame else "",
        fate=fate,
        missing_module=module[1] if module and not fate else "",
        text="".join([*frames[-15:], f"{outcome.name}: {outcome.message}" if outcome.name else ""]),
    )


def place_of(outcome: Outcome) -> StackFrame | None:
    """The innermost frame in the project, or in a library that did more than pass the call on."""
    for frame in reversed(outcome.traceback):
        is_pythons = frame.file.startswith(("/", "<"))
        if not is_pythons and package_of(frame.file) not in _GO_BETWEENS:
            return frame
    return None


def package_of(file: str) -> str:
    """The installed package that a file of a run lies in; empty for the project's own."""
    if not file.startswith("site-packages/"):
        return ""
    return distribution_of(
        file.removeprefix("site-packages/").removesuffix(".py").replace("/", ".")
    )


def likeness(result: Result) -> Hashable:
    """Equal for failures that may well have one cause. Only runs can tell that they have."""
    outcome = result.outcome
    if missed := names_missed_in(outcome.message):
        return outcome.name.endswith("Warning"), missed[0]
    if is_about_numbers(result):
        return "numbers"
    if outcome.name == "AssertionError":
        return "assertion"
    return outcome.ending, outcome.name, stable_pattern(headline(outcome.message))


def is_about_numbers(result: Result) -> bool:
    outcome = result.outcome
    is_a_check = outcome.name == "AssertionError"
    return is_a_check and bool(gap_of(result) or _OF_ARRAYS.search(outcome.message))


def gap_of(result: Result) -> Gap | None:
    """As the plugin measured it, or as pytest's and unittest's messages give it."""
    message = result.outcome.message
    if result.gap or result.outcome.name != "AssertionError":
        return result.gap
    if found := _APPROX.search(message):
        return Gap.of(abs(float(found[1]) - float(found[2])), float(found[3]))
    found = _BOUND.search(message) or _EQUAL.search(message)
    # Whole numbers are counts and shapes.
    if not found or not re.search("[.en]", found[1] + found[2]):
        return None
    first, second = float(found[1]), float(found[2])
    if found.re is _BOUND:
        return Gap.of(first, second) if second > 0 else None
    allowed = 0.0
    if within := _WITHIN.search(message):
        allowed = float(within[1]) if within[2] == "delta" else 0.5 * 10 ** -float(within[1])
    return Gap.of(abs(first - second), allowed)


def deprecations_of(
    new: SuiteRun, old: SuiteRun, names: JaxNames, release: str
) -> list[Deprecation]:
    """Each of JAX's warnings on the target once, those about the project's own code first."""
    by_pattern: dict[Hashable, list[Warned]] = defaultdict(list)
    for warned in new.warnings:
        by_pattern[_subject(warned)].append(warned)
    earlier = set(map(_subject, old.warnings))
    found = [
        Deprecation(
            message=" ".join(group[0].message.split()),
            places=_sorted(f"{w.file.removeprefix('site-packages/')}:{w.line}" for w in group),
            packages=_sorted(package_of(warned.file) for warned in group),
            is_new=subject not in earlier,
            fate=_fate_in(group[0].message, names, release),
        )
        for subject, group in by_pattern.items()
    ]
    return sorted(found, key=lambda each: (each.packages, each.message))


def _subject(warned: Warned) -> Hashable:
    return tuple(names_missed_in(warned.message)) or stable_pattern(headline(warned.message))


def _sorted(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(texts)))


def _fate_in(message: str, names: JaxNames, release: str) -> NameFate | None:
    """Of the name that a message misses. Where the table disagrees, the run is right."""
    for name in names_missed_in(message):
        if name in names.histories:
            fate = names.fate(name, release)
            if fate.presence in (Presence.ABSENT, Presence.DEPRECATED):
                return fate
        return NameFate(name, Presence.UNKNOWN)
    return None
