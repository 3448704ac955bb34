"""Starts the Chromium on PATH, with no traffic of its own."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from support.programs import AXE_CORE, CHROMIUM_NAMES, find

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def launched() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find(*CHROMIUM_NAMES), args=FLAGS)
        try:
            yield browser
        finally:
            browser.close()


def copied_by(button: Locator) -> str:
    """Presses a button that copies, and gives the clipboard."""
    handle = button.element_handle()
    handle.click()
    button.page.wait_for_function("(button) => button.textContent === 'Copied'", arg=handle)
    return button.page.evaluate("navigator.clipboard.readText()")


def violations(page: Page) -> list[str]:
    """What axe-core finds wrong with what the page shows now, by all its usual rules."""
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(AXE_CORE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")["violations"]
    return [f"{rule['id']}: {node['html'][:200]}" for rule in found for node in rule["nodes"][:3]]
