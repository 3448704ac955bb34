"""Measures the page on generated results: `PYTHONPATH=. python tests/measure_page.py`."""

import statistics
import tempfile
import time
from pathlib import Path

from chromium import launched
from made_up_runs import generated_run
from playwright.sync_api import Browser

from harness.reports.page import render_page

QUERIES = ["flax", "", "ValueError: has shape 17 here", "", "tracer", ""]
# From the input event to the end of the next frame.
TIME_A_FILTER = """async (query) => {
  const input = document.querySelector("[name=q]");
  const start = performance.now();
  input.value = query;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def measure(case_count: int, browser: Browser, path: Path) -> str:
    run = generated_run(case_count, 24)
    start = time.process_time()
    path.write_text(render_page(run), encoding="utf-8")
    writing = time.process_time() - start
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    start = time.perf_counter()
    page.goto(path.as_uri())
    page.locator("#filters").wait_for()
    loading = time.perf_counter() - start
    filters = [page.evaluate(TIME_A_FILTER, query) for query in QUERIES * 3]
    page.close()
    return (
        f"{case_count} cases, {len(run.results):,} results: written in {writing:.1f} s of CPU, "
        f"{path.stat().st_size / 1e6:.1f} MB, ready in {loading:.1f} s, "
        f"a filter takes {statistics.median(filters):.0f} ms (at most {max(filters):.0f} ms)"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, launched() as chromium:
        for size in (50, 500):
            print(measure(size, chromium, Path(folder) / f"{size}.html"))
