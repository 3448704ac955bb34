"""Writes what `add` drafted: a new case, or a draft in reports/drafts/. Never over a file."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from harness.basics.errors import HarnessError, InputError
from harness.basics.files import write_atomically
from harness.corpus.case import Case
from harness.corpus.lint import case_problems
from harness.corpus.rating_lint import rating_problems
from harness.corpus.workspace import Workspace
from harness.workflows.add.validation import Addition
from harness.workflows.lock import stale_locks
from harness.workflows.shared.session import Session, open_session

DRAFTS = Path("reports", "drafts")


@dataclass(frozen=True)
class Saved:
    # Where the draft that made no case was kept.
    draft: Path | None = None
    # What `lint` still wants of the case.
    problems: Sequence[str] = ()
    lacks_locks: bool = False


def save(session: Session, addition: Addition) -> Saved:
    """Writes the new case and its evidence, or else the draft if that is worth editing."""
    if not (addition.case and addition.evidence):
        return Saved(keep_draft(addition.draft) if addition.draft else None)
    _write_new(addition.case.path, addition.case.source)
    addition.evidence.save()
    # Found anew, since the folder may not have had cases/ before.
    unrated = rating_problems(addition.case, Workspace.find().paths)
    return Saved(None, [*case_problems(addition.case), *unrated], _lacks_locks(addition.case))


def check_free(path: Path) -> None:
    """Raises an InputError unless a new file can be made there."""
    if os.path.lexists(path):
        raise InputError(f"{path}: exists already; choose another id with --name.")
    if path.parent.exists() and not path.parent.is_dir():
        raise InputError(f"{path.parent}: is not a folder; move it, or work in another folder.")


def _write_new(path: Path, text: str) -> None:
    """Whole or not at all, and never over a file that appeared during the run."""
    whole = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        write_atomically(whole, text)
        path.hardlink_to(whole)
    except OSError:
        # Either the name is taken, or this file system has no links.
        check_free(path)
        whole.rename(path)
    finally:
        whole.unlink(missing_ok=True)


def keep_draft(draft: Case) -> Path:
    """Writes it to reports/drafts, beside any earlier one, which may have been edited."""
    text = draft.source.encode()
    folders = (DRAFTS / str(number or "") for number in count())
    paths = (folder / draft.path.name for folder in folders)
    path = next(p for p in paths if not os.path.lexists(p) or p.read_bytes() == text)
    write_atomically(path, draft.source)
    return path


def _lacks_locks(case: Case) -> bool:
    # As `jaxbugs lint` would see it: with no options, and in a folder that now has cases/.
    try:
        with open_session() as linting:
            return bool(stale_locks(linting, [case], whole=False))
    except (InputError, HarnessError):
        # A matrix that cannot be read is for that command to tell.
        return False
