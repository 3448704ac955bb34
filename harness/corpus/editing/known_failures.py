"""Rewrites the `known_failures` of a case, and nothing else in its file."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

import tomlkit

from harness.basics.errors import HarnessError, InputError, suggest
from harness.basics.files import read_input, write_atomically
from harness.corpus.case import Rule
from harness.corpus.conditions import ALWAYS
from harness.corpus.editing.header import SCENARIOS, Header, Keys, Statement
from harness.corpus.loading import parse_case
from harness.corpus.toml_text import WIDTH, key_text, pair_lines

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
    # The comment at the end of each of those.
    remarks: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Array:
    """`known_failures = [...]`, with the comments after `[`, after the last rule and after `]`."""

    rules: list[_Written] = field(default_factory=list)
    opening: str = ""
    below: list[str] = field(default_factory=list)
    closing: str = ""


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
    """The file's text, in which each named scenario has these rules."""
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
        header.put(scenario, KEY, [rule.as_written() for rule in new])
        return
    own = [statement for statement in header.statements() if statement.path[: len(path)] == path]
    if own and own[0].table == path:
        spans = _table_spans(header, own)
        written = [_read_table(header, *pair) for pair in zip(spans, old, strict=True)]
        kept, loose = _inherit(written, new)
        for start, statements in reversed(spans[1:]):
            with_gap = start if header.lines[start - 1] else start - 1
            header.splice(with_gap, statements[-1].stop, [])
        header.splice(spans[0][0], spans[0][1][-1].stop, loose + _as_tables(path, kept)[1:])
        return
    last = header.last_of(scenario)
    assert last is not None, "every scenario has a role"
    start, stop = (own[0].start, own[0].stop) if own else (last.stop, last.stop)
    array = _read_array("\n".join(header.lines[start:stop]), old) if own else _Array()
    kept, loose = _inherit(array.rules, new)
    key = key_text(*path[len(last.table) :])
    items = [each.inline or str(each.rule) for each in kept]
    comments = list(filter(None, [array.opening, *loose, *array.below, array.closing]))
    one_line = f"{key} = [{', '.join(items)}]  {array.closing}".rstrip()
    fits = all(e.inline or len(f"  {item},") <= WIDTH for e, item in zip(kept, items, strict=True))
    if not kept:
        header.splice(start, stop, comments)
    elif stop - start == 1 and len(kept) == 1 and len(one_line) <= WIDTH:
        header.splice(start, stop, [one_line])
    # Dotted keys after a [[heading]] would land in the wrong table.
    elif fits or last.table != scenario:
        lines = [f"{key} = [  {array.opening}".rstrip()]
        for each, item in zip(kept, items, strict=True):
            lines += [f"  {comment}" for comment in each.above]
            lines += f"  {item},  {each.beside}".rstrip().split("\n")
        lines += [f"  {comment}" for comment in loose + array.below]
        header.splice(start, stop, [*lines, f"]  {array.closing}".rstrip()])
    else:
        header.splice(last.stop, last.stop, _as_tables(path, kept))
        header.splice(start, stop, comments)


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
        kept.append(old if old.rule == rule else _with_when(old, rule))
    comments: list[str] = []
    for each in unused:
        comments += [*each.above, each.beside, *chain(*each.pairs.values()), *each.remarks.values()]
    return kept, [comment for comment in comments if comment.lstrip().startswith("#")]


def _with_when(old: _Written, rule: Rule) -> _Written:
    comments = [line for line in old.pairs.get("when", []) if line.lstrip().startswith("#")]
    remark = old.remarks.get("when", "")
    pairs = dict(old.pairs)
    if rule.when.text and "when" in pairs:
        *first, last = pair_lines(("when",), rule.when.text)
        pairs["when"] = [*comments, *first, f"{last}  {remark}".rstrip()]
        return replace(old, rule=rule, pairs=pairs)
    pairs.pop("when", None)
    return _Written(
        rule, list(filter(None, [*old.above, *comments, remark])), old.beside, "", pairs
    )


def _as_tables(path: Keys, rules: list[_Written]) -> list[str]:
    lines = []
    for each in rules:
        table = each.rule.as_written()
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
    pairs, remarks, position = {}, {}, heading.stop
    for statement in statements:
        key = statement.keys[0]
        pairs[key] = header.lines[position : statement.stop]
        position = statement.stop
        pair: Any = tomlkit.parse("\n".join(header.lines[statement.start : statement.stop]))
        remarks[key] = pair.item(key).trivia.comment
    return _Written(rule, header.lines[start : heading.start], beside, "", pairs, remarks)


def _read_array(text: str, rules: Sequence[Rule]) -> _Array:
    array: Any = tomlkit.parse(text)
    while isinstance(array, dict):
        [array] = array.values()
    items = [item.as_string() for item in array]
    position = text.index("[") + 1
    # Before each item and before `]`: the comment that ends a line, and those on their own lines.
    beside, above = [], []
    for item in [*items, "]"]:
        found = _BETWEEN_ITEMS.match(text, position)
        gap = found[0] if found else ""
        same_line, _, rest = gap.partition("\n")
        beside.append("".join(re.findall("#.*", same_line)))
        above.append(re.findall("#.*", rest))
        position += len(gap) + len(item)
    written = list(map(_Written, rules, above, beside[1:], items))
    return _Array(written, beside[0], above[-1], text[position:].strip())
