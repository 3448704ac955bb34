"""An upgrade's answer as Markdown for a pull request, and as JUnit XML."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from harness.basics.own_files import write_own
from harness.basics.scrubbing import scrub
from harness.reports.console import scrubbed
from harness.reports.run.junit import as_xml
from harness.reports.upgrade import sentences
from harness.reports.upgrade.data import upgrade_json
from harness.reports.wording import code
from harness.workflows.upgrade.model import Upgrade, Verdict

UPGRADE_FILES = ("upgrade.md", "upgrade.xml", "upgrade.json")
# A comment on a pull request holds 65,536 characters.
MAX_CHARACTERS = 60_000


def write_upgrade(answer: Upgrade, out: Path) -> list[Path]:
    data = json.dumps(scrubbed(upgrade_json(answer)), indent=2) + "\n"
    texts = render_markdown(answer), render_junit(answer), data
    contents = {out / name: text for name, text in zip(UPGRADE_FILES, texts, strict=True)}
    return list(write_own(contents).values())


def quoted(text: str) -> str:
    return code(text, 400)


def render_markdown(answer: Upgrade) -> str:
    """Sections that a comment has no room for are left out."""
    blocks = [f"## {sentences.headline(answer, quoted)}"]
    blocks += sentences.lead(answer, quoted)
    for section in sentences.sections(answer, quoted):
        parts = [f"### {section.title}"]
        parts.append("\n".join(f"- {line}" for line in section.lines))
        if section.code:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", section.code))])
            parts.append(f"{fence}python\n{section.code}\n{fence}")
        if sum(map(len, (*blocks, *parts))) > MAX_CHARACTERS:
            blocks.append("The rest is too long for this summary; the JSON has all.")
            break
        blocks += parts
    blocks.append(" ".join(sentences.footer(answer, quoted)))
    return scrub("\n\n".join(filter(None, blocks))) + "\n"


def render_junit(answer: Upgrade) -> str:
    """A broken test is a failure, and an answer that cannot tell is an error."""
    return as_xml({f"{answer.project} on jax {answer.new}": list(_test_cases(answer))})


def _test_cases(answer: Upgrade) -> Iterator[Element]:
    # By test: the kind of element, its type, its message and its text.
    marks: dict[str, tuple[str, str, str, str]] = {}
    for test, error in answer.already_failing.items():
        marks[test] = "skipped", "already failing", error.line, ""
    for flake in answer.flaky:
        kind = "error" if flake.is_suspect else "skipped"
        marks[flake.test] = kind, "flaky", sentences.describe_flake(answer, flake), ""
    for each in answer.not_run:
        marks[each.test] = "error", "not run", sentences.describe_not_run(each.why, each.detail), ""
    for found in answer.breaks:
        text = "\n".join([*sentences.break_lines(answer, found), "", found.error.text])
        mark = "failure", str(found.cause), sentences.title_of(found), text
        marks |= dict.fromkeys(found.tests, mark)
    if answer.verdict is Verdict.INCONCLUSIVE or answer.stopped_by:
        marks["jaxbugs::complete"] = "error", "incomplete", sentences.headline(answer), ""
    for test in dict.fromkeys([*answer.passed_before, *marks]):
        holder, _, name = test.partition("[")[0].rpartition("::")
        name += "".join(test.partition("[")[1:])
        classname = re.sub(r"\.py(?=::|$)", "", holder).replace("/", ".").replace("::", ".")
        case = Element("testcase", classname=classname, name=scrub(name) or ".", time="0.000")
        if test in marks:
            kind, type, message, text = marks[test]
            SubElement(case, kind, type=type, message=scrub(message)).text = scrub(text) or None
        yield case
