"""What a project and its tests need, from wherever its files declare it. Nothing is built or run.

A project has many lists of requirements: extras, groups, files. Those named for tests are taken
whole, or failing any, those named for development. From the others, which may hold a whole
toolchain for the docs, come only pytest's plugins and what the tests or pytest's settings name.
"""

import configparser
import os
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from harness.basics.errors import InputError
from harness.corpus.requirements import name_of
from harness.corpus.script import distribution_of
from harness.corpus.user_files.project import is_searched
from harness.environments.projects import Metadata
from harness.workflows.audit.pins import Form, Need, Pin, Reading
from harness.workflows.audit.readers import poetry_tables
from harness.workflows.audit.sources import read_file, text_of

Table = Mapping[str, Any]
_FOR_TESTS = re.compile(r"(?<![a-z])(py|unit)?test(s|ing|env)?(?![a-z])")
_FOR_DEVELOPMENT = re.compile(r"(?<![a-z])(dev|develop|development|ci)(?![a-z])")
_MAIN_FILES = ("requirements.txt", "requirements/requirements.txt", "requirements/base.txt")
_LIST_FILES = ("*requirements*.txt", "requirements/*.txt", "test*/*requirements*.txt")
_IMPORT = re.compile(r"""(?:^\s*(?:from|import) +|importorskip\(["'])([\w.]+)""", re.MULTILINE)
_ADDOPTS = re.compile(r"^addopts\s*=\s*(\[[^]]*\]|.*(?:\n[ \t]+.*)*)", re.MULTILINE)
_EXTRA = re.compile(r"""extra\s*==\s*["']([^"']+)["']""")
_TEST_FILE = re.compile(r"(test_.*|.*_tests?|tests?|conftest)\.py")


@dataclass(frozen=True)
class Needs:
    # The package that the project builds; empty if it names none.
    name: str = ""
    runtime: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    # The extras, groups and files that `tests` come from.
    places: tuple[str, ...] = ()
    # By package, the folder or link from which [tool.uv.sources] takes it.
    sources: Mapping[str, str] = field(default_factory=dict)


def is_buildable(root: Path) -> bool:
    """Whether the project is a package, and not just a folder of code."""
    document = _pyproject(root)
    tool = document.get("tool", {})
    flags = tool.get("uv", {}).get("package"), tool.get("poetry", {}).get("package-mode")
    has_a_build = "build-system" in document or (root / "setup.py").is_file()
    return False not in flags and (has_a_build or True in flags)


def read_needs(root: Path, built: Metadata | None = None) -> Needs:
    """`built` is what a build said, which takes the place of what the files say of the package."""
    document = _pyproject(root)
    try:
        name, runtime, extras = _from_build(built) if built else _from_files(root, document)
        lists = {f"extra {extra}": entries for extra, entries in extras.items()}
        lists |= _groups(document) | _files(root) | _tox(root)
        sources = dict(_uv_sources(root, document))
    except (TypeError, AttributeError, KeyError):
        raise InputError(
            f"{root / 'pyproject.toml'}: a list of requirements in it is of another shape than "
            "the standard's; mend it."
        ) from None
    if not runtime:
        runtime = [each for file in _MAIN_FILES for each in lists.pop(file, [])]
    lists = {place: list(_flattened(each, name, extras)) for place, each in lists.items() if each}
    places = [place for place in lists if _FOR_TESTS.search(place.lower())]
    places = places or [place for place in lists if _FOR_DEVELOPMENT.search(place.lower())]
    runtime = list(_flattened(runtime, name, extras))
    tests = [each for place in places for each in lists[place]]
    named = _named_by_tests(root) if len(lists) > len(places) else set()
    for place, entries in lists.items():
        have = set(map(name_of, (*runtime, *tests)))
        wanted = [e for e in entries if name_of(e) in named or name_of(e).startswith("pytest")]
        if wanted := [each for each in wanted if name_of(each) not in have]:
            tests += wanted
            places.append(place)
    return Needs(name, tuple(runtime), tuple(dict.fromkeys(tests)), tuple(places), sources)


def unbound(text: str) -> str:
    """The requirement without its versions."""
    requirement = Requirement(text)
    requirement.specifier = type(requirement.specifier)()
    return str(requirement)


