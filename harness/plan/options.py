"""The options that commands share. Each is declared once, with its effect on a result.

Its flag and help, the command that repeats a result, the result cache's key, and whether the
result is evidence all follow from that declaration.
"""

from dataclasses import dataclass, field, fields
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

from harness.basics.scrubbing import remember_secrets


class Effect(Enum):
    """What an option does to a result. With any but NONE, a repeat needs the option too."""

    NONE = auto()
    # It finds the case or judges its failure, and the run itself is the same.
    JUDGING = auto()
    # The scenario runs apart from the machine: cached apart, but still evidence.
    ISOLATION = auto()
    # Other versions are installed, which the cache's key has. Evidence if a `when` can name them.
    VERSIONS = auto()
    # The scenario itself runs otherwise: cached apart, and no evidence.
    PROGRAM = auto()


IN_CACHE_KEY = (Effect.ISOLATION, Effect.PROGRAM)
LIMITS_EVIDENCE = (Effect.VERSIONS, Effect.PROGRAM)


class Declaration(NamedTuple):
    # Like "-j --jobs".
    flags: str
    # Empty for a switch.
    metavar: str
    effect: Effect
    help: str


class ProgramWords(NamedTuple):
    """`-m MODULE`, and what follows `--`."""

    module: str = ""
    arguments: tuple[str, ...] = ()


def _option(default: object, flags: str, metavar: str, effect: Effect, help: str) -> Any:
    return field(default=default, metadata={Declaration: Declaration(flags, metavar, effect, help)})


@dataclass(frozen=True)
class Options:
    """A tuple is an option that may be repeated."""

    matrix: Path | None = _option(  # noqa: RUF009
        None, "--matrix", "FILE", Effect.JUDGING, "In place of matrix.yaml."
    )
    fresh: bool = _option(False, "--fresh", "", Effect.NONE, "Use no cached result.")
    workers: int | None = _option(
        None, "-j --jobs", "N", Effect.NONE, "Scenarios at once. Default: the number of cores."
    )
    scenarios: tuple[str, ...] = _option(
        (), "--scenario", "NAME", Effect.NONE, "Only this scenario."
    )
    python: str = _option("", "--python", "3.N", Effect.VERSIONS, "Use this Python.")
    env: tuple[str, ...] = _option((), "--env", "K=V", Effect.PROGRAM, "Set a variable.")
    raises: tuple[str, ...] = _option(
        (), "--raises", "CLASS", Effect.JUDGING, "A plain script's exception."
    )
    match: str = _option("", "--match", "REGEX", Effect.JUDGING, "A plain script's message.")
    expect: tuple[str, ...] = _option(
        (), "--expect", "TEXT", Effect.PROGRAM, "What a script should print, or else it fails."
    )
    extras: tuple[str, ...] = _option(
        (),
        "--with",
        "SOURCE",
        Effect.VERSIONS,
        "Also install a requirement, path, wheel or git URL.",
    )
    bundled: bool = _option(
        False,
        "--bundled",
        "",
        Effect.JUDGING,
        "Beside your cases/ folder, also the cases that jaxbugs ships.",
    )
    confine: bool = _option(
        False,
        "--confine",
        "",
        Effect.ISOLATION,
        "Run the code with no network and no view of your files.",
    )
    # Builds no package that has no wheel, since a build runs its code. None follows `confine`.
    wheels_only: bool | None = None
    # None for a command that takes no whole programs.
    program: ProgramWords | None = None
    # For --compare memory. It watches imports, so other runs go without.
    measures_memory: bool = False

    def __post_init__(self) -> None:
        remember_secrets(self.env, self.extras)

    def given(self, *effects: Effect) -> list[tuple[str, str]]:
        """The flag and value of each option in use with one of these effects. A switch has ""."""
        pairs = []
        for name, declared in DECLARATIONS.items():
            value = getattr(self, name)
            if not value or declared.effect not in effects:
                continue
            flag = declared.flags.split()[-1]
            if isinstance(value, tuple):
                pairs += [(flag, each) for each in value if each]
            else:
                pairs.append((flag, str(value) if declared.metavar else ""))
        return pairs


# By the field of Options that each one fills.
DECLARATIONS: dict[str, Declaration] = {
    each.name: each.metadata[Declaration] for each in fields(Options) if each.metadata
}
