"""The histories of a whole corpus, kept in the cache: reading its files is half of an audit."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from harness.basics.caching import Shelf, code_digest
from harness.basics.files import digest
from harness.basics.settings import cache_folder
from harness.corpus.workspace import Workspace
from harness.expectations.bug_history import BugHistory, histories_of, history_of
from harness.results.model import CaseInfo

_KEY = digest("known bugs")
# The layers whose code decides what is read from a case.
_READERS = ("basics", "corpus", "expectations", "results")


@dataclass(frozen=True)
class _Kept:
    fingerprint: str
    cases: list[CaseInfo]


def known_bugs(workspace: Workspace) -> list[BugHistory]:
    """As `histories_of` gives them. Raises InputError for a case that cannot be read."""
    shelf, fingerprint = Shelf(cache_folder()), _fingerprint(workspace)
    kept = shelf.get(_KEY, _Kept)
    if kept and kept.fingerprint == fingerprint:
        return list(map(history_of, kept.cases))
    histories = histories_of(workspace.select())
    shelf.put(_KEY, _Kept(fingerprint, [history.info for history in histories]))
    return histories


def _fingerprint(workspace: Workspace) -> str:
    """Of the bytes of every case, of its evidence, and of the code that reads them."""
    paths: list[Path] = []
    for id, case in workspace.paths.items():
        paths += [case, case.absolute().parent.parent / "evidence" / f"{id}.toml"]
    whole = hashlib.sha256(code_digest(*_READERS).encode())
    for path in paths:
        whole.update(bytes(path) + b"\0")
        if path.is_file():
            with path.open("rb") as file:
                whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()
