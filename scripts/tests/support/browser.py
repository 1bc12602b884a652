"""Headless Chromium, from CHROMIUM or else PATH, which can reach no host but this one."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright


@contextmanager
def chromium():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if not (program := os.environ.get("CHROMIUM") or next(found, None)):
        raise SystemExit("Install Chromium, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        playwright.selectors.set_test_id_attribute("data-test")
        # Chromium looks up hosts of its own as it starts.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--no-proxy-server", offline])
