"""The `lint` workflow: what keeps cases from being fit for the corpus. It runs none of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.basics.errors import InputError
from harness.corpus.lint import lint_file
from harness.corpus.rating_lint import rating_problems
from harness.expectations.evidence import read_evidence
from harness.workflows.lock import stale_locks
from harness.workflows.shared.session import Session


@dataclass(frozen=True)
class Linting:
    case_count: int
    problems: list[str]


def lint(session: Session, patterns: Sequence[str]) -> Linting:
    workspace = session.workspace
    named = [path for pattern in patterns for path in workspace.match(pattern)]
    paths = list(dict.fromkeys(named or workspace.paths.values()))
    if not paths:
        raise InputError(f"{workspace.cases}: holds no case; add one with `jaxbugs add`.")
    linted = [lint_file(path) for path in paths]
    cases = [case for case, _ in linted if case]
    problems = [problem for _, found in linted for problem in found]
    for case in cases:
        problems += rating_problems(case, workspace.paths)
        try:
            read_evidence(case)
        except InputError as error:
            problems.append(str(error))
    # The lock of a case that cannot be read is not left over.
    whole = not patterns and len(cases) == len(paths)
    return Linting(len(paths), problems + stale_locks(session, cases, whole=whole))
