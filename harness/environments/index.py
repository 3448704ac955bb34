"""The releases of a package, with their dates, yanks and Pythons, from the user's index."""

import contextlib
import hashlib
import os
import re
import ssl
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from urllib.request import url2pathname

from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from harness.basics.caching import Once, Shelf
from harness.basics.clock import timestamp
from harness.basics.errors import HarnessError
from harness.basics.files import digest
from harness.corpus.conditions import THIS_SYSTEM
from harness.environments.uv import Uv
from harness.environments.uv_settings import IndexOptions

if TYPE_CHECKING:
    import requests
    from pypi_simple import DistributionPackage
Files = list["DistributionPackage"]
# The forms of PEP 691, JSON first.
_ACCEPT = (
    "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.5, "
    "text/html;q=0.01"
)
_REMEDIES = {
    "SSLError": "name its authority's certificate in SSL_CERT_FILE",
    "HTTP 401": (
        "give its password in the URL, in ~/.netrc or in UV_INDEX_<NAME>_PASSWORD; "
        "`keyring-provider` and `uv auth login` serve only locked columns"
    ),
    "HTTP 403": "check its password, or put 403 into its `ignore-error-codes`",
}


@dataclass(frozen=True)
class Release:
    version: str
    # When its first file was uploaded, in UTC; empty where the index does not say.
    date: str = ""
    yanked: bool = False
    requires_python: str = ""
    # The Pythons that it has compiled wheels for, like "3.11".
    wheel_pythons: tuple[str, ...] = ()
    # The bytes of its largest wheel for this machine; 0 where the index does not say.
    size: int = 0
    yank_reason: str = ""

    @property
    def number(self) -> Version:
        return Version(self.version)

    @property
    def is_regular(self) -> bool:
        return not self.yanked and not self.number.is_prerelease


@dataclass(frozen=True)
class IndexFile:
    """A wheel or a source archive. What the index does not say is empty, or 0."""

    filename: str
    version: str
    date: str
    is_yanked: bool
    yanked_reason: str
    requires_python: str
    size: int
    is_source: bool
    # Empty unless links were asked for.
    url: str
    sha256: str


@dataclass(frozen=True)
class _Page:
    # A digest of its bytes.
    content: str
    files: list[IndexFile]


class Index:
    def __init__(self, uv: Uv, shelf: Shelf) -> None:
        self._uv = uv
        self._shelf = shelf
        self._once = Once()
        self._fetcher = _Fetcher(uv)

    def releases(
        self, package: str, extra_index: str = "", *, or_stale: bool = False
    ) -> list[Release]:
        """Its releases, oldest first. `or_stale` accepts the last answer if the index is down."""
        key = digest(package, extra_index, self._uv.locations)
        try:
            return self._once.get(key, lambda: self._fetch(package, extra_index, key))
        except HarnessError:
            stored = self._shelf.get(key, list[Release]) if or_stale else None
            if stored is None:
                raise
            return stored

    def download_source(self, package: str, version: str, folder: Path) -> Path:
        """Puts a release's source archive into the folder."""
        files = [file for file in self._all_files(package, with_links=True) if file.is_source]
        file = next((each for each in files if _version_of(each) == Version(version)), None)
        if file is None:
            raise HarnessError(f"{package} {version} has no source archive; name its repository")
        try:
            content = self._content(file.url)
        except OSError as error:
            reason = type(error).__name__
            raise HarnessError(f"{file.filename} could not be fetched ({reason})") from None
        if file.sha256 not in ("", hashlib.sha256(content).hexdigest()):
            raise HarnessError(f"{file.filename} is not the file that the index lists; try again")
        path = folder / Path(file.filename).name
        path.write_bytes(content)
        return path

    def _content(self, url: str) -> bytes:
        if url.startswith("file:"):
            return Path(url2pathname(urlsplit(url).path)).read_bytes()
        response = self._fetcher.get(url, "*/*", "")
        response.raise_for_status()
        return response.content

    def _fetch(self, package: str, extra_index: str, key: str) -> list[Release]:
        releases = list(_group(self._all_files(package, extra_index)))
        self._shelf.put(key, releases)
        return releases

    def _all_files(
        self, package: str, extra_index: str = "", *, with_links: bool = False
    ) -> list[IndexFile]:
        locations = [("--index", extra_index)] if extra_index else []
        locations += self._uv.locations
        files: list[IndexFile] = []
        # As uv does, take a package from the first index that has it, and from every find-links.
        settings = self._uv.settings
        asks_all = self._uv.strategy != "first-index" and not extra_index
        for option, url in locations:
            if option != "--find-links" and (asks_all or not files):
                own = settings.options_of(url)
                page = url if own.is_flat else f"{url.rstrip('/')}/{package}/"
                files += self.files(page, package, own, with_links=with_links)
        for option, url in locations:
            if option == "--find-links":
                files += self.files(url, package, with_links=with_links)
        return files

    def files(
        self, url: str, package: str, own: IndexOptions | None = None, *, with_links: bool = False
    ) -> list[IndexFile]:
        """The package's files on one page of an index, or in one folder."""
        own = own or IndexOptions()
        try:
            if not url.startswith(("http://", "https://")):
                html = _local_page(url)
                content, parse = html.encode(), partial(_files_in_html, html, package)
            elif os.environ.get("UV_OFFLINE", "").lower() in ("1", "true"):
                raise ValueError("UV_OFFLINE is set")
            else:
                response = self._fetcher.get(url, _ACCEPT, own.name)
                if response.status_code in (404, *own.ignored_codes):
                    return []
                response.raise_for_status()
                content, parse = response.content, partial(_files_in_response, response, package)
            if with_links:
                return _of_package(parse(), package)
            return self._parsed(url, package, content, parse)
        except (OSError, ValueError) as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            reason = f"HTTP {status}" if status else type(error).__name__
            if type(error) is ValueError:
                reason = str(error)[:100]
            elif reason in _REMEDIES:
                reason += f": {_REMEDIES[reason]}"
            raise HarnessError(
                f"the index at {urlsplit(url).hostname or url} did not list {package} ({reason})"
            ) from None

    def _parsed(
        self, url: str, package: str, content: bytes, parse: Callable[[], Files]
    ) -> list[IndexFile]:
        """A page that has not changed is not parsed again: the parser takes 0.3 s to import."""
        key, its = digest("page", url, package), hashlib.sha256(content).hexdigest()
        kept = self._shelf.get(key, _Page)
        if kept and kept.content == its:
            return kept.files
        # A link may hold the index's password, so none is kept.
        files = [replace(file, url="", sha256="") for file in _of_package(parse(), package)]
        self._shelf.put(key, _Page(its, files))
        return files


