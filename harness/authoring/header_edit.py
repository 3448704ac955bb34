"""Rewrites the `known_failures` of a case, and nothing else in its file."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import tomlkit

from harness.authoring.header import SCENARIOS, Header, Keys, Statement
from harness.authoring.toml_text import WIDTH, key_text, pair_lines, value_text
from harness.corpus.case import Rule
from harness.corpus.conditions import ALWAYS
from harness.corpus.loading import parse_case
from harness.errors import HarnessError, InputError, suggest
from harness.files import read_input, write_atomically

KEY = "known_failures"
Rules = Mapping[str, Sequence[Rule]]
_BETWEEN_ITEMS = re.compile(r"(?:[\s,]|#.*)*")


@dataclass(frozen=True)
class _Written:
    """A rule as its author wrote it."""

    rule: Rule
    above: list[str] = field(default_factory=list)
    beside: str = ""
    # Its text as an inline table, or else the lines under its [[heading]], by key.
    inline: str = ""
    pairs: dict[str, list[str]] = field(default_factory=dict)


def replace_known_failures(path: Path, rules: Rules, *, dry_run: bool = False) -> str:
    """Gives each named scenario these rules, and returns the diff."""
    read_input(path)
    before = path.read_bytes().decode()
    after = with_known_failures(path, before, rules)
    if after != before and not dry_run:
        target = path.resolve()
        mode = target.stat().st_mode
        write_atomically(target, after)
        target.chmod(mode)
    old, new = (_plain(text).removesuffix("\n").split("\n") for text in (before, after))
    diff = difflib.unified_diff(old, new, str(path), str(path), lineterm="")
    return "".join(f"{line}\n" for line in diff)


def with_known_failures(path: Path, text: str, rules: Rules) -> str:
    case = parse_case(path, _plain(text))
    if case.plain:
        raise InputError(f"{path}:1: is a plain script; make it a case with `jaxbugs add`.")
    old = {scenario.name: scenario.known_failures for scenario in case.scenarios}
    header = Header(path, text)
    for name, new in rules.items():
        if name not in old:
            raise InputError(f"{path}:1: has no scenario {name!r}; {suggest(name, old)}")
        if tuple(new) != old[name]:
            _rewrite(header, (*SCENARIOS, name), old[name], new)
    wanted = [
        replace(s, known_failures=tuple(rules.get(s.name, old[s.name]))) for s in case.scenarios
    ]
    if list(parse_case(path, _plain(header.text)).scenarios) != wanted:
        raise HarnessError(f"{path}: the new rules would not read back, so it is left as it was")
    return header.text


def _plain(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def _rewrite(header: Header, scenario: Keys, old: Sequence[Rule], new: Sequence[Rule]) -> None:
    path = (*scenario, KEY)
    if header.inline_table_around(path):
        header.put(scenario, KEY, list(map(_table, new)))
        return
    own = [statement for statement in header.statements() if statement.path[: len(path)] == path]
    if own and own[0].table == path:
        spans = _table_spans(header, own)
        written = [_read_table(header, *pair) for pair in zip(spans, old, strict=True)]
        kept, loose = _inherit(written, new)
        for start, statements in reversed(spans[1:]):
            header.splice(start - (not header.lines[start - 1]), statements[-1].stop, [])
        header.splice(spans[0][0], spans[0][1][-1].stop, loose + _as_tables(path, kept)[1:])
        return
    last = header.last_of(scenario)
    assert last is not None, "every scenario has a role"
    start, stop = (own[0].start, own[0].stop) if own else (last.stop, last.stop)
    written, comments = _read_array("\n".join(header.lines[start:stop]), old) if own else ([], [])
    kept, loose = _inherit(written, new)
    items = [f"  {each.inline or value_text(_table(each.rule))}," for each in kept]
    fits = all(each.inline or len(item) <= WIDTH for each, item in zip(kept, items, strict=True))
    # Dotted keys after a [[heading]] would land in the wrong table.
    if fits or last.table != scenario:
        lines = [f"{key_text(*path[len(last.table) :])} = ["]
        for each, item in zip(kept, items, strict=True):
            lines += [f"  {comment}" for comment in each.above]
            lines += f"{item}  {each.beside}".rstrip().split("\n")
        lines += [*(f"  {comment}" for comment in loose + comments), "]"]
        header.splice(start, stop, lines if kept else loose + comments)
    else:
        header.splice(last.stop, last.stop, _as_tables(path, kept))
        header.splice(start, stop, loose + comments)


def _table(rule: Rule) -> dict[str, object]:
    return {
        k: v[0] if isinstance(v, list) and len(v) == 1 else v for k, v in rule.as_table().items()
    }


def _inherit(written: list[_Written], new: Sequence[Rule]) -> tuple[list[_Written], list[str]]:
    """New rules take the spelling and comments of old ones. Also the comments left without one."""
    unused = list(written)
    kept = []
    for rule in new:
        alike = [w for w in unused if replace(w.rule, when=ALWAYS) == replace(rule, when=ALWAYS)]
        same = [w for w in alike if w.rule == rule] or [w for w in alike if w.rule not in new]
        if not same:
            kept.append(_Written(rule))
            continue
        unused.remove(old := same[0])
        if old.rule != rule:
            comments = [line for line in old.pairs.get("when", []) if line.startswith("#")]
            pairs = {key: lines for key, lines in old.pairs.items() if key != "when"}
            old = _Written(rule, old.above + comments, old.beside, pairs=pairs)
        kept.append(old)
    inner = (line for each in unused for lines in each.pairs.values() for line in lines)
    loose = [comment for each in unused for comment in (*each.above, each.beside) if comment]
    return kept, loose + [line for line in inner if line.startswith("#")]


def _as_tables(path: Keys, rules: list[_Written]) -> list[str]:
    lines = []
    for each in rules:
        table = _table(each.rule)
        pairs = {key: pair_lines((key,), value) for key, value in table.items()} | each.pairs
        lines += ["", *each.above, f"[[{key_text(*path)}]]  {each.beside}".rstrip()]
        lines += [line for key in pairs for line in pairs[key]]
    return lines


def _table_spans(header: Header, own: list[Statement]) -> list[tuple[int, list[Statement]]]:
    """The statements of each [[table]], and its first line, counting the comments above it."""
    spans: list[tuple[int, list[Statement]]] = []
    ends = {statement.stop for statement in header.statements()}
    for statement in own:
        if not statement.keys:
            start = statement.start
            while start not in ends and header.lines[start - 1].lstrip().startswith("#"):
                start -= 1
            spans.append((start, []))
        spans[-1][1].append(statement)
    return spans


def _read_table(header: Header, span: tuple[int, list[Statement]], rule: Rule) -> _Written:
    start, (heading, *statements) = span
    beside = header.lines[heading.start].partition("]]")[2].strip()
    pairs, position = {}, heading.stop
    for statement in statements:
        pairs[statement.keys[0]] = header.lines[position : statement.stop]
        position = statement.stop
        if statement.keys == ("when",):
            text = "\n".join(header.lines[statement.start : statement.stop])
            when: Any = tomlkit.parse(text).item("when")
            beside = beside or when.trivia.comment
    return _Written(rule, header.lines[start : heading.start], beside, pairs=pairs)


def _read_array(text: str, rules: Sequence[Rule]) -> tuple[list[_Written], list[str]]:
    """The rules of `known_failures = [...]`, and the comments that follow the last."""
    array: Any = tomlkit.parse(text)
    while isinstance(array, dict):
        [array] = array.values()
    position = text.index("[") + 1
    written: list[_Written] = []
    for item, rule in [*zip(array, rules, strict=True), (None, None)]:
        between = _BETWEEN_ITEMS.match(text, position)
        gap = between[0] if between else ""
        position += len(gap)
        if written:
            same_line, _, gap = gap.partition("\n")
            written[-1] = replace(written[-1], beside="".join(re.findall("#.*", same_line)))
        if item is None or rule is None:
            break
        written.append(_Written(rule, re.findall("#.*", gap), inline=item.as_string()))
        position += len(item.as_string())
    return written, re.findall("#.*", gap + text[position:])
