"""What a bug report says, wherever it came from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

ISSUE_URL = re.compile(
    r"https?://(?:www\.)?(?P<host>[\w.:-]+)/(?P<owner>\w[\w-]*)/(?P<repo>(?!\.\.?/)[\w.-]+)"
    r"/(?:issues|pull)/(?P<number>\d+)",
    re.ASCII,
)


@dataclass(frozen=True)
class Variant:
    """Another program in the same report: a passing twin, a second try, or advice."""

    code: str
    # It comes from a comment, or is offered as a way round the bug.
    is_advice: bool = False


@dataclass(frozen=True)
class BugReport:
    # The file or URL, for messages.
    place: str
    code: str
    title: str = ""
    url: str = ""
    # By distribution name; `python` is major.minor.
    versions: Mapping[str, str] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=dict)
    # The exception classes, and the installed modules, that its tracebacks name.
    exceptions: tuple[str, ...] = ()
    modules: tuple[str, ...] = ()
    variants: tuple[Variant, ...] = ()
    # The opening post without its programs: prose, output and tracebacks.
    text: str = ""
    # By package, a release that is said to work.
    working: Mapping[str, str] = field(default_factory=dict)
    # Further JAX releases that are said to have the bug.
    also_broken: tuple[str, ...] = ()
    # The sentence of a comment that calls the behaviour intended.
    called_intended: str = ""
    # The reporter's Python with its patch release, like 3.11.9.
    exact_python: str = ""
    # Variables that the thread offers as a way round the bug.
    advised_variables: Mapping[str, str] = field(default_factory=dict)
    # Some of its thread could not be fetched.
    lacks_comments: bool = False
    # The releases of JAX that a script's header allows, like "<0.5".
    jax_range: str = ""
    # In UTC, when it was filed, or a script's `exclude-newer`.
    date: str = ""
    # Its code is a stranger's, and runs only with consent.
    is_issue: bool = False
