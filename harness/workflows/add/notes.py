"""What a reader should know of a draft, and why one made no case. `reports` words them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from harness.intake.symptoms import Mismatch
from harness.workflows.add.compatibility import Removal


class NoteKind(Enum):
    # Of the report, and of the search for its bug.
    COMMENTS_UNREAD = auto()
    OTHER_PYTHON = auto()
    TRIED = auto()
    ORIGIN_OF_RIGHT_VALUE = auto()
    BORNE_OUT = auto()
    HELD_AGAINST = auto()
    CALLED_INTENDED = auto()
    ONLY_THE_LIBRARY_REFUSES = auto()
    VALUES_UNJUDGED = auto()
    DRAFT_HAS_HINTS = auto()
    # Of a scenario.
    REPEATED = auto()
    UNSTABLE = auto()
    DID_NOT_FAIL = auto()
    WORKAROUND_FAILS = auto()
    # Of other releases.
    PASSES_AS_REPORTED = auto()
    FAILS_THOUGH_SAID_TO_WORK = auto()
    PASSES_ON_NEWEST = auto()
    FAILS_ON_NEWEST = auto()
    PASSES_BEFORE_NEWEST = auto()
    UNCONFIRMED = auto()
    # Of the header.
    JAXLIB_DROPPED = auto()
    NEEDS_PYTHON = auto()
    NOT_IN_HEADER = auto()
    # Of a triage of a script that names no version.
    RAN_WHERE_A_CASE_FAILS = auto()
    NO_KNOWN_FAILURE = auto()
    NO_VERSION = auto()


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    # The scenario, release or case that it is about, and any further ones.
    subject: str = ""
    others: Sequence[str] = ()
    # How the run in question ended.
    detail: str = ""


class Reason(Enum):
    NOTHING_FAILED = auto()
    CONTROL_FAILS = auto()
    CONTROL_DID_NOT_RUN = auto()
    NO_SIGNATURE = auto()
    FAILS_WHILE_LOADING = auto()
    FAILS_OTHERWISE_AS_A_SCENARIO = auto()
    FAILS_WHERE_SAID_TO_WORK = auto()
    # What was seen may be no bug.
    CLAIM_UNCONFIRMED = auto()
    CHECK_UNCONFIRMED = auto()
    FAILS_WITHOUT_JAX = auto()
    ROUNDING = auto()
    REORDERED = auto()
    OTHER_API = auto()
    REMOVED = auto()
    CALLED_INTENDED = auto()
    RAISED_ON_PURPOSE = auto()
    # A time depends on the machine, so it makes a comparison and no case.
    SLOWER = auto()
    NOT_SHOWN_SLOWER = auto()
    NOT_TIMED = auto()


@dataclass(frozen=True)
class Refusal:
    reason: Reason | Mismatch
    scenario: str = ""
    detail: str = ""
    # The release said to work; the package that is missing or raised; the report's exception.
    release: str = ""
    package: str = ""
    exception: str = ""
    # The expression whose value is `detail`, and the report's words on what is right.
    shown: str = ""
    claim: str = ""
    removal: Removal | None = None
