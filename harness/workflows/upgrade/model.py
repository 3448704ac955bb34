"""What `upgrade` found. It is plain data, so `downstream` can store it and read it back."""

import math
from dataclasses import dataclass, field
from enum import StrEnum

from harness.expectations.libraries.jax_names import NameFate


class Verdict(StrEnum):
    SAFE = "safe"
    BREAKS = "breaks"
    INCONCLUSIVE = "inconclusive"

    @property
    def exit_code(self) -> int:
        return {"safe": 0, "breaks": 1, "inconclusive": 3}[self]


class Cause(StrEnum):
    REMOVED_API = "removed api"
    CHANGED_DEFAULT = "changed default"
    CHANGED_NUMBERS = "changed numbers"
    KNOWN_BUG = "known bug"
    COMPANION = "companion"
    WARNING = "warning"
    UNKNOWN = "unknown"


class Origin(StrEnum):
    """What told which release to start from."""

    FLAG = "--from"
    PINS = "pins"
    ENVIRONMENT = "environment"
    LAST_COMMIT = "last commit"
    RELEASE_BEFORE = "release before"


class Stop(StrEnum):
    BUDGET = "budget"
    INTERRUPT = "interrupt"


@dataclass(frozen=True)
class Move:
    """A package, or Python, with another version on the two sides. Empty where it is absent."""

    package: str
    before: str
    after: str


@dataclass(frozen=True)
class Error:
    """How a test failed."""

    # Like `TypeError: ...`, in one line.
    line: str
    # The innermost frame outside JAX and the checkers, as file:line.
    place: str = ""
    # The installed package that the place lies in; empty for the project's own code.
    package: str = ""
    # The name of JAX's that was missing or warned of.
    fate: NameFate | None = None
    # The module that could not be imported.
    missing_module: str = ""
    # The whole message, after its traceback.
    text: str = ""


@dataclass(frozen=True)
class Gap:
    """How far a number was from what the test expects, and how far it may be."""

    # None where a value is NaN or infinite on one side only.
    difference: float | None
    allowed: float

    @classmethod
    def of(cls, difference: float, allowed: float) -> "Gap":
        return cls(difference, allowed) if math.isfinite(difference + allowed) else cls(None, 0.0)


@dataclass(frozen=True)
class Restoring:
    """A variable with which the tests pass on the first bad release."""

    variable: str
    value: str
    # Whether they pass with it on the target too.
    holds_on_target: bool


@dataclass(frozen=True)
class Known:
    case: str
    title: str
    # The code of the case's workaround; empty if it has none.
    workaround: str = ""


@dataclass(frozen=True)
class Line:
    """Where `pinpoint` found the two releases to part."""

    conclusion: str
    file: str = ""
    line: int = 0
    function: str = ""
    operations: tuple[str, ...] = ()


@dataclass
class Break:
    """Tests that one change broke. It is filled in as far as the time allows."""

    tests: list[str]
    # How the first of them fails on the first bad release; until that is known, on the target.
    error: Error
    # The file of that test, as a path from the project's folder, then `::` and its name.
    example: str = ""
    cause: Cause = Cause.UNKNOWN
    package: str = ""
    last_good: str = ""
    first_bad: str = ""
    # Releases between those two that could not be tested.
    untested: list[str] = field(default_factory=list)
    # How many of the tests were run on both of those releases.
    checked: int = 0
    # What moved together with JAX there, unless a run showed that it plays no part.
    companions: list[Move] = field(default_factory=list)
    # How the tests fail on the target, where that is otherwise.
    later: list[Error] = field(default_factory=list)
    # The sides differ only when these tests run first, in the same process.
    after: list[str] = field(default_factory=list)
    # What JAX warned of on the last good release, at the place that now fails.
    warned: str = ""
    restoring: Restoring | None = None
    gap: Gap | None = None
    line: Line | None = None
    known: list[Known] = field(default_factory=list)
    # A newer release of the package that raised, with which the test passes on the target.
    mended_by: Move | None = None


@dataclass(frozen=True)
class Flake:
    test: str
    error: Error
    # Failures and runs, on each side.
    before: tuple[int, int]
    after: tuple[int, int]
    # It depends on the tests before it, and does so on both sides.
    is_order_effect: bool = False

    @property
    def is_suspect(self) -> bool:
        """It never passed on the target; or it failed there twice, and never on the old side."""
        failures, runs = self.after
        return failures == runs or (failures > 1 and not self.before[0])


@dataclass(frozen=True)
class Deprecation:
    message: str
    # Each as file:line.
    places: tuple[str, ...]
    # The installed packages that they lie in; "" stands for the project's own code.
    packages: tuple[str, ...]
    # The old release did not issue it.
    is_new: bool
    fate: NameFate | None = None


@dataclass(frozen=True)
class Slowdown:
    test: str
    # Seconds: the quickest of its runs alone, on each side.
    before: float
    after: float


@dataclass(frozen=True)
class NotRun:
    """A test that passed before, and has no result on the target."""

    test: str
    why: "WhyNotRun"
    # pytest's reason for a skip.
    detail: str = ""


class WhyNotRun(StrEnum):
    SKIPPED = "skipped"
    ABSENT = "not collected"
    UNREACHED = "not reached"
    # It failed, and the time ended before a second run.
    UNCONFIRMED = "unconfirmed"


@dataclass
class Upgrade:
    project: str
    old: str
    new: str
    origin: Origin
    # The file or the interpreter behind `origin`, or the commit's date.
    origin_detail: str = ""
    python: str = ""
    pytest_args: list[str] = field(default_factory=list)
    # If so, other commands need `--with` to test the project's own code.
    is_a_package: bool = False
    # Where its test requirements were found.
    places: list[str] = field(default_factory=list)
    moved: list[Move] = field(default_factory=list)
    # The project's pins that the old side could not keep.
    unkept: list[Move] = field(default_factory=list)
    # The project's own requirements that the target does not meet.
    forbidding: list[str] = field(default_factory=list)
    # The resolver's reason, where a dependency's bound on JAX had to be overridden.
    overridden: str = ""
    # The tests that passed on the old release, and those of them that passed on the target.
    passed_before: list[str] = field(default_factory=list)
    passed_after: int = 0
    # Skipped on the old release.
    skipped: int = 0
    # By test, or by the file that does not load; "" is pytest's own start.
    already_failing: dict[str, Error] = field(default_factory=dict)
    # Those of them that pass on the target.
    mended: list[str] = field(default_factory=list)
    breaks: list[Break] = field(default_factory=list)
    flaky: list[Flake] = field(default_factory=list)
    not_run: list[NotRun] = field(default_factory=list)
    deprecations: list[Deprecation] = field(default_factory=list)
    slower: list[Slowdown] = field(default_factory=list)
    # The newest release on which a whole run passed; empty if the time ended before that.
    newest_safe: str = ""
    # Releases that the bisections called good, but on which a whole run did not pass.
    refuted: list[str] = field(default_factory=list)
    whole_runs: int = 0
    # Whether both whole runs came to their end.
    is_compared: bool = False
    stopped_by: Stop | None = None
    # Why a side could not be installed.
    obstacle: str = ""

    @property
    def verdict(self) -> Verdict:
        if self.breaks:
            return Verdict.BREAKS
        has_doubts = self.not_run or any(flake.is_suspect for flake in self.flaky)
        is_shown = self.is_compared and self.passed_before and not has_doubts
        return Verdict.SAFE if is_shown else Verdict.INCONCLUSIVE
