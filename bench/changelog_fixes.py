"""Prints the share of upstream's listed fixes that the corpus has a case for."""

import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

import msgspec

from harness.basics.errors import InputError, suggest
from harness.basics.files import read_input
from harness.corpus.workspace import Workspace

LIST = Path(__file__).with_suffix(".toml")


class Fix(msgspec.Struct, forbid_unknown_fields=True):
    release: str
    what: str
    link: str
    source: Literal["changelog", "yank", "commit"] = "changelog"
    case: str = ""
    cannot: str = ""


def read_fixes(path: Path, cases: Collection[str]) -> dict[str, list[Fix]]:
    """By package, its fixes. Raises InputError, also for a row whose case is not among these."""
    try:
        fixes = msgspec.toml.decode(read_input(path), type=dict[str, list[Fix]])
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}; mend that row.") from None
    for fix in (fix for its in fixes.values() for fix in its):
        if fix.case and fix.cannot:
            raise InputError(f"{path}: {fix.link} has both `case` and `cannot`; keep one.")
        if fix.case and fix.case not in cases:
            raise InputError(f"{path}: there is no case {fix.case}; {suggest(fix.case, cases)}")
    return fixes


def report(fixes: Mapping[str, Sequence[Fix]]) -> Iterator[str]:
    """What cannot be shown, what waits for a case, and the shares."""
    rows = [(package, fix) for package, its in fixes.items() for fix in its]
    yield "Cannot be shown:"
    yield from (f"  {p} {fix.release}: {fix.what} ({fix.cannot})" for p, fix in rows if fix.cannot)
    yield "No case yet:"
    for package, fix in rows:
        if not (fix.case or fix.cannot):
            yield f"  {package} {fix.release}: {fix.what} {fix.link}"
    yield "Covered, of those that a CPU may show:"
    yield from (f"  {package}: {_share(its)}" for package, its in fixes.items())
    listed = [fix for _, fix in rows if fix.source != "commit"]
    yield f"  listed in a changelog or a yank: {_share(listed)}"
    yield f"  known only from a commit: {_share([f for _, f in rows if f.source == 'commit'])}"


def _share(fixes: Sequence[Fix]) -> str:
    covered, possible = sum(bool(f.case) for f in fixes), sum(not f.cannot for f in fixes)
    return f"{covered} of {possible} ({covered / possible:.0%})" if possible else "none to cover"


if __name__ == "__main__":
    try:
        print(*report(read_fixes(LIST, Workspace.find().paths)), sep="\n")
    except InputError as problem:
        print(problem, file=sys.stderr)
        sys.exit(2)
