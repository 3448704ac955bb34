"""Measures the page on generated results. Run it with PYTHONPATH=.:tests."""

import itertools
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser

from harness.reports.page.html import render_page

from support.chromium import launched
from support.made_up_runs import generated_run

QUERIES = ["flax", "", "ValueError: has shape 17 here", "", "tracer", ""]
FILTER_AND_DRAW = """async (query) => {
  const input = document.querySelector("[name=q]");
  input.value = query;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}"""


def measure(case_count: int, browser: Browser, path: Path) -> str:
    """In CPU time, which other work on the machine disturbs less than it does the clock."""
    run = generated_run(case_count, 24)
    start = time.process_time()
    path.write_text(render_page(run), encoding="utf-8")
    writing = time.process_time() - start
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def main_thread_seconds() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return float(next(m["value"] for m in metrics if m["name"] == "TaskDuration"))

    page.goto(path.as_uri())
    page.locator("#filters").wait_for()
    marks = [main_thread_seconds()]
    for query in QUERIES * 3:
        page.evaluate(FILTER_AND_DRAW, query)
        marks.append(main_thread_seconds())
    page.close()
    filters = [1000 * (after - before) for before, after in itertools.pairwise(marks)]
    return (
        f"{case_count} cases, {len(run.results):,} results: written in {writing:.1f} s, "
        f"{path.stat().st_size / 1e6:.1f} MB, loaded in {marks[0]:.1f} s, "
        f"a filter takes {statistics.median(filters):.0f} ms (at most {max(filters):.0f} ms)"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, launched() as chromium:
        for size in (50, 500):
            print(measure(size, chromium, Path(folder) / f"{size}.html"))
