"""Whether a failure is the one that a report tells of, and not some other trouble."""

import re
from enum import Enum, auto

from harness.corpus.script import distribution_of
from harness.intake.report import BugReport
from harness.verdict.outcome import Ending, Outcome
from harness.verdict.signatures import headline

# These usually mean that the script is incomplete, whatever the library does.
SLIPS = ("NameError", "UnboundLocalError", "SyntaxError", "IndentationError", "FileNotFoundError")
_WANTS_A_PACKAGE = re.compile(
    r"No module named '([\w.]+)'|pip install (?:-\S+ )*['\"`]?([\w-]+)"
    r"|[Pp]lease install (?:the )?['\"`]?([\w-]+)"
    r"|(?:requires|needs) (?:the )?['\"`]?([\w-]+)['\"`]? (?:package|(?:package )?to be installed)"
    r"|['\"`]?([\w-]+)['\"`]? (?:package )?(?:is not|must be|needs to be) installed"
)
# What code meets on a release that it was not written for.
_OTHER_API = re.compile(
    r"^(AttributeError|ImportError)|unexpected keyword|positional argument|Unrecognized config"
)
_CRASH = re.compile(
    r"seg(mentation )?fault|crash|abort|core dump|fatal|check fail|SIG[A-Z]+|kill", re.I
)
_HANG = re.compile(
    r"\bhang|deadlock|freez|never (return|finish|end|termin)|stuck|infinite|forever", re.I
)
_RAISES = re.compile(
    r"(?<!ive )(?<!ute )error|exception|traceback|rais|throw|fail|crash|break|broke", re.I
)
_ABOUT_WORDING = re.compile(
    r"error (message|\w* ?says)|(misleading|unhelpful|confusing|cryptic|unclear|better) error", re.I
)
_WANTS_AN_ERROR = re.compile(
    r"\b(should (instead )?|(numpy|scipy) (correctly|properly) )"
    r"(raise|throw|reject)s? (?!no\b)",
    re.I,
)
_SLOW = re.compile(r"slow|performance|\bspeed|\bperf\b", re.I)
_TIMER = re.compile(r"\btimeit\b|perf_counter|\btime\(\)")
_BY_CHANCE = re.compile(r"flak[yi]|intermittent|sometimes|occasional|non-?determin|\brace\b", re.I)
_UNSEEDED = re.compile(
    r"^ *(import|from) (\w+, )*(random|threading|concurrent|multiprocessing|secrets|uuid)\b"
    r"|\b(np|numpy)\.random\.|urandom|\bhash\(",
    re.MULTILINE,
)
_ALIASES = {"JaxRuntimeError": "XlaRuntimeError", "XlaRuntimeError": "JaxRuntimeError"}


class Mismatch(Enum):
    """Why a failure is not the one that a report tells of."""

    MISSING_PACKAGE = auto()
    MISSING_IMPORT = auto()
    INCOMPLETE = auto()
    REPORT_IS_ABOUT_THE_MESSAGE = auto()
    REPORT_WANTS_AN_ERROR = auto()
    UNREPORTED_ENDING = auto()
    OTHER_MESSAGE = auto()
    OTHER_EXCEPTION = auto()
    NO_SUCH_ERROR = auto()


def missing_package(outcome: Outcome) -> str:
    """The package that a failure asks for. A missing part of an installed one is no package."""
    found = _WANTS_A_PACKAGE.search(headline(outcome.message)[:500]) if outcome.name else None
    name = next(filter(None, found.groups())) if found else ""
    return distribution_of(name) if name and "." not in name else ""


def missing_submodule(outcome: Outcome) -> str:
    """What an import might cure, like jax.test_util."""
    found = re.match(r"module '([\w.]+)' has no attribute '([a-z]\w*)'", outcome.message)
    return f"{found[1]}.{found[2]}" if found and outcome.name == "AttributeError" else ""


def is_about_speed(report: BugReport) -> bool:
    """Whether it complains of time, and not of an error or a value."""
    is_timed = _TIMER.search(report.code) and _SLOW.search(report.text)
    return bool(_SLOW.search(report.title) or is_timed) and not report.exceptions


