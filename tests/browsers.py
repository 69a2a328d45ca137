"""Headless Chromium, for the tests of web pages."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

# Ubuntu's "chromium-browser" is left out: it is a stub for a snap, which cannot read /tmp.
NAMES = ("chromium", "google-chrome", "google-chrome-stable", "chrome")


@contextmanager
def chromium():
    """The system's browser under Playwright. Without one, the calling test is skipped."""
    paths = [path for path in map(shutil.which, NAMES) if path and not path.startswith("/snap/")]
    if not paths:
        pytest.skip(f"needs a browser, and none of {', '.join(NAMES)} is on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=paths[0], args=["--disable-gpu"])
        try:
            yield browser
        finally:
            browser.close()
