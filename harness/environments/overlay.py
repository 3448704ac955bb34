"""A small environment that holds local sources, and takes all else from a kept one."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness.environments.bytecode import share_edited_bytecode
from harness.environments.inspection import describe
from harness.environments.model import Environment
from harness.environments.sources import Source
from harness.environments.uv import Uv


def overlay(below: Environment, sources: Sequence[Source], uv: Uv, shared: Path) -> Environment:
    """Installs the sources over `below`, for this command. `shared` keeps compiled modules."""
    folder = Path(tempfile.mkdtemp(dir=uv.supervisor.scratch), "env")
    uv.check("creating the environment", "venv", "--no-project", "--python", below.python, folder)
    python = folder / "bin" / "python"
    uv.install([source.requirement for source in sources], python, ["--no-cache"])
    site = next(folder.glob("lib/python*/site-packages"))
    for name, text in (edit for source in sources for edit in source.edits.items()):
        (site / name).unlink()
        (site / name).write_bytes(text)
    share_edited_bytecode(folder, shared)
    lower = [root for root in below.roots if root.endswith("-packages")]
    lines = (f"import site; site.addsitedir({root!a})\n" for root in lower)
    (site / "_jaxbugs_below.pth").write_text("".join(lines))
    return describe(uv.supervisor, python)
