"""Measures the page on generated results: `nox -s bench_page`."""

import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser

from harness.reports.page.html import render_page

from support.chromium import launched
from support.made_up_runs import generated_run

TYPED = ["flax tracer", "jax 0.6.1 scan", "ValueError: shape 17"]
# One key, up to the frame that shows its answer.
PRESS_AND_DRAW = """async (text) => {
  const box = document.querySelector("[name=q]");
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}"""
READY = """new Promise((done) => {
  const check = () => document.querySelector("[aria-busy=false]") ? done() : setTimeout(check, 20);
  check();
})"""


def measure(path: Path, view: str, browser: Browser) -> str:
    """In CPU time of the browser's main thread, which other work disturbs less than the clock."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def seconds() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return float(next(m["value"] for m in metrics if m["name"] == "TaskDuration"))

    page.goto(f"{path.as_uri()}#{view}")
    page.evaluate(READY)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    ready, keys = seconds(), []
    for text in TYPED:
        for length in range(1, len(text) + 1):
            before = seconds()
            page.evaluate(PRESS_AND_DRAW, text[:length])
            keys.append(1000 * (seconds() - before))
    page.close()
    return (
        f"  #{view}: drawn and ready for a key in {ready:.2f} s; a key takes "
        f"{statistics.median(keys):.0f} ms (the slowest of {len(keys)}: {max(keys):.0f} ms)"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, launched() as chromium:
        for size in (150, 1000):
            run, path = generated_run(size, 12), Path(folder, f"{size}.html")
            start = time.process_time()
            path.write_text(render_page(run), encoding="utf-8")
            print(
                f"{size:,} cases, {len(run.results):,} results: written in "
                f"{time.process_time() - start:.1f} s, {path.stat().st_size / 1e6:.1f} MB"
            )
            for view in ("bugs", "table"):
                print(measure(path, view, chromium), flush=True)
