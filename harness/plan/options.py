"""The options that several workflows share."""

from dataclasses import dataclass
from pathlib import Path

from harness.basics.scrubbing import remember_secrets


@dataclass(frozen=True)
class Options:
    matrix: Path | None = None
    # Also the cases that ship with the package, where the current folder has its own.
    bundled: bool = False
    fresh: bool = False
    # Scenarios at once; by default one a core.
    workers: int | None = None
    python: str = ""
    # --with, as typed.
    extras: tuple[str, ...] = ()
    scenarios: tuple[str, ...] = ()
    # Assignments like NAME=VALUE.
    env: tuple[str, ...] = ()
    # The signature of a plain script's bug.
    raises: tuple[str, ...] = ()
    match: str = ""
    # What a user's own file should print.
    expect: tuple[str, ...] = ()
    # Runs every scenario under bubblewrap.
    confine: bool = False
    # Builds no package that has no wheel, since a build runs its code. None follows `confine`.
    wheels_only: bool | None = None

    @property
    def flags(self) -> list[str]:
        """Those that change a result, as words of a command line."""
        values = {
            "--matrix": [str(self.matrix or "")],
            "--python": [self.python],
            "--env": self.env,
            "--raises": self.raises,
            "--match": [self.match],
            "--expect": self.expect,
            "--with": self.extras,
        }
        words = [
            w for flag, texts in values.items() for text in texts if text for w in (flag, text)
        ]
        return words + ["--bundled"] * self.bundled + ["--confine"] * self.confine

    def __post_init__(self) -> None:
        remember_secrets(self.env, self.extras)
