"""Reads matrix.yaml: which JAX releases and backends, in named profiles, and which libraries."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import yaml

from harness.basics.errors import InputError, suggest
from harness.basics.files import read_input, refuse_invisible
from harness.corpus.conditions import BACKENDS, parse_backend
from harness.corpus.fields import (
    Fields,
    Keys,
    parse_column_name,
    parse_package,
    parse_python,
    parse_requirement,
)

DEFAULT_PROFILE = "default"
COLUMN_KEYS = ("name", "jax", "with", "index", "pre", "python", "cases", "package", "versions")
PROFILE_KEYS = ("jax", "backends", "first", "choose_from", "most_important", "lean")
DOWNSTREAM_KEYS = ("name", "repository", "tag", "tests", "with", "test_deps")
MAX_COLUMNS = 500
MAX_NESTING = 20
MAX_VALUES = 50_000
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class MatrixEntry:
    """A column as the user asked for it. `jax` may still be a range, or no release at all."""

    jax: str
    # Where it was asked for: `matrix.yaml:3` or `--jax`.
    place: str
    name: str = ""
    extras: tuple[str, ...] = ()
    index: str = ""
    pre: bool = False
    python: str = ""
    cases: tuple[str, ...] | None = None
    # Another package whose releases are the columns. `jax` may then be empty.
    package: str = ""
    versions: str = ""

    @property
    def is_plain(self) -> bool:
        """JAX as it was released, for every case."""
        return not (self.name or self.package) and self.cases is None


@dataclass(frozen=True)
class Profile:
    entries: tuple[MatrixEntry, ...]
    backends: tuple[str, ...]
    # The cases that start before the others.
    first: tuple[str, ...] = ()
    # The profile among whose columns a run of the whole corpus chooses a few for each case.
    choose_from: str = ""
    # How many cases get more than the moving columns, and then only this profile's own. None: all.
    most_important: int | None = None
    # The cases whose cells were chosen run no workaround, and a control only where one is needed.
    lean: bool = False
    place: str = ""


@dataclass(frozen=True)
class Downstream:
    """A library whose own tests `jaxbugs downstream` runs."""

    name: str
    # Where its tests come from, and a release's tag there. Empty for its source archive.
    repository: str = ""
    tag: str = ""
    # pytest's arguments.
    tests: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    # Whether the test requirements that it declares are installed.
    test_deps: bool = True


@dataclass(frozen=True)
class Matrix:
    path: Path
    profiles: dict[str, Profile]
    downstream: tuple[Downstream, ...] = ()

    def profile(self, name: str) -> Profile:
        if name not in self.profiles:
            raise InputError(f"{self.path}: no profile {name!r}; {suggest(name, self.profiles)}")
        return self.profiles[name]

    @property
    def entries(self) -> list[MatrixEntry]:
        return [entry for profile in self.profiles.values() for entry in profile.entries]


def load_matrix(path: Path) -> Matrix:
    top = _read_yaml(path).only((*PROFILE_KEYS, "profiles", "downstream"))
    default = _read_profile(top, BACKENDS)
    profiles = {DEFAULT_PROFILE: default}
    for name, table in top["profiles"].entries().items():
        if name == DEFAULT_PROFILE:
            table.fail("the default profile is the top of the file; give this one another name.")
        profiles[name] = _read_profile(table.only(PROFILE_KEYS), default.backends)
    for table in (top, *top["profiles"].entries().values()):
        if (name := table["choose_from"].text()) and name not in profiles:
            table["choose_from"].fail(f"no profile {name!r}; {suggest(name, profiles)}")
    downstream: dict[str, Downstream] = {}
    for item in top["downstream"].items():
        library = _read_downstream(item)
        if downstream.setdefault(library.name, library) is not library:
            item.fail(f"{library.name} is listed twice; keep one.")
    return Matrix(path, profiles, tuple(downstream.values()))


def _read_downstream(item: Fields) -> Downstream:
    if isinstance(item.value, str):
        return Downstream(item.parsed(parse_package))
    item.only(DOWNSTREAM_KEYS)
    if not item["name"].present:
        item.fail("this library has no 'name'; add that of its package.")
    repository, tag = item["repository"].text().strip(), item["tag"].text().strip()
    if tag and not repository:
        item["tag"].fail("a tag needs a 'repository'; add one, or leave the tag out.")
    if tag and "{version}" not in tag:
        item["tag"].fail("the tag must follow the release; write one like 'v{version}'.")
    return Downstream(
        name=item["name"].parsed(parse_package),
        repository=repository,
        tag=(tag or "v{version}") if repository else "",
        tests=item["tests"].each(str, or_one=True),
        extras=item["with"].each(parse_requirement, or_one=True),
        test_deps=not item["test_deps"].present or _read_boolean(item["test_deps"]),
    )


def _read_profile(table: Fields, default_backends: tuple[str, ...]) -> Profile:
    items = table["jax"].items(or_one=True)
    if not items or table["jax"].value == "":
        table["jax"].fail("no column is listed; add a line like 'jax: [0.4.34, latest]'.")
    if len(items) > MAX_COLUMNS:
        table["jax"].fail(f"there are over {MAX_COLUMNS} columns; split them into profiles.")
    backends = table["backends"].each(parse_backend, or_one=True)
    if table["backends"].present and not backends:
        table["backends"].fail("no backend is listed; write 'backends: [cpu]'.")
    for key in ("most_important", "lean"):
        if table[key].present and not table["choose_from"].text():
            table[key].fail(f"'{key}' shortens a chosen run; add a line like 'choose_from: full'.")
    entries = tuple(map(_read_entry, items))
    return Profile(
        entries,
        tuple(dict.fromkeys(backends)) or default_backends,
        first=table["first"].each(str, or_one=True),
        choose_from=table["choose_from"].text(),
        most_important=_read_count(table["most_important"]),
        lean=_read_boolean(table["lean"]),
        place=table["first"].place,
    )


def _read_count(field: Fields) -> int | None:
    if not field.present:
        return None
    if not re.fullmatch(r"[0-9]{1,6}", field.text().strip()):
        field.expected("a whole number, like 10")
    return int(field.text())


def _read_boolean(field: Fields) -> bool:
    word = field.text().lower() or "false"
    if word not in _BOOLEANS:
        field.expected("true or false")
    return _BOOLEANS[word]


def _read_entry(item: Fields) -> MatrixEntry:
    if isinstance(item.value, str):
        return MatrixEntry(item.value.strip(), item.place)
    item.only(COLUMN_KEYS)
    package = item["package"].parsed(parse_package) if item["package"].present else ""
    versions = ",".join(item["versions"].each(str, or_one=True))
    if bool(package) != bool(versions):
        item.fail("write both keys, like {package: equinox, versions: 0.11.4..0.11.8}.")
    if package and (package == "jax" or item["index"].present or item["pre"].present):
        item.fail("'package' is for another package than jax, and takes no 'index' or 'pre'.")
    if not item["jax"].text() and not package:
        item.fail("this column has no 'jax'; add a release or 'latest'.")
    changes_packages = any(item[key].present for key in ("with", "index", "pre", "python"))
    if changes_packages and not item["name"].present:
        item.fail("this column differs from a plain release; give it a 'name'.")
    return MatrixEntry(
        jax=item["jax"].text().strip(),
        place=item.place,
        name=item["name"].parsed(parse_column_name) if item["name"].present else "",
        extras=item["with"].each(str, or_one=True),
        index=item["index"].text(),
        pre=_read_boolean(item["pre"]),
        python=item["python"].parsed(parse_python),
        cases=item["cases"].each(str, or_one=True) if item["cases"].present else None,
        package=package,
        versions=versions,
    )


def _read_yaml(path: Path) -> Fields:
    """Every scalar stays text, so that an unquoted 0.10 is not 0.1."""
    lines: dict[Keys, int] = {(): 1}

    def convert(node: yaml.Node, keys: Keys) -> object:
        line = lines.setdefault(keys, node.start_mark.line + 1)
        if len(keys) > MAX_NESTING or len(lines) > MAX_VALUES:
            raise InputError(f"{path}:{line}: is too large or nested too deeply; simplify it.")
        if isinstance(node, yaml.SequenceNode):
            return [convert(child, (*keys, n)) for n, child in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            return node.value
        table: dict[str, object] = {}
        for key, child in node.value:
            name = key.value if isinstance(key, yaml.ScalarNode) else "?"
            lines[(*keys, name)] = line = key.start_mark.line + 1
            if name in table:
                raise InputError(f"{path}:{line}: {name!r} is given twice; keep one.")
            table[name] = convert(child, (*keys, name))
        return table

    text = read_input(path, 100_000)
    try:
        _refuse_deep_nesting(path, text)
        root = yaml.compose(text, Loader=yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        line = 1 + (mark.line if mark else text.count("\n", 0, getattr(error, "position", 0)))
        refuse_invisible(path, text, line)
        raise InputError(
            f"{path}:{line}: is not valid YAML "
            f"({problem or 'a control character'}); mend that line or the one before."
        ) from None
    return Fields(root and convert(root, ()), path, partial(_nearest_line, lines))


def _refuse_deep_nesting(path: Path, text: str) -> None:
    """Before composing, which takes seconds to reach Python's own limit."""
    depth = 0
    for event in yaml.parse(text, Loader=yaml.BaseLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > MAX_NESTING:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise InputError(f"{path}:{line}: is nested too deeply; simplify it.")


def _nearest_line(lines: dict[Keys, int], keys: Keys) -> int:
    return lines.get(keys) or _nearest_line(lines, keys[:-1])