def _pyproject(root: Path) -> Table:
    path = root / "pyproject.toml"
    try:
        return tomllib.loads(text_of(path)) if path.is_file() else {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: is not valid TOML ({error}); mend it.") from None


def _from_build(built: Metadata) -> tuple[str, list[str], dict[str, list[str]]]:
    runtime, extras = [], defaultdict(list)
    for text in built.requires:
        for extra in _EXTRA.findall(text):
            # The rest of the marker still decides.
            extras[canonicalize_name(extra)].append(_EXTRA.sub('os_name != ""', text))
        if not _EXTRA.search(text):
            runtime.append(text)
    return built.name, runtime, {str(extra): entries for extra, entries in extras.items()}


def _from_files(root: Path, document: Table) -> tuple[str, list[str], dict[str, list[str]]]:
    project = document.get("project", {})
    optional = project.get("optional-dependencies", {})
    extras = {str(canonicalize_name(extra)): list(entries) for extra, entries in optional.items()}
    name, runtime = project.get("name", ""), list(project.get("dependencies", []))
    for file in ("pyproject.toml", "setup.cfg", "setup.py", "Pipfile", "environment.yml"):
        if (root / file).is_file():
            source = read_file(root / file)
            name = name or max(source.own_names)
            runtime = runtime or _texts(p for p in source.pins if p.need is Need.REQUIRED)
            # These readers do not keep which extra a requirement is of.
            if others := _texts(pin for pin in source.pins if pin.need is Need.OPTIONAL):
                extras[f"in {file}"] = others
    return canonicalize_name(name), runtime, extras


def _groups(document: Table) -> dict[str, list[str]]:
    tool = document.get("tool", {})
    groups = tool.get("pdm", {}).get("dev-dependencies", {}) | document.get("dependency-groups", {})
    found = {name: list(_group(name, groups, ())) for name in groups}
    found.setdefault("dev", []).extend(tool.get("uv", {}).get("dev-dependencies", []))
    poetry = tool.get("poetry", {})
    tables = {name: each.get("dependencies", {}) for name, each in poetry.get("group", {}).items()}
    for name, table in [*tables.items(), ("dev", poetry.get("dev-dependencies", {}))]:
        reading: Reading = poetry_tables.read_tables({"dependencies": table})
        found.setdefault(name, []).extend(_texts(reading.pins))
    for name, table in tool.get("hatch", {}).get("envs", {}).items():
        entries = [*table.get("dependencies", []), *table.get("extra-dependencies", [])]
        found.setdefault(name, []).extend(entries)
    return {f"group {name}": entries for name, entries in found.items()}


def _group(name: str, groups: Table, within: tuple[str, ...]) -> Iterator[str]:
    for entry in groups.get(name, []) if name not in within else ():
        if isinstance(entry, dict):
            yield from _group(entry["include-group"], groups, (*within, name))
        else:
            yield entry


def _files(root: Path) -> dict[str, list[str]]:
    paths = sorted({path for glob in _LIST_FILES for path in root.glob(glob) if path.is_file()})
    return {path.relative_to(root).as_posix(): _in_file(path) for path in paths}


def _in_file(path: Path) -> list[str]:
    pins = [pin for pin in read_file(path).pins if pin.need is Need.REQUIRED]
    # A pin keeps no link, so those are taken as they are written.
    links = re.findall(r"^[\w.\[\],-]+ *@ *(?:git\+|http)\S+", text_of(path), re.MULTILINE)
    return [*_texts(pins), *links]


def _tox(root: Path) -> dict[str, list[str]]:
    if not (root / "tox.ini").is_file():
        return {}
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text_of(root / "tox.ini"))
    except configparser.Error as error:
        raise InputError(f"{root / 'tox.ini'}: cannot be read ({error}); mend it.") from None
    return {"tox.ini [testenv]": parser.get("testenv", "deps", fallback="").split("\n")}


def _texts(pins: Iterable[Pin]) -> list[str]:
    texts = []
    for pin in pins:
        if pin.name not in ("python", "pip") and pin.form is not Form.LINK:
            extras = f"[{','.join(pin.extras)}]" if pin.extras else ""
            version = f"=={pin.text}" if pin.form is Form.EXACT else pin.text
            marker = f"; {pin.marker}" if pin.marker else ""
            # Another tool's range may be none of pip's.
            texts.append(f"{pin.name}{extras}{'' if '|' in version else version}{marker}")
    return texts


def _flattened(
    entries: Sequence[str], own: str, extras: Mapping[str, Sequence[str]]
) -> Iterator[str]:
    """The valid requirements, with the project's own extras in place of its name."""
    for entry in entries:
        try:
            requirement = Requirement(entry)
        except InvalidRequirement:
            continue
        if canonicalize_name(requirement.name) != own:
            yield str(requirement)
            continue
        for extra in sorted(map(canonicalize_name, requirement.extras)):
            others = {name: each for name, each in extras.items() if name != extra}
            yield from _flattened(extras.get(extra, ()), own, others)


def _named_by_tests(root: Path) -> set[str]:
    """The packages that the test files import, and the words of pytest's `addopts`."""
    names = set()
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if is_searched(Path(folder, name))]
        is_of_tests = _FOR_TESTS.search(os.path.relpath(folder, root))
        for file in files:
            if _TEST_FILE.fullmatch(file) or (is_of_tests and file.endswith(".py")):
                names.update(_IMPORT.findall(_loose_text(Path(folder, file))))
    for file in ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini"):
        for options in _ADDOPTS.findall(_loose_text(root / file)):
            names.update(re.findall(r"[A-Za-z]\w*", options))
    return set(map(distribution_of, names))


def _loose_text(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""


def _uv_sources(root: Path, document: Table) -> Iterator[tuple[str, str]]:
    uv = document.get("tool", {}).get("uv", {})
    globs = uv.get("workspace", {}).get("members", [])
    folders = [folder for glob in globs for folder in root.glob(glob) if glob != "."]
    members = {
        canonicalize_name(_pyproject(folder).get("project", {}).get("name", "")): folder
        for folder in folders
    }
    for given, source in uv.get("sources", {}).items():
        name = canonicalize_name(given)
        if isinstance(source, list):
            # Alternatives by platform are nearly always indexes of GPU builds.
            continue
        if "path" in source:
            yield name, str(root / source["path"])
        elif "git" in source:
            revision = source.get("rev") or source.get("tag") or source.get("branch")
            link = f"git+{source['git'].removeprefix('git+')}{f'@{revision}' if revision else ''}"
            inside = source.get("subdirectory")
            yield name, f"{link}#subdirectory={inside}" if inside else link
        elif "url" in source:
            yield name, source["url"]
        elif name in members:
            yield name, str(members[name])
