"""Real environments of three JAX releases far apart, built by the harness in its usual cache."""

import json
import os
import subprocess
from contextlib import contextmanager

from harness.corpus.workspace import Workspace
from harness.plan.columns import Column
from harness.processes.variables import backend_variables
from harness.workflows.shared.session import open_session

from support.paths import REPOSITORY

# Each with its Python, since the way a frame keeps its locals changed in 3.13.
RELEASES = {"0.4.13": "3.11", "0.7.2": "3.11", "0.12.1": "3.13"}
PROGRAMS = REPOSITORY / "tests" / "leaks" / "programs"
LEAKS_PACKAGE = REPOSITORY / "harness" / "probe" / "leaks"


@contextmanager
def python_with(release):
    """The interpreter of an environment with that release and its era's equinox."""
    workspace = Workspace.find()
    with open_session() as session:
        case = workspace.select_one(str(PROGRAMS / "planted.py"))
        request = session.planner.request(case, Column(release, release, python=RELEASES[release]))
        with session.environments.lease(request) as lease:
            lease.ensure_whole()
            yield lease.environment.python


def run_each(python, how, script, names, out):
    """What each named function of the script gave; `how` is "watch" or "checker"."""
    command = [python, PROGRAMS / "run_each.py", how, LEAKS_PACKAGE, PROGRAMS / script, out, *names]
    subprocess.run(command, check=True, env={"PATH": os.defpath} | backend_variables(None))
    return {name: json.loads((out / f"{name}.json").read_text()) for name in names}
