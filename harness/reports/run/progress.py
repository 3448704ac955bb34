"""Shows a run as it goes: a bar on a terminal, plain lines elsewhere."""

import sys
import time
from collections.abc import Sequence

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from harness.basics.scrubbing import hide_secrets
from harness.execution.findings import Finding, Observer
from harness.reports.console import one_line
from harness.reports.run.terminal import describe_result
from harness.results.from_findings import results_of

# Installs and slow scenarios can keep a run without a result for minutes.
LONGEST_SILENCE = 10.0


class Progress(Observer):
    """Shows the engine's work on stderr, so that stdout holds only a command's answer."""

    def __init__(self, *, lists_results: bool = False) -> None:
        self._lists_results = lists_results
        self._console = Console(stderr=True, highlight=False)
        self._live: Live | None = None
        self._position = ""
        self._last_said = time.monotonic()

    def update(
        self, done: int, total: int, running: Sequence[str], seconds_left: float | None
    ) -> None:
        self._position = f"{done}/{total}"
        if seconds_left is not None:
            minutes, seconds = divmod(round(seconds_left), 60)
            self._position += f", about {minutes}:{seconds:02} left"
        if not sys.stderr.isatty():
            if running and time.monotonic() - self._last_said > LONGEST_SILENCE:
                self.note(f"[{self._position}] now: {'; '.join(running[:8])}")
            return
        if self._live is None:
            self._live = Live(console=self._console, transient=True, redirect_stdout=False)
            self._live.start()
        bar = Table.grid(padding=(0, 1))
        bar.add_row(ProgressBar(total, done, width=30), self._position)
        lines = [Text(f"  {one_line(label)}", "dim", no_wrap=True) for label in running[:8]]
        self._live.update(Group(bar, *lines))

    def finished(self, finding: Finding) -> None:
        """Lists a job's results. On a terminal only news scrolls by, and skips wait for the end."""
        if not self._lists_results or finding.job.mode != "run":
            return
        for result in results_of(finding):
            if result.news or (result.status.ran and not sys.stderr.isatty()):
                self.note(f"[{self._position}] {describe_result(result)}")

    def note(self, sentence: str) -> None:
        self._console.print(Text(one_line(hide_secrets(sentence))), soft_wrap=True)
        self._last_said = time.monotonic()

    def idle(self) -> None:
        if self._live is not None:
            self._live.stop()
            self._live = None
