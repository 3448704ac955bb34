"""The user's settings of uv that say how to reach packages, and none that say which to take.

uv has no flag that turns off only the second kind, such as `override-dependencies`, which would
change what a column means. So we read its files by its documented rules, and hand it a file with
the settings listed here. One that a later uv adds is left out until it is listed.
"""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from harness.basics.errors import InputError
from harness.basics.files import read_input

Table = dict[str, Any]
_PLACES = ("index-url", "extra-index-url", "find-links")
_OF_PIP = {*_PLACES, "no-index", "index-strategy", "keyring-provider", "no-build", "only-binary"}
_KEPT = _OF_PIP - {"only-binary"} | {
    *("allow-insecure-host", "system-certs", "native-tls", "offline"),
    *("http-proxy", "https-proxy", "no-proxy", "no-build-package"),
    *("config-settings", "extra-build-dependencies", "extra-build-variables"),
    *("python-downloads", "python-preference", "python-install-mirror"),
    *("python-downloads-json-url", "concurrent-downloads", "concurrent-builds"),
}
_OF_AN_INDEX = {"name", "url", "default", "explicit", "format"}
_OF_AN_INDEX |= {"authenticate", "ignore-error-codes", "cache-control"}
KEPT_VARIABLES = re.compile(
    r"UV_(\w*INDEX\w*|FIND_LINKS|INSECURE_HOST|KEYRING_PROVIDER|CREDENTIALS_DIR|SYSTEM_CERTS"
    r"|NATIVE_TLS|OFFLINE|HTTP_\w+|\w+_TIMEOUT|CONCURRENT_\w+|CACHE_DIR|NO_BUILD(_PACKAGE)?"
    r"|PYTHON_(INSTALL_\w+|DOWNLOADS\w*|PREFERENCE|CACHE_DIR)|(NO_)?MANAGED_PYTHON|\w+_MIRROR_URL"
    r"|GIT_LFS|GITHUB_TOKEN)"
)


@dataclass(frozen=True)
class IndexOptions:
    """What an `[[index]]` table says besides its URL."""

    name: str = ""
    is_flat: bool = False
    # HTTP statuses that only mean "not here".
    ignored_codes: tuple[int, ...] = ()


@dataclass(frozen=True)
class UvSettings:
    # What is kept of all the files, as one uv.toml.
    table: Table
    variables: Mapping[str, str]

    @classmethod
    def read(cls, folder: Path, variables: Mapping[str, str]) -> "UvSettings":
        """As uv would find them, started in that folder with those variables."""
        table: Table = {}
        for path, its in _files(folder, variables):
            table = _merged(table, _kept(its, path.parent))
        return cls(table, variables)

    @property
    def strategy(self) -> str:
        in_a_file = self.table.get("pip", {}).get(
            "index-strategy", self.table.get("index-strategy")
        )
        return str(self.variables.get("UV_INDEX_STRATEGY") or in_a_file or "first-index")

    @property
    def uses_system_certificates(self) -> bool:
        is_set = any(_is_on(self.variables, name) for name in ("UV_SYSTEM_CERTS", "UV_NATIVE_TLS"))
        return is_set or bool(self.table.get("system-certs") or self.table.get("native-tls"))

    @property
    def insecure_hosts(self) -> list[str]:
        """Each as a host, a host with its port, or `*`."""
        hosts = self.variables.get("UV_INSECURE_HOST", "").split()
        hosts += self.table.get("allow-insecure-host", [])
        return [urlsplit(host).netloc if "://" in host else host for host in hosts]

    def options_of(self, url: str) -> IndexOptions:
        """What the settings say of the index at a URL."""
        words = [self.variables.get(name, "") for name in ("UV_INDEX", "UV_DEFAULT_INDEX")]
        named = re.findall(r"(?<!\S)([\w.-]+)=(\S+)", " ".join(words))
        tables = [
            *({"name": name, "url": its} for name, its in named),
            *self.table.get("index", []),
        ]
        for table in tables:
            if _address(table.get("url", "")) == _address(url):
                codes = tuple(table.get("ignore-error-codes", ()))
                return IndexOptions(table.get("name", ""), table.get("format") == "flat", codes)
        return IndexOptions()


