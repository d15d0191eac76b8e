"""Take the README's picture of `readalike ui`, when its two badges have met. Needs Chromium."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "ui.png"
PATIENCE_MS = 120_000


def photograph(address: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        # With less motion the lights stay lit, instead of blinking.
        page = browser.new_page(viewport={"width": 1360, "height": 700}, reduced_motion="reduce")
        page.goto(f"{address}#badges")
        expect(page.locator(".spoken", has_text="A match")).to_have_count(2, timeout=PATIENCE_MS)
        page.screenshot(path=PICTURE, full_page=True)


def main() -> None:
    command = [sys.executable, "-m", "readalike", "ui", "--no-browser"]
    with TemporaryDirectory() as home:  # so that nobody's own library shows
        variables = os.environ | {"READALIKE_HOME": home}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables) as server:
            try:
                assert server.stdout
                photograph(server.stdout.readline().strip())
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
