"""The sentences for what an audit read, could not read, and noticed on the way."""

from typing import assert_never

from harness.basics.scrubbing import hide_secrets
from harness.corpus.workspace import Workspace
from harness.reports.wording import first_line, join
from harness.workflows.audit.notes import (
    AssumedPython,
    NoKnownPackage,
    Note,
    OnlyCpuRuns,
    OnlyOptional,
    OtherVersion,
    Unread,
    UnreadFile,
    UnreadSource,
    Why,
    Yanked,
)
from harness.workflows.audit.pins import Form, Pin, Skipped


def tell_note(note: Note) -> str:
    match note:
        case AssumedPython(version):
            return (
                f"Markers were read for Python {version} on this platform; "
                "python==3.N says another."
            )
        case OtherVersion(audited, pin):
            where = f" where {_quoted(pin.marker)}" if pin.marker else ""
            return f"{pin.file} has {pin.name} {_given(pin)}{where}; only {audited} was audited."
        case OnlyOptional(packages):
            return f"Only an extra or a group pins {join(packages)}."
        case Skipped(line, text, file=file):
            place = f"{file}:{line}" if line else file
            return f"{place}: cannot tell what `{_quoted(text)}` installs."
        case UnreadFile(error):
            return f"Not read: {_quoted(error, 400)}"
        case UnreadSource(error):
            return f"Not read for --source: {error}"
        case Yanked(package, version, reason):
            why = f": {_quoted(reason, 400).rstrip('.')}" if reason else ", with no reason given"
            return f"{package} {version} was yanked by its publisher{why}. Use another release."
        case NoKnownPackage():
            return (
                "No known bug is about these packages: neither jax nor a library of it is named. "
                "If one of them installs jax, audit the lock file or the environment."
            )
        case OnlyCpuRuns(backend):
            what = f"are for a {backend.upper()}" if backend else "may be for a GPU or a TPU"
            return f"These pins {what}, but every run on record was on a CPU."
        case _:
            assert_never(note)


def tell_unread(unread: Unread) -> str:
    """Why a package has no one version, as part of a sentence."""
    name, pins = unread.package, unread.pins
    limits = [pin for pin in pins if pin.text or pin.form is not Form.RANGE]
    given = join(sorted(set(map(_given, limits or pins))), 4)
    match unread.why:
        case Why.RANGE | Why.LINK | Why.SEVERAL:
            return f"{name} is given as {given}, not as one version"
        case Why.PRERELEASE:
            return f"{name} {given} is not a release"
        case Why.ELSEWHERE:
            return (
                f"{name} is given as {_given(pins[0])} only for another platform or Python "
                f"({_quoted(pins[0].marker)})"
            )
        case Why.CONSTRAINED:
            return f"{name} is constrained to {given}, and another package may install it"
        case Why.OWN:
            return f"{name} is the project itself, not a release of it"
        case Why.MENTIONED:
            return f"{unread.file}:{unread.line} mentions {name}, but no version was read there"
        case Why.IMPLIED:
            return f"the version of {name} is not given"


def tell_corpus(corpus: Workspace) -> str:
    if corpus.is_bundled:
        return "The known bugs are those that ship with jaxbugs."
    if corpus.with_bundled:
        return f"The known bugs are those in {corpus.cases}/ and those that ship with jaxbugs."
    return (
        f"The known bugs are only those in {corpus.cases}/; "
        "--bundled adds those that ship with jaxbugs."
    )


def _given(pin: Pin) -> str:
    if pin.form is Form.LINK:
        return "a link"
    if pin.form is Form.NEWEST:
        return "an upgrade to the newest"
    return _quoted(pin.text) or "any version"


def _quoted(text: str, limit: int = 120) -> str:
    """A user's or a publisher's text, on one line."""
    return first_line(hide_secrets(" ".join(text.split())), limit)
