"""The user's index settings, as uv and pip each report them, so that they say which file wins."""

import ast
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from harness.basics.errors import HarnessError
from harness.processes.supervisor import Supervisor

_PATH = r',path:"(.*?)"'
# Right for a user's own project, but each would change what a column means.
_CHANGES_A_COLUMN = re.compile(
    r"(overrides|constraints|excludes)_from_workspace:\[[^\]]|DependencyMetadata\(\{[^}]"
    r"|exclude_newer:Some|ExcludeNewer\{global:Some|ExcludeNewerPackage\(\{[^}]"
    r"|exclude_newer_package:\{[^}]|resolution:Lowest|Prerelease\{global:Allow|mode:Direct"
    r"|(universal|generate_hashes|no_strip_\w+):true|python_(version|platform):Some"
    r"|no_emit_package:\[[^\]]|[,{]hash_checking:Some\(Require"
)


@dataclass(frozen=True)
class IndexOptions:
    """What an `[[index]]` table says besides its URL."""

    name: str = ""
    is_flat: bool = False
    # HTTP statuses that only mean "not here".
    ignored_codes: tuple[int, ...] = ()
    always_authenticates: bool = False
    # For an index on this machine, since a relative path is relative to its file.
    folder: str = ""

    def as_table(self, url: str, is_default: bool) -> dict[str, object]:
        return {
            "url": self.folder or url,
            "default": is_default,
            "format": "flat" if self.is_flat else "simple",
            "authenticate": "always" if self.always_authenticates else "auto",
            **({"name": self.name} if self.name else {}),
            **({"ignore-error-codes": self.ignored_codes} if self.ignored_codes else {}),
        }


@dataclass(frozen=True)
class UvSettings:
    # Without the white space between its values.
    shown: str

    @classmethod
    def parse(cls, printed: str) -> "UvSettings":
        return cls(re.sub(r'("(?:[^"\\]|\\.)*")|\s+', lambda found: found[1] or "", printed))

    @property
    def changes_columns(self) -> bool:
        return bool(_CHANGES_A_COLUMN.search(self.shown))

    @property
    def strategy(self) -> str:
        name = _first(r"index_strategy:(\w+)", self.shown) or "FirstIndex"
        return re.sub(r"\B([A-Z])", r"-\1", name).lower()

    @property
    def uses_keyring(self) -> bool:
        return "keyring_provider:Subprocess" in self.shown

    @property
    def uses_system_certificates(self) -> bool:
        return "system_certs:true" in self.shown

    @property
    def insecure_hosts(self) -> list[str]:
        listed = _first(r"allow_insecure_host:\[(.*?)\],read", self.shown)
        hosts = re.findall(r'host:"(.*?)",port:(?:Some\((\d+))?', listed)
        named = [f"{host}:{port}" if port else host for host, port in hosts]
        return [*named, "*"] if "Wildcard" in listed else named

    def options_of(self, url: str) -> IndexOptions:
        """What the settings say of the index at a URL."""
        asked = urlsplit(url)
        for table in self.shown.partition("flat_index:")[0].split("Index{name:")[1:]:
            given = urlsplit(_first(r'given:Some\("(.*?)"', table).rstrip("/"))
            if (given.hostname, given.port, given.path) == (asked.hostname, asked.port, asked.path):
                codes = re.findall(r"StatusCode\((\d+)", table)
                return IndexOptions(
                    name=_first(r'IndexName\("(.*?)"', table),
                    is_flat="format:Flat" in table,
                    ignored_codes=tuple(map(int, codes)),
                    always_authenticates="authenticate:Always" in table,
                    folder=f"file://{_first(_PATH, table)}" if 'scheme:"file"' in table else "",
                )
        return IndexOptions()


def _first(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    return found[1] if found else ""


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
