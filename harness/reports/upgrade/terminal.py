"""An upgrade's answer for the terminal."""

from collections.abc import Iterator

from harness.reports.console import Heading
from harness.reports.upgrade.sentences import footer, headline, lead, sections
from harness.workflows.upgrade.model import Upgrade


def upgrade_lines(answer: Upgrade) -> Iterator[str]:
    yield Heading(headline(answer))
    yield from lead(answer)
    for section in sections(answer):
        yield ""
        yield Heading(section.title)
        yield from (f"   {line}" for line in section.lines)
        yield from (f"     {line}" for line in section.code.splitlines())
    if closing := list(footer(answer)):
        yield ""
        yield from closing
