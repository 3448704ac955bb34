"""locks/: one file a column, with the exact pins of each of its environments."""

import platform
import sys
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.basics.errors import InputError
from harness.basics.files import read_input, refuse_long_keys
from harness.corpus.fields import Fields, parse_python, parse_requirement
from harness.corpus.requirements import pinned_version
from harness.environments.model import Request, Resolution

FORMAT = 1
_REMEDY = "delete the file and run `jaxbugs lock`."


def this_platform() -> str:
    return f"{sys.platform}-{platform.machine()}"


def asked_for(request: Request) -> tuple[str, ...]:
    """All of a request that decides its pins. An entry made for anything else is stale."""
    python = f"python=={request.python}" if request.python else f"python{request.requires_python}"
    extras = (python if python != "python" else "", request.era and f"era=={request.era[:10]}")
    return (*request.requirements, *filter(None, extras))


@dataclass(frozen=True)
class LockEntry:
    cases: tuple[str, ...]
    asked: tuple[str, ...]
    resolution: Resolution
    platform: str


class Locks:
    def __init__(self, folder: Path, behind: Path | None = None) -> None:
        """`behind` is a folder of locks for the cases that the first has no entry for."""
        self.folder = folder
        self._folders = [behind, folder] if behind else [folder]
        self._by_column: dict[str, dict[tuple[str, str], LockEntry]] = {}
        self._platforms: set[str] = set()

    def path(self, column: str) -> Path:
        return self.folder / f"{column}.toml"

    def columns(self) -> list[str]:
        return sorted({path.stem for each in self._folders for path in each.glob("*.toml")})

    def by_case(self, column: str) -> dict[tuple[str, str], LockEntry]:
        """The column's entries, by case and platform."""
        if column not in self._by_column:
            paths = (each / f"{column}.toml" for each in self._folders)
            entries = [entry for path in paths if path.exists() for entry in _read_lock(path)]
            self._by_column[column] = {(id, e.platform): e for e in entries for id in e.cases}
            self._platforms |= {entry.platform for entry in entries}
        return self._by_column[column]

    def pins_of(self, column: str, case: str) -> tuple[str, ...]:
        entry = self.anywhere(column, case)
        return entry.resolution.pins if entry else ()

    def python_of(self, column: str, case: str) -> str:
        entry = self.anywhere(column, case)
        return entry.resolution.python if entry else ""

    def anywhere(self, column: str, case: str) -> LockEntry | None:
        """The case's entry, on whichever platform the column was locked."""
        entries = self.by_case(column)
        keys = ((case, platform) for platform in sorted(self._platforms))
        return next((entries[key] for key in keys if key in entries), None)

    def find(self, column: str, case: str, request: Request) -> Resolution | None:
        """The case's pins on this platform, unless they were locked for another request."""
        entry = self.by_case(column).get((case, this_platform()))
        return entry.resolution if entry and entry.asked == asked_for(request) else None

    def find_elsewhere(self, column: str, case: str, request: Request) -> Resolution | None:
        """Plain pins of another platform. A jaxlib from outside the index is sought anew."""
        entry = self.anywhere(column, case)
        if entry is None or entry.asked != asked_for(request) or entry.resolution.jaxlib_from:
            return None
        return entry.resolution if entry.resolution.pins else None


def format_lock(entries: Sequence[LockEntry]) -> str:
    import tomlkit

    tables = tomlkit.aot()
    for entry in sorted(entries, key=lambda entry: (entry.platform, entry.asked)):
        resolution = entry.resolution
        fields = {
            "cases": tomlkit.item(sorted(entry.cases)).multiline(True),
            "asked": list(entry.asked),
            "platform": entry.platform,
            "python": resolution.python,
            "era": resolution.era,
            "jaxlib_from": resolution.jaxlib_from,
            "unavailable": resolution.unavailable,
            "pins": tomlkit.item(list(resolution.pins)).multiline(True),
        }
        tables.append(tomlkit.item({key: value for key, value in fields.items() if value}))
    return "# Written by `jaxbugs lock`.\n" + tomlkit.dumps(
        {"format": FORMAT, "environments": tables}
    )


def _read_lock(path: Path) -> list[LockEntry]:
    text = read_input(path, 20_000_000)
    refuse_long_keys(path, text.split("\n"))
    try:
        top = Fields(tomllib.loads(text), path, lambda keys: _line_of_entry(text, keys[1:2]))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: is not valid TOML ({error}); {_REMEDY}") from None
    if top["format"].value != FORMAT:
        top.fail(f"is not a lock of format {FORMAT}; upgrade jaxbugs, or {_REMEDY}")
    return [
        LockEntry(
            cases=table["cases"].each(str),
            asked=table["asked"].each(str),
            platform=table["platform"].text(),
            resolution=Resolution(
                python=table["python"].parsed(parse_python),
                pins=table["pins"].each(_parse_pin),
                era=table["era"].text(),
                jaxlib_from=table["jaxlib_from"].text(),
                unavailable=table["unavailable"].text(),
            ),
        )
        for table in top["environments"].items()
    ]


def _line_of_entry(text: str, index: Sequence[str | int]) -> int:
    starts = [n for n, line in enumerate(text.split("\n"), 1) if line == "[[environments]]"]
    return starts[int(index[0])] if index and int(index[0]) < len(starts) else 1


def _parse_pin(text: str) -> str:
    if not pinned_version(parse_requirement(text)):
        raise ValueError(f"{text!r} is not a name==version pin; {_REMEDY}")
    return text
