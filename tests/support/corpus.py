"""The history of each case in the repository, read once."""

from harness.corpus.workspace import Workspace
from harness.expectations.bug_history import histories_of

from support.paths import REPOSITORY
from support.unmeasured import coverage_paused

with coverage_paused():
    _CASES = Workspace.find().select([str(REPOSITORY / "cases")])
    HISTORIES = {history.info.id: history for history in histories_of(_CASES)}