def may_be_flaky(code: str, text: str) -> bool:
    """Whether one run may not tell: it has unseeded chance or threads, or the text says so."""
    is_seeded = re.search(r"seed\(|(default_rng|RandomState)\(\w", code)
    return bool(_BY_CHANCE.search(text) or (_UNSEEDED.search(code) and not is_seeded))


def is_own_assertion(outcome: Outcome) -> bool:
    """Whether a check of the program's failed, as against one inside a library."""
    is_a_helpers = re.search(r"testing|test_util|chex|unittest", "".join(outcome.frames[-1:]))
    return outcome.name == "AssertionError" and (_is_own(outcome) or bool(is_a_helpers))


def misuses_an_api(outcome: Outcome) -> bool:
    """Whether the program itself asked for a name or an argument that a library does not have."""
    error = f"{outcome.name}: {headline(outcome.message)}"
    return _is_own(outcome) and bool(_OTHER_API.search(error))


def mismatch(outcome: Outcome, report: BugReport, *, is_as_reported: bool) -> Mismatch | None:
    """Why the failure is not the report's; None if it is.

    Away from the reported versions a failure must look more like the report's to count.
    """
    if missing_package(outcome):
        return Mismatch.MISSING_PACKAGE
    chain = [(outcome.name, outcome.message), *outcome.causes]
    is_quoted = any(_is_quoted(message, report.text) for _, message in chain)
    is_named = any({name, _ALIASES.get(name)} & set(report.exceptions) for name, _ in chain)
    if outcome.name == "ModuleNotFoundError" or (outcome.name == "ImportError" and not is_named):
        return Mismatch.MISSING_IMPORT
    if outcome.name in SLIPS and not (is_named and is_quoted):
        return Mismatch.INCOMPLETE
    if not report.text or is_own_assertion(outcome):
        return None
    if _ABOUT_WORDING.search(report.title):
        return Mismatch.REPORT_IS_ABOUT_THE_MESSAGE
    if _WANTS_AN_ERROR.search(report.text):
        return Mismatch.REPORT_WANTS_AN_ERROR
    if outcome.ending is not Ending.RAISED:
        words = _HANG if outcome.ending is Ending.TIMEOUT else _CRASH
        return None if words.search(report.text) else Mismatch.UNREPORTED_ENDING
    error = f"{outcome.name}: {headline(outcome.message)}"[:500]
    # A library that misuses a name which the report's code never mentions has a bug.
    last_name = "".join(re.findall(r"'(\w+)'", error)[-1:])
    is_internal = last_name and last_name not in report.code and not report.exceptions
    is_of_the_api = _OTHER_API.search(error) and not is_internal
    shares_a_name = any(name in report.text for name in re.findall(r"[a-z]+_\w+", error))
    if is_quoted and (is_named or not report.exceptions or not is_of_the_api):
        return None
    if is_named:
        is_near = is_as_reported or not _quotes_a_message(report, outcome.name)
        fits = (shares_a_name and is_as_reported) if is_of_the_api else is_near
        return None if fits else Mismatch.OTHER_MESSAGE
    if report.exceptions:
        return Mismatch.OTHER_EXCEPTION
    is_told = _is_own(outcome) or _RAISES.search(report.text)
    return None if is_told and is_as_reported and not is_of_the_api else Mismatch.NO_SUCH_ERROR


def _is_own(outcome: Outcome) -> bool:
    return bool(outcome.frames) and "/" not in outcome.frames[-1].removeprefix("cases/")


def _quotes_a_message(report: BugReport, name: str) -> bool:
    return bool(re.search(rf"{re.escape(name)}: *\S", report.text))


def _is_quoted(message: str, text: str) -> bool:
    """Whether the text has the message's opening, or one line with most of its words."""
    words = re.findall(r"[A-Za-z_]{3,}", headline(message)[:160])
    lines = [re.findall(r"[A-Za-z_]{3,}", line) for line in text.split("\n")]
    if len(words) >= 5 and any(" ".join(words[:5]) in " ".join(line) for line in lines):
        return True
    shared = max(len(set(words) & set(line)) for line in lines)
    return len(words) > 1 and shared >= 0.6 * len(set(words))