def _address(url: str) -> tuple[str, str]:
    """Without a password, which uv does not print."""
    parts = urlsplit(url)
    return parts.netloc.rpartition("@")[2].lower(), parts.path.rstrip("/")


def _is_on(variables: Mapping[str, str], name: str) -> bool:
    return variables.get(name, "").lower() in ("1", "true", "t", "yes", "y", "on")


def _files(folder: Path, variables: Mapping[str, str]) -> Iterator[tuple[Path, Table]]:
    """The project's, the user's and the system's, in the order in which they win."""
    if given := variables.get("UV_CONFIG_FILE"):
        yield folder / given, _read(folder / given)
        return
    if _is_on(variables, "UV_NO_CONFIG"):
        return
    start = _workspace_root(folder)
    for above in (start, *start.parents):
        if (above / "uv.toml").is_file():
            yield above / "uv.toml", _read(above / "uv.toml")
            break
        if (table := _of_the_project(above)) is not None:
            yield above / "pyproject.toml", table
            break
    home = variables.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    shared = [*(variables.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(os.pathsep), "/etc"]
    for choices in ([home], [] if _is_on(variables, "UV_NO_SYSTEM_CONFIG") else shared):
        paths = (Path(each, "uv", "uv.toml") for each in choices)
        if path := next((each for each in paths if each.is_file()), None):
            yield path, _read(path)


def _workspace_root(folder: Path) -> Path:
    """The settings of a workspace's member are its root's."""
    projects = [each for each in (folder, *folder.parents) if (each / "pyproject.toml").is_file()]
    for root in projects[1:]:
        workspace = (_of_the_project(root) or {}).get("workspace", {})
        members, excluded = (
            {path for pattern in workspace.get(key, ()) for path in root.glob(pattern)}
            for key in ("members", "exclude")
        )
        if projects[0] in members - excluded:
            return root
    return folder


def _of_the_project(folder: Path) -> Table | None:
    """Its `[tool.uv]`. Like uv, this passes over a pyproject.toml that cannot be read."""
    try:
        table: Table | None = _read(folder / "pyproject.toml").get("tool", {}).get("uv")
    except InputError:
        return None
    return table


def _read(path: Path) -> Table:
    try:
        return tomllib.loads(read_input(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path}: is not TOML ({error}); mend it, or set UV_NO_CONFIG=1."
        ) from None


def _kept(table: Table, folder: Path, names: set[str] = _KEPT) -> Table:
    """With each path made absolute, since it is relative to its file."""

    def placed(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(placed, value))
        return value if "://" in str(value) else os.path.abspath(folder / str(value))

    kept = {name: value for name, value in table.items() if name in names}
    kept |= {name: placed(kept[name]) for name in (*_PLACES, "url") if name in kept}
    if indexes := table.get("index"):
        kept["index"] = [_kept(each, folder, _OF_AN_INDEX) for each in indexes]
    if of_pip := table.get("pip"):
        kept["pip"] = _kept(of_pip, folder, _OF_PIP)
    return kept


def _merged(first: Table, second: Table) -> Table:
    """The first wins, but lists are joined."""
    merged = second | first
    for name in first.keys() & second.keys():
        if isinstance(first[name], list):
            merged[name] = first[name] + second[name]
        elif isinstance(first[name], dict):
            merged[name] = _merged(first[name], second[name])
    # One name may stand in two files, but only once in one.
    if "index" in merged:
        names = [each.get("name") for each in merged["index"]]
        merged["index"] = [
            each
            for place, each in enumerate(merged["index"])
            if not each.get("name") or names.index(each["name"]) == place
        ]
        defaults = [each for each in merged["index"] if each.get("default")]
        merged["index"] = [each for each in merged["index"] if each not in defaults[1:]]
    return merged
