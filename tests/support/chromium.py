"""Starts the Chromium on PATH, with no traffic of its own."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

from support.programs import CHROMIUM_NAMES, find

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
