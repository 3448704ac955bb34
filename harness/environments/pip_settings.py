"""pip's index settings, as pip itself reports them, and as options of uv's."""

import ast
import os
import sys
from collections.abc import Mapping

from harness.basics.errors import HarnessError
from harness.processes.supervisor import Supervisor


def ask_pip(supervisor: Supervisor) -> dict[str, str]:
    """pip's settings for `install`, which uv does not read, from its files and variables."""
    if os.environ.get("PIP_CONFIG_FILE") == os.devnull:
        # pip then reads no file, which spares its start.
        own = (name for name in os.environ if name.startswith("PIP_"))
        return {name[4:].lower().replace("_", "-"): os.environ[name] for name in own}
    listed = supervisor.run([sys.executable, "-P", "-m", "pip", "config", "list"], env=os.environ)
    if not listed.ok:
        reason = " ".join((listed.stdout + listed.stderr).split())[:300]
        raise HarnessError(f"pip's configuration cannot be read: {reason}")
    pairs = [line.partition("=") for line in listed.stdout.splitlines()]
    return {
        key.removeprefix(section): ast.literal_eval(value)
        for section in ("global.", "install.", ":env:.")
        for key, _, value in pairs
        if key.startswith(section)
    }


def as_uv_options(settings: Mapping[str, str], with_indexes: bool) -> list[str]:
    def words(name: str) -> list[str]:
        return settings.get(name, "").split()

    links = (link for link in words("find-links") if "://" in link or os.path.isdir(link))
    options = [f"--find-links={link}" for link in links]
    if not with_indexes:
        return options
    options += [f"--extra-index-url={url}" for url in words("extra-index-url")]
    options += [f"--index-url={url}" for url in words("index-url")]
    options += [f"--allow-insecure-host={host}" for host in words("trusted-host")]
    if words("extra-index-url"):
        # pip takes the best release of all its indexes.
        options.append("--index-strategy=unsafe-best-match")
    if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        options.append("--no-index")
    return options
