"""One browser for a test file, and a way to open a page in it."""

import pytest
from playwright.sync_api import expect

from support.chromium import launched

# The default of five seconds is too short on a busy machine.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with launched() as chromium:
        yield chromium


@pytest.fixture
def open_file(browser):
    """Opens a page from disk, and fails the test if it throws or asks the network."""
    trouble, contexts = [], []

    def open_page(path, fragment="", **options):
        clipboard = ["clipboard-read", "clipboard-write"]
        contexts.append(browser.new_context(offline=True, permissions=clipboard, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda r: trouble.append(r) if r.url.startswith("http") else None)
        page.goto(path.as_uri() + fragment)
        if options.get("java_script_enabled", True):
            page.locator("[aria-busy=true]").wait_for(state="detached")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []
