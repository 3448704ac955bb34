"""The commands of a shell script that install packages. The script is read, never run."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from packaging.requirements import InvalidRequirement

from harness.workflows.audit.pins import NAME, Form, Include, Need, Reading, Skipped, pin_of
from harness.workflows.audit.readers.conda import pin_from_spec
from harness.workflows.audit.readers.requirements import read_entry

# The verbs of each tool that install, and the file that they take if no package is named.
_VERBS = {
    "pip": {"install": "", "sync": ""},
    "uv": {"add": "", "sync": "uv.lock"},
    "poetry": {"add": "", "install": "poetry.lock", "sync": "poetry.lock"},
    "pdm": {"add": "", "install": "pdm.lock", "sync": "pdm.lock"},
    "pipenv": {"install": "Pipfile.lock", "sync": "Pipfile.lock"},
    "pixi": {"install": "pixi.lock"},
    "conda": {"install": "", "create": "", "update": ""},
}
_TOOL = re.compile(
    r"(?:.*/|[!%])?(?:(?P<pip>pip)[\d.]*|(?P<conda>conda|mamba|micromamba)|(?P<other>\w+))"
)
# Options whose value is no package.
_TAKES_A_VALUE = re.compile(
    r"-[cCfEGinpt]|--((extra-)?index(-url|-strategy)?|default-index|find-links|target|prefix|root"
    r"|src|python(-version)?|platform|(no|only)-binary|trusted-host|cache-dir|(default-)?timeout"
    r"|retries|upgrade-strategy|progress-bar|root-user-action|config-settings?|use-feature"
    r"|use-deprecated|proxy|cert|log|name|channel|extras?|group|only|with|without|link-mode"
    r"|global-option|install-option|prerelease|exclude-newer|torch-backend|source|solver"
    r"|categories|environment|package|no-install-package)"
)
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::?[-=]([^}]*))?\})")
_SEPARATORS = ";&|()"


def read(text: str) -> Reading:
    return read_lines(logical_lines(text))


def logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line without its comment; a backslash joins it to the next."""
    pending, start = "", 0
    for number, line in enumerate([*text.split("\n"), "true"], 1):
        line = re.sub(r"""("[^"]*"|'[^']*')|(?:^|\s)#.*""", r"\1", line).rstrip()
        if not line:
            continue
        if not pending:
            start = number
        pending += line.removesuffix("\\")
        if not line.endswith("\\"):
            yield start, pending
            pending = ""


def read_lines(lines: Iterable[tuple[int, str]]) -> Reading:
    """Reads numbered lines of shell, filling in each variable that has one plain value."""
    script = _Script()
    for number, line in lines:
        script.read_line(number, line)
    return script.reading


