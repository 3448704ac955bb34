"""A project's pins, read from the files in which people keep them."""

import json
import platform
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from packaging.markers import Marker
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from harness.basics.errors import InputError
from harness.basics.files import read_input, refuse_invisible
from harness.corpus.conditions import release_in
from harness.corpus.requirements import major_minor

MAX_BYTES = 30_000_000
MAX_FILES = 100
_NAME = r"[A-Za-z0-9][\w.-]*"
_INCLUDE = re.compile(r"(-r|-c|--requirement|--constraint)[\s=]*(.+)")
# A row of `pip list`, `conda list` or print_environment_info(), or conda's name=version=build.
_ROW = re.compile(rf"({_NAME})(?::?\s+|==?)v?(\d[\w.+!]*)(?:(?:\s+(?![;<>=!~,])|=)\S.*)?")
_CONDA_URL = re.compile(rf"\S*/({_NAME})-(\d[\w.]*)-[\w.]+\.(?:conda|tar\.bz2)(?:#\w+)?")
_LOCATION = re.compile(r"(?:-e|--editable)\b.*|[.~/].*|[\w+]+://.*|\S+\.(?:whl|zip|tar\.gz)")
_EXTRA = re.compile(r'extra [=!]= "[^"]*"|"[^"]*" (?:not )?in (?:extras|dependency_groups)')
_DECORATION = re.compile(r"-.*|[= ]+|@EXPLICIT|Package\s+Version.*|\[notice\].*", re.I)


