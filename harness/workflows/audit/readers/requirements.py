"""requirements.txt, and what `pip freeze`, `pip list` and `conda list` print."""

import re
from collections.abc import Iterable, Iterator

from packaging.requirements import InvalidRequirement, Requirement

from harness.workflows.audit.pins import (
    NAME,
    BadLine,
    Include,
    Need,
    Reading,
    Skipped,
    file_name_in,
    from_requirement,
    link_to,
    pin_of,
)
from harness.workflows.audit.readers.conda import pin_from_url

_INCLUDE = re.compile(r"(--requirement|--constraint|-r|-c)[\s=]*(.+)")
# pip's options that name no package.
_OPTION = re.compile(
    r"(-[if]|--(index-url|extra-index-url|find-links|trusted-host|no-binary|only-binary"
    r"|use-feature|all-releases|only-final))[\s=]*\S+"
    r"|--(no-index|pre|prefer-binary|require-hashes)"
)
# A row of `pip list`, `conda list` or print_environment_info(), or conda's name=version=build.
_ROW = re.compile(rf"({NAME})(?::?\s+|==?)v?(\d[\w.+!]*)(?:(?:\s+(?![;<>=!~,])|=)(\S.*))?")
_LOCATION = re.compile(
    r"(?:(?:-e|--editable)[\s=]*(?=\S)|(?=[.~/]|[\w+]+://|\S+\.(?:whl|zip|tar\.gz)\b))"
    r"(?P<place>[^;]+?)\s*(?:;\s*(?P<marker>.+))?"
)
_RULER = re.compile(r"[-=+ ]+|@EXPLICIT|Package\s+Version.*|\[notice\].*", re.I)
# The rest of what print_environment_info() prints.
_DEVICES = re.compile(r"(jax\.devices \(.*\)|device info|process_count|platform):.*")
_LOOKS_LIKE_A_PIN = re.compile(rf"{NAME}(\[.*\])?\s*[=<>~!]")


def read(text: str) -> Reading:
    """Reads a list of pins. What stands above the first one may be a title; below, it may not."""
    reading = Reading()
    has_begun = False
    for number, line in _logical_lines(text):
        if line == "$ nvidia-smi":
            break
        if any(pattern.fullmatch(line) for pattern in (_RULER, _OPTION, _DEVICES)):
            continue
        # A list in an issue or a README has bullets.
        line = re.sub(r"^[-*]\s+", "", line)
        try:
            reading.extend(_read_row(line) or read_entry(line))
            has_begun = True
        except InvalidRequirement:
            is_option = line.startswith("--")
            if not is_option and (has_begun or _LOOKS_LIKE_A_PIN.match(line)):
                raise BadLine(number, line) from None
            reading.skipped.append(Skipped(number, line))
    return reading


def read_entry(text: str, need: Need = Need.REQUIRED) -> Reading:
    """Reads a requirement, a location, or a `-r` or `-c`. Raises InvalidRequirement."""
    if include := _INCLUDE.fullmatch(text):
        if "://" in include[2]:
            # An audit uses no network.
            return Reading(skipped=[Skipped(0, text, installs=True)])
        if include[1] in ("-c", "--constraint"):
            need = Need.CONSTRAINT
        return Reading(includes=[Include(include[2].strip("\"'"), need)])
    is_named = re.match(rf"{NAME}(\[.*\])?\s*@", text)
    if not is_named and (location := _LOCATION.fullmatch(text)):
        return _read_location(location["place"], location["marker"] or "", need)
    return Reading([from_requirement(Requirement(text), need)])


def read_entries(texts: Iterable[str], need: Need = Need.REQUIRED) -> Reading:
    """Reads a list of requirements inside another format. One that is none counts as skipped."""
    if isinstance(texts, str):
        texts = texts.split("\n")
    reading = Reading()
    for text in texts:
        text = re.sub(r"(^|\s)#.*", "", text).strip()
        if not text or _OPTION.fullmatch(text):
            continue
        # An option may stand behind a requirement, where pip ignores it.
        text = re.sub(r"\s+(-f|--[\w-]+)[\s=].*", "", text)
        try:
            reading.extend(read_entry(text, need))
        except InvalidRequirement:
            reading.skipped.append(Skipped(0, text, installs=True))
    return reading


def _read_row(line: str) -> Reading | None:
    if pin := pin_from_url(line):
        return Reading([pin])
    if row := _ROW.fullmatch(line):
        return Reading([pin_of(row[1], row[2], build=row[3] or "")])
    return None


def _read_location(place: str, marker: str, need: Need) -> Reading:
    reading = Reading()
    last = file_name_in(place)
    named = re.search(rf"egg=({NAME})", place) or re.match(rf"({NAME})(?:\[.*\])?\s*@\s", place)
    # The name ends where a version, a suffix or a branch starts.
    named = named or re.match(r"([A-Za-z]\w*(?:-[A-Za-z]\w*)*)", last)
    if named:
        reading.pins.append(link_to(named[1], place, marker=marker, need=need))
    is_folder = "://" not in place and not last.endswith((".whl", ".zip", ".tar.gz"))
    if is_folder:
        folder = re.sub(r"\[.*\]$", "", place)
        reading.includes.append(Include(folder, need, is_hint=True, is_folder=True))
    return reading


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line without its comment and its own options; a backslash joins it to the next."""
    pending, start = "", 0
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if not pending:
            start = number
        pending += re.sub(r"(^|\s)#.*", "", line).rstrip()
        if pending.endswith("\\"):
            pending = pending[:-1] + " "
            continue
        own = r"(?<=\S)\s+(-f|--(hash|config-settings|find-links|(extra-)?index-url))[= ]\s*\S+"
        if content := re.sub(own, "", pending).strip():
            yield start, content
        pending = ""