class _Script:
    def __init__(self) -> None:
        self.reading = Reading()
        # None for one that was given several values, as in two branches of an `if`.
        self._variables: dict[str, str | None] = {}

    def read_line(self, number: int, line: str) -> None:
        try:
            commands = list(_commands(line))
        except ValueError:
            if re.search(r"\b(install|sync|add)\b", line):
                self.reading.skipped.append(Skipped(number, line.strip(), installs=True))
            return
        for command in commands:
            words = [_VARIABLE.sub(self._value, word) for word in command]
            self._assign(words)
            if words[0] in ("echo", "printf"):
                continue
            if re.search(r"\b(ba|z)?sh -\w*c ", " ".join(words)) and " " in command[-1]:
                self.read_line(number, words[-1])
                continue
            # A variable may hold several words, like "python -m pip".
            split = []
            for word, filled in zip(command, words, strict=True):
                split += filled.split() if _VARIABLE.fullmatch(word) else [filled]
            self._read_command(number, split)

    def _value(self, found: re.Match[str]) -> str:
        value = self._variables.get(found[1] or found[2], found[3])
        return found[0] if value is None else value

    def _assign(self, words: Sequence[str]) -> None:
        for word in words:
            if assignment := re.fullmatch(r"(\w+)=(.*)", word):
                name, value = assignment.groups()
                if self._variables.setdefault(name, value) != value:
                    self._variables[name] = None
            elif word not in ("export", "local", "readonly", "then", "else", "do"):
                return

    def _read_command(self, number: int, words: Sequence[str]) -> None:
        for place, word in enumerate(words):
            found = _TOOL.fullmatch(word)
            tool = (found["other"] or found.lastgroup) if found else ""
            if re.fullmatch(r"\$\{?\w*PIP\w*\}?", word):
                tool = "pip"
            rest = list(words[place + 1 :])
            while rest and (rest[0].startswith("-") or rest[0] == "env"):
                del rest[: 2 if _TAKES_A_VALUE.fullmatch(rest[0]) else 1]
            if tool in _VERBS and rest and rest[0] in _VERBS[tool]:
                self._read_install(number, tool, rest[0], rest[1:])
                return

    def _read_install(self, number: int, tool: str, verb: str, words: Sequence[str]) -> None:
        found = Reading()
        for option, value in _arguments(words, tool):
            found.extend(_read_argument(number, tool, verb, option, value))
        if _VERBS[tool][verb] and found == Reading():
            found.includes.append(Include(_VERBS[tool][verb]))
        found.includes = [replace(each, is_hint=True) for each in found.includes]
        if {"-U", "--upgrade"} & set(words):
            found.pins = [
                replace(pin, form=Form.NEWEST) if pin.form is Form.RANGE else pin
                for pin in found.pins
            ]
        # A later pin undoes an upgrade.
        pinned = {pin.name for pin in found.pins if pin.form is Form.EXACT}
        self.reading.pins = [
            replace(pin, form=Form.RANGE, text="")
            if pin.form is Form.NEWEST and pin.name in pinned
            else pin
            for pin in self.reading.pins
        ]
        self.reading.extend(found)


def _commands(line: str) -> Iterator[list[str]]:
    """The words of each command in a line, without its redirections."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    words: list[str] = []
    for word in lexer:
        if word and not word.strip(_SEPARATORS):
            if words:
                yield words
            words = []
        elif word and not word.strip("<>&"):
            lexer.get_token()
            if words[-1:] in (["1"], ["2"]):
                words.pop()
        else:
            words.append(word)
    if words:
        yield words


def _arguments(words: Sequence[str], tool: str) -> Iterator[tuple[str, str]]:
    """What a command installs: each package with no option, and each file with its own."""
    files = {"-r": "-r", "--requirement": "-r", "--requirements": "-r", "-e": "-e"}
    files |= {"--editable": "-e", "-c": "-c", "--constraint": "-c", "--constraints": "-c"}
    if tool == "conda":
        files = {"-f": "-r", "--file": "-r"}
    elif tool not in ("pip", "uv", "pipenv"):
        files = {}
    remaining = iter(words)
    for word in remaining:
        option, _, value = word.partition("=")
        if cluster := re.fullmatch(r"-[qUv]*([rce])(.*)", word):
            option, value = f"-{cluster[1]}", cluster[2]
        if not word.startswith("-"):
            yield "", word
        elif option in files:
            yield files[option], value or next(remaining, "")
        elif _TAKES_A_VALUE.fullmatch(word):
            next(remaining, "")


def _read_argument(number: int, tool: str, verb: str, option: str, value: str) -> Reading:
    if (option in ("-c", "-r") or verb == "sync") and "://" in value:
        return Reading(skipped=[Skipped(number, value, installs=True)])
    if option == "-c":
        return Reading(includes=[Include(value, Need.CONSTRAINT)])
    if option == "-r" or verb == "sync":
        return Reading(includes=[Include(value)])
    # The lexer splits a command substitution after its dollar sign.
    unread = Reading(skipped=[Skipped(number, "$(...)" if value == "$" else value, installs=True)])
    if not value or re.match(r"[^=<>~/]*[$`]", value):
        return unread
    if variable := re.fullmatch(rf"({NAME})(?:\[(.*)\])?([=<>~].*\$.*)", value):
        extras = tuple(re.findall(r"[\w-]+", variable[2] or ""))
        return Reading([pin_of(variable[1], variable[3], extras=extras)])
    if tool == "conda":
        pin = pin_from_spec(value)
        return Reading([pin]) if pin else unread
    if tool == "poetry":
        value = re.sub(r"@(?=\d)", "==", value)
    try:
        return read_entry(f"{option} {value}".strip())
    except InvalidRequirement:
        return unread