@dataclass
class Pins:
    # For markers. Empty where no target has said it.
    python: str = ""
    # By package: each exact version, and each requirement that is none.
    exact: dict[str, set[str]] = field(default_factory=dict)
    loose: dict[str, set[str]] = field(default_factory=dict)
    # From `-c FILE`: they pin a package, but do not ask for it.
    constraints: dict[str, set[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    _read: set[Path] = field(default_factory=set)

    def add(self, name: str, version: str) -> None:
        kind = self.exact if release_in(version) else self.loose
        kind.setdefault(canonicalize_name(name), set()).add(version)

    def add_requirement(self, requirement: Requirement) -> None:
        if not self._holds(requirement.marker):
            return
        pins = [each.version for each in requirement.specifier if each.operator in ("==", "===")]
        other = "a link" if requirement.url else str(requirement.specifier) or "any version"
        self.add(requirement.name, pins[0] if pins and "*" not in pins[0] else other)

    def add_file(self, path: Path) -> None:
        if path.resolve() in self._read:
            return
        if len(self._read) >= MAX_FILES:
            raise InputError(f"{path}: is past the limit of {MAX_FILES} files; include fewer.")
        self._read.add(path.resolve())
        self.add_text(path, read_input(path, MAX_BYTES))

    def add_text(self, path: Path, text: str) -> None:
        suffix = path.suffix.lower()
        text = re.sub(r"(?m)^```.*", "", text).replace("\xa0", " ")
        if not text.strip():
            return
        try:
            if re.match(r"\s*(\{|\[\s*\{)", text):
                self._add_json(json.loads(text))
            elif suffix == ".toml" or re.search(r"(?m)^\[\[packages?\]\]", text):
                self._add_toml(tomllib.loads(text))
            elif suffix in (".yml", ".yaml") or re.search(r"(?m)^dependencies:", text):
                self._add_conda(path, text)
            else:
                self._add_lines(path, text)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            problem = f"it has no {error}" if isinstance(error, KeyError) else str(error)
            raise InputError(
                f"{path}: is not a file of pins ({' '.join(problem.split())[:200]}); "
                "mend it, or give the output of `pip freeze`."
            ) from None

    def _holds(self, marker: Marker | None) -> bool:
        if marker is None:
            return True
        python = self.python or platform.python_version()
        note = f"Markers were read for Python {python} on this platform; python==3.N says another."
        if not self.python and "python" in str(marker) and note not in self.notes:
            self.notes.append(note)
        full = python if python.count(".") > 1 else f"{python}.0"
        short = major_minor(python)
        # An extra or a group may be installed, so it counts.
        wanted = _EXTRA.sub('os_name != ""', str(marker))
        return Marker(wanted).evaluate({"python_version": short, "python_full_version": full})

    def _add_json(self, document: Any) -> None:
        """`pip list --format json`, `conda list --json` or a Pipfile.lock."""
        if isinstance(document, list):
            for entry in document:
                self.add(entry["name"], entry["version"])
            return
        for name, entry in {**document.get("develop", {}), **document["default"]}.items():
            self.add(name, entry.get("version", "a link").lstrip("="))

    def _add_toml(self, document: Mapping[str, Any]) -> None:
        """uv.lock, poetry.lock, pdm.lock, pylock.toml or a pyproject.toml."""
        if "project" in document:
            for text in document["project"]["dependencies"]:
                self.add_requirement(Requirement(text))
            return
        for entry in document.get("packages") or document["package"]:
            markers = entry.get("resolution-markers") or entry.get("marker") or entry.get("markers")
            texts = [markers] if isinstance(markers, str) else list(markers or ())
            texts = list(markers.values()) if isinstance(markers, dict) else texts
            if not texts or any(self._holds(Marker(text)) for text in texts):
                source = entry.get("source", {})
                is_commit = "vcs" in entry or "git" in source or source.get("type") == "git"
                self.add(entry["name"], "a link" if is_commit else entry.get("version", "a link"))

    def _add_conda(self, path: Path, text: str) -> None:
        # Only a conda export needs it, and an audit must start quickly.
        import yaml

        try:
            entries = yaml.safe_load(text)["dependencies"]
        except yaml.YAMLError as error:
            raise ValueError(error) from None
        for entry in entries:
            if isinstance(entry, dict):
                self._add_lines(path, "\n".join(entry["pip"]))
                continue
            spec = entry.rpartition("::")[2]
            if (row := _ROW.fullmatch(spec)) and (row[1] == "python" or not _is_series(spec)):
                self.add(row[1], row[2])
            elif name := re.match(_NAME, spec):
                self.add(name[0], spec[name.end() :].strip() or "any version")

    def _add_lines(self, path: Path, text: str) -> None:
        has_begun = False
        for number, line in _logical_lines(text):
            try:
                has_begun |= self._add_line(path, line)
            except InvalidRequirement:
                refuse_invisible(path, text, number)
                # Above the first pin may stand a title, or the command that printed the list.
                if has_begun or re.match(rf"{_NAME}(\[.*\])?\s*[=<>~!]", line):
                    raise InputError(
                        f"{path}:{number}: {line[:80]!r} is not a pin; write one like jax==0.7.2."
                    ) from None

    def _add_line(self, path: Path, line: str) -> bool:
        if include := _INCLUDE.fullmatch(line):
            included = path.parent / include[2].strip("\"'")
            if "-c" in include[1]:
                constraints = Pins(self.python, notes=self.notes, _read=self._read)
                constraints.add_file(included)
                self.constraints.update(constraints.exact)
            else:
                self.add_file(included)
        elif row := _CONDA_URL.fullmatch(line) or _ROW.fullmatch(line):
            self.add(row[1], row[2])
        elif _LOCATION.fullmatch(line):
            self._add_location(line)
        elif _DECORATION.fullmatch(line):
            return False
        else:
            self.add_requirement(Requirement(line))
        return True

    def _add_location(self, line: str) -> None:
        last = line.rpartition("/")[2]
        if last.endswith(".whl"):
            name, version, *_ = parse_wheel_filename(last)
            self.add(name, str(version))
        elif named := re.search(rf"egg=({_NAME})", line) or re.match(r"([A-Za-z][\w-]*)", last):
            self.add(named[1], "a link")


def _is_series(spec: str) -> bool:
    """To conda, jax=0.7 is any 0.7.x."""
    return bool(re.fullmatch(rf"{_NAME}=\d+(\.\d+)?", spec))


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Without comments and hashes; a backslash joins a line to the next."""
    pending, start = "", 0
    for number, line in enumerate([*text.split("\n"), ""], 1):
        start = start if pending else number
        pending += re.sub(r"(^|\s)#.*", "", line).rstrip()
        if pending.endswith("\\"):
            pending = pending[:-1] + " "
            continue
        if content := re.sub(r"\s--(hash|config-settings)[= ]\S+", "", pending).strip():
            yield start, content
        pending = ""
