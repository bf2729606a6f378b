"""Opens pages in Chromium, at a phone's width and a desktop's. SGFKIT names the binary, and AXE the
file axe.min.js of axe-core."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
SGFKIT = os.environ.get("SGFKIT", str(ROOT / "target" / "debug" / "sgfkit"))


@dataclass
class Site:
    """A page in the browser, and the folder that the commands run in."""

    page: Page
    folder: Path

    def run(self, line: str, text: str = "") -> str:
        done = subprocess.run(
            [SGFKIT, *line.split()],
            input=text,
            capture_output=True,
            text=True,
            cwd=self.folder,
            timeout=120,
            check=False,
        )
        assert done.returncode < 2, done.stderr
        return done.stdout

    def rows(self, line: str, text: str = "") -> list[Any]:
        return [json.loads(row) for row in self.run(f"{line} --format jsonl", text).splitlines()]

    def open(self, line: str, text: str = "", link: str = "") -> Page:
        path = self.folder / "page.html"
        path.write_text(self.run(line, text))
        self.page.goto("about:blank")
        self.page.goto(path.as_uri() + link)
        return self.page

    def stones(self) -> set[tuple[int, int, str]]:
        script = """circles => circles.map(stone =>
            [stone.cx.baseVal.value, stone.cy.baseVal.value, stone.getAttribute("fill")])"""
        drawn = self.page.eval_on_selector_all("#stones circle", script)
        return {(int(x // 26) - 1, int(y // 26) - 1, "XO"[ink != "#000"]) for x, y, ink in drawn}

    def tap(self, column: int, row: int) -> None:
        """A point of the view, from 0 at its top left."""
        script = """([column, row]) => new DOMPoint(34.5 + 26 * column, 34.5 + 26 * row)
            .matrixTransform(document.querySelector("#board").getScreenCTM()).toJSON()"""
        self.page.locator("#board").scroll_into_view_if_needed()
        at = self.page.evaluate(script, [column, row])
        self.page.touchscreen.tap(at["x"], at["y"])

    def audit(self) -> None:
        """Nothing overflows, and axe-core has no complaint."""
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        self.page.evaluate(Path(os.environ["AXE"]).read_text())
        faults = self.page.evaluate("axe.run()")["violations"]
        assert not [(fault["id"], fault["nodes"][0]["html"]) for fault in faults]


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(params=[(360, 740), (667, 375), (1280, 800)], ids=["phone", "sideways", "desktop"])
def site(request: pytest.FixtureRequest, browser: Browser, tmp_path: Path) -> Iterator[Site]:
    width, height = request.param
    page = browser.new_page(viewport={"width": width, "height": height}, has_touch=True)
    page.set_default_timeout(10_000)
    faults: list[object] = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or faults.append(sent))
    yield Site(page, tmp_path)
    assert not faults
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.close()
