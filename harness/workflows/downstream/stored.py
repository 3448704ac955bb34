"""The answers of `downstream`, a file for each library. Shards merge by sharing a folder."""

from dataclasses import dataclass
from pathlib import Path

from harness.basics.errors import InputError
from harness.basics.own_files import not_ours
from harness.expectations.libraries import measured
from harness.workflows.upgrade.model import Upgrade

# Where the page looks, from the current folder.
FOLDER = Path("libraries", "downstream")


@dataclass(frozen=True)
class Tested:
    library: str
    # Empty if its release could not be found.
    version: str
    date: str
    # Every library of the list, so that a reader can tell which ones have no answer.
    listed: tuple[str, ...]
    # A digest of all that was asked. Empty if the answer must not serve again.
    question: str
    answer: Upgrade


def read_tested(folder: Path, library: str) -> Tested | None:
    """The stored answer, if there is one. Any other file of its name is refused."""
    path = folder / f"{library}.json"
    try:
        return measured.read(path, Tested)
    except InputError:
        raise not_ours(path) from None


def read_all(folder: Path) -> list[Tested]:
    found = (measured.read(path, Tested) for path in sorted(folder.glob("*.json")))
    return [each for each in found if each]


def write_tested(folder: Path, tested: Tested) -> None:
    measured.write(folder / f"{tested.library}.json", tested, 3)
