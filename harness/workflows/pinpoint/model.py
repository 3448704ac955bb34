"""What `pinpoint` finds. A side is 0 for the first release and 1 for the second."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Any

import msgspec

from harness.verdict.behaviour import Behaviour
from harness.verdict.timing import Ratio


class Conclusion(StrEnum):
    COMPUTATION = "computation"
    SETTING = "setting"
    ROUNDING = "rounding"
    SLOWER = "slower"
    SAME = "same"
    UNSTEADY = "unsteady"
    INCONCLUSIVE = "inconclusive"

    @property
    def exit_code(self) -> int:
        if self in (Conclusion.UNSTEADY, Conclusion.INCONCLUSIVE):
            return 3
        return 1 if self is Conclusion.SAME else 0


class Gap(Enum):
    """What a step could not tell."""

    PROGRAM_FAILS = auto()
    PRINTS_NO_RESULT = auto()
    NOT_WATCHED = auto()
    NOT_EXAMINED = auto()
    OTHER_INPUTS = auto()
    NO_COUNTERPART = auto()
    OUTSIDE_JAX = auto()
    NUDGE_MOVES_LESS = auto()
    ONLY_HARMLESS_CAUSES = auto()
    LOOPS_UNFINISHED = auto()
    NO_REFERENCE = auto()
    AT_A_KINK = auto()
    NO_REPRODUCER = auto()
    RESTORES_ONLY_THE_CAUSE = auto()
    NOTHING_RESTORES = auto()
    FLAGS_CANNOT_HELP = auto()
    TIME_UNCLEAR = auto()
    TIME_ELSEWHERE = auto()
    OUT_OF_BUDGET = auto()


@dataclass(frozen=True)
class Frame:
    file: str
    line: int
    function: str


@dataclass(frozen=True, kw_only=True)
class Place:
    user: Frame | None = None
    # The innermost frame of a library, where the user's line calls one.
    library: Frame | None = None
    # Of a computation: the jitted function's name, or the operation's.
    name: str = ""

    @property
    def for_the_probe(self) -> object:
        return msgspec.to_builtins({"user": self.user, "library": self.library})


@dataclass(frozen=True, kw_only=True)
class Parting(Place):
    """The first computation at which two runs of one release differ."""

    same_inputs: bool


@dataclass(frozen=True)
class Unseeded:
    source: str
    at: Frame


@dataclass(frozen=True)
class Recorded:
    calls: int
    parting: Parting | None
    unseeded: list[Unseeded]
    settings: dict[str, bool | int | str]
    devices: int = 1


@dataclass(frozen=True)
class Values:
    """One output of a computation, and the first of its elements that differ."""

    differing: int
    shape: list[int]
    dtype: str
    indexes: list[list[int]]
    first: list[str]
    second: list[str]
    reference: list[str]


@dataclass(frozen=True, kw_only=True)
class Cause(Place):
    """Operations that give other results from the same inputs, and the call that they are in."""

    call: Place
    # What the probe knows that call by, and which of the calls so known it is on each side.
    key: list[Any]
    turns: list[int] = field(default_factory=list)
    operations: list[str] = field(default_factory=list)
    # In each loop around it, outermost first, the step; counted from 0.
    steps: list[int] = field(default_factory=list)
    values: Values | None = None
    is_derivative: bool = False
    # The two differ even operation by operation in float64, so XLA's compiling is not the cause.
    is_traced_otherwise: bool = False
    # Each operation is right by itself, and they are wrong only when compiled together.
    is_in_a_fusion: bool = False
    # The public functions of JAX's that its line calls.
    functions: list[str] = field(default_factory=list)
    wrong: int | None = None
    reference: str = ""
    # By finite differences: each side's slope, and the function's.
    slopes: list[str] = field(default_factory=list)
    # Why the call could not be looked into, if so.
    problem: str = ""


@dataclass(frozen=True)
class SideBySide:
    """What a run of both releases side by side found."""

    cause: Cause | None
    calls: int
    # The calls that differed by rounding: how many, the first, their keys, and their usual gap.
    rounded: int
    first_rounded: Place | None
    keys: list[list[Any]]
    ulps: float
    # The steps of loops that were compared one by one.
    steps: int
    unfinished_loops: int
    other_inputs: Place | None = None
    first_uncompared: Place | None = None


@dataclass(frozen=True)
class Nudge:
    """How far the results lie apart, as a share of their size: between the releases, and nudged."""

    ulps: int
    between_releases: float
    moved: float


@dataclass(frozen=True, kw_only=True)
class Slowdown(Place):
    operations: list[str]
    # "tracing", "compiling" or "running", and its seconds on each side.
    phase: str
    seconds: tuple[float, float]
    compilations: tuple[int, int]


@dataclass(frozen=True)
class Remedy:
    """Variables with which the whole program does on one side what it does on the other."""

    side: int
    variables: dict[str, str]
    is_a_setting: bool
    # The results came a hundred times nearer, but not all the way.
    is_only_near: bool = False


@dataclass(frozen=True)
class Reproducer:
    script: str
    case: str
    # The side on which it fails.
    failing: int
    # The content of the file of its inputs, if it has one.
    data: bytes
    has_users_data: bool


@dataclass
class Pinpointed:
    """It fills as the steps go, so that one that runs out of time loses none of the others."""

    conclusion: Conclusion = Conclusion.INCONCLUSIVE
    # The JAX release of each side, and the other packages that differ between them.
    releases: tuple[str, ...] = ()
    moved: dict[str, list[str | None]] = field(default_factory=dict)
    # How each side ended, with what it printed.
    behaviours: list[Behaviour] = field(default_factory=list)
    # For each side, the folder of the files that it wrote, if any. It lasts as long as the session.
    written: list[str] = field(default_factory=list)
    recorded: list[Recorded] = field(default_factory=list)
    unsteady: list[int] = field(default_factory=list)
    cause: Cause | None = None
    # Real differences that did not reach the results.
    harmless: list[Cause] = field(default_factory=list)
    side_by_side: SideBySide | None = None
    nudge: Nudge | None = None
    ratio: Ratio | None = None
    slowdown: Slowdown | None = None
    remedy: Remedy | None = None
    reproducer: Reproducer | None = None
    known: list[str] = field(default_factory=list)
    # Each with a detail, such as an error's message.
    gaps: dict[Gap, str] = field(default_factory=dict)
    # Runs of the whole program, without and within the search for a remedy.
    runs: int = 0
    remedy_runs: int = 0

    @property
    def place(self) -> Place | None:
        """The one place that the answer is about."""
        if self.conclusion is Conclusion.UNSTEADY:
            recorded = self.recorded[self.unsteady[0]]
            return Place(user=recorded.unseeded[0].at) if recorded.unseeded else recorded.parting
        found = self.side_by_side
        if found and self.conclusion is Conclusion.ROUNDING:
            return found.first_rounded
        return self.cause or self.slowdown or (found.other_inputs if found else None)

    @property
    def wrong_on(self) -> str | None:
        is_judged = self.cause and self.conclusion is Conclusion.COMPUTATION
        side = self.cause.wrong if self.cause and is_judged else None
        return None if side is None else self.releases[side]
