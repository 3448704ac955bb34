"""What --base names: a commit of each changed checkout, and the cases that it had."""

import glob
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.basics.errors import InputError
from harness.corpus.case import Case
from harness.corpus.workspace import BUNDLED, Workspace
from harness.processes.git import check_out, git_answer
from harness.processes.supervisor import Supervisor
from harness.workflows.shared.session import Session


def base_commits(supervisor: Supervisor, sources: Sequence[str], ref: str) -> dict[str, str]:
    """The commit that `ref` names in each checkout among the sources, by its folder."""
    folders = [source for source in sources if os.path.isabs(source) and os.path.isdir(source)]
    if not folders:
        raise InputError("--base names a commit of a checkout; give that checkout as --fix.")
    return {folder: _commit(supervisor, Path(folder), ref) for folder in folders}


def is_checked_out(supervisor: Supervisor, folder: str, commit: str) -> bool:
    return git_answer(supervisor, Path(folder), "rev-parse", "HEAD") == commit


def has_edits(supervisor: Supervisor, folder: str) -> bool:
    """Whether a checkout has anything uncommitted."""
    status = ("--no-optional-locks", "status", "--porcelain", "--untracked-files=normal")
    return bool(git_answer(supervisor, Path(folder), *status))


def former_cases(
    session: Session, commits: Mapping[str, str], patterns: Sequence[str], cases: Sequence[Case]
) -> list[Case]:
    """The cases that the same command would have run at the base, less the very files of `cases`.

    There are none if the current folder is outside the checkouts, whose change cannot touch it.
    """
    supervisor = session.supervisor
    top = _top(supervisor, Path.cwd())
    own = [commit for folder, commit in commits.items() if _top(supervisor, Path(folder)) == top]
    if not own:
        return []
    copy = Path(tempfile.mkdtemp(dir=supervisor.scratch), "base")
    check_out(supervisor, Path(top), own[0], copy)
    here = copy / os.path.relpath(Path.cwd(), top)
    root = here if (here / "cases").is_dir() else BUNDLED
    workspace = replace(session.workspace, root=root, with_bundled=session.options.bundled)
    names = [str(path) for path in workspace.paths.values()]
    if patterns:
        names = [name for pattern in patterns for name in _named(workspace, here, pattern)]
    # Those that jaxbugs ships are the same files on both sides.
    shared, former = {str(case.path) for case in cases}, []
    for name in (name for name in names if name not in shared):
        # What could not be read at the base did not pass there.
        with suppress(InputError):
            former += session.overridden(workspace.select([name]))
    return former


def _named(workspace: Workspace, here: Path, pattern: str) -> Iterator[str]:
    """The base's files that a pattern names, as ids of its cases or as paths from `here`."""
    name, colons, test = pattern.partition("::")
    path = os.path.relpath(name or ".")
    files: list[Path] = []
    with suppress(InputError):
        files += [file for file in workspace.match(name) if file in workspace.paths.values()]
    with suppress(InputError):
        files += workspace.match(os.path.join(glob.escape(str(here)), path))
    yield from (f"{file}{colons}{test}" for file in dict.fromkeys(files))


def _top(supervisor: Supervisor, folder: Path) -> str:
    return git_answer(supervisor, folder, "rev-parse", "--show-toplevel")


def _commit(supervisor: Supervisor, folder: Path, ref: str) -> str:
    def parse(*words: str) -> str:
        return git_answer(supervisor, folder, "rev-parse", *words)

    if commit := parse("--verify", "--end-of-options", f"{ref}^{{commit}}"):
        return commit
    is_shallow = parse("--is-shallow-repository")
    if not is_shallow:
        raise InputError(f"--base: {folder} is not a git checkout; leave out --base.")
    if is_shallow == "true":
        raise InputError(
            f"--base: {folder} is a shallow clone without {ref!r}; run `git fetch --unshallow` "
            "there and fetch that branch, or give actions/checkout `fetch-depth: 0`."
        )
    if parse("--verify", "--end-of-options", f"origin/{ref}^{{commit}}"):
        raise InputError(f"--base: {folder} has no {ref!r}; did you mean 'origin/{ref}'?")
    raise InputError(f"--base: {folder} has no commit {ref!r}; name a hash, tag or branch.")