def _files_in_response(response: "requests.Response", package: str) -> Files:
    from pypi_simple import ProjectPage

    if "json" in response.headers.get("Content-Type", ""):
        return ProjectPage.from_response(response, package).packages
    return _files_in_html(response.text, package, response.url)


def _of_package(files: Files, package: str) -> list[IndexFile]:
    return [
        IndexFile(
            filename=file.filename,
            version=file.version or "",
            date=timestamp(file.upload_time.astimezone(UTC)) if file.upload_time else "",
            is_yanked=file.is_yanked,
            yanked_reason=file.yanked_reason or "",
            requires_python=file.requires_python or "",
            size=file.size or 0,
            is_source=file.package_type == "sdist",
            url=file.url,
            sha256=file.digests.get("sha256", ""),
        )
        for file in files
        if canonicalize_name(file.project or "") == package
    ]


def _local_page(url: str) -> str:
    folder = Path(url2pathname(urlsplit(url).path) if url.startswith("file:") else url)
    page = folder / "index.html" if folder.is_dir() else folder
    if page.is_file():
        return page.read_text()
    return "".join(
        f'<a href="{file.as_uri()}">{file.name}</a>' for file in folder.resolve().glob("*")
    )


def _files_in_html(html: str, package: str, base: str | None = None) -> Files:
    from pypi_simple import DistributionPackage, RepositoryPage

    files = []
    for link in RepositoryPage.from_html(html, base).links:
        file = DistributionPackage.from_link(link, package)
        # Not in the standard, but uv reads it, so an era made from it can be resolved.
        if uploaded := link.attrs.get("data-upload-time"):
            file.upload_time = datetime.fromisoformat(str(uploaded))
        files.append(file)
    return files


def _version_of(file: IndexFile) -> Version | None:
    with contextlib.suppress(InvalidVersion):
        return Version(file.version)
    return None


def _group(files: list[IndexFile]) -> Iterator[Release]:
    by_version: dict[Version, list[IndexFile]] = {}
    for file in files:
        if version := _version_of(file):
            by_version.setdefault(version, []).append(file)
    for version, group in sorted(by_version.items()):
        minors = {int(n) for file in group for n in re.findall(r"-cp3(\d+)-cp", file.filename)}
        yield Release(
            version=str(version),
            date=min((file.date for file in group if file.date), default=""),
            yanked=all(file.is_yanked for file in group),
            requires_python=next((f.requires_python for f in group if f.requires_python), ""),
            wheel_pythons=tuple(f"3.{minor}" for minor in sorted(minors)),
            size=max((f.size for f in group if THIS_SYSTEM.machine in f.filename), default=0),
            yank_reason=next((f.yanked_reason for f in group if f.yanked_reason), ""),
        )


class _Fetcher:
    """Fetches a page of an index with the credentials and certificates that uv would use.

    uv has no command that lists a package's releases with their dates, so that request is ours.
    """

    def __init__(self, uv: Uv) -> None:
        self._uv = uv

    def get(self, url: str, accept: str, index_name: str) -> "requests.Response":
        import requests
        import urllib3

        place, insecure = urlsplit(url), self._uv.insecure_hosts
        is_insecure = bool({"*", place.hostname, f"{place.hostname}:{place.port}"} & {*insecure})
        if is_insecure:
            urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
        prefix = f"UV_INDEX_{re.sub('[^A-Z0-9]', '_', index_name.upper())}_"
        user, password = (os.environ.get(prefix + part, "") for part in ("USERNAME", "PASSWORD"))
        return requests.get(
            url,
            headers={"Accept": accept},
            auth=(user, password) if index_name and (user or password) else None,
            timeout=float(os.environ.get("UV_HTTP_TIMEOUT", "30").removesuffix("s")),
            verify=False if is_insecure else self._authorities or True,
            cert=os.environ.get("SSL_CLIENT_CERT") or None,
        )

    @cached_property
    def _authorities(self) -> str:
        """As one file, since uv takes every file of SSL_CERT_DIR and OpenSSL only hashed names."""
        folders = filter(None, os.environ.get("SSL_CERT_DIR", "").split(os.pathsep))
        files = [Path(self._uv.certificate_file), *(f for d in folders for f in Path(d).glob("*"))]
        if self._uv.settings.uses_system_certificates:
            files.append(Path(ssl.get_default_verify_paths().cafile or ""))
        if not (found := [file.read_bytes() for file in files if file.is_file()]):
            return ""
        bundle = Path(tempfile.mkdtemp(dir=self._uv.supervisor.scratch), "authorities.pem")
        bundle.write_bytes(b"\n".join(found))
        return str(bundle)
