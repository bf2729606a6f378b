"""Steps through a page in Chromium, at a phone's width and a desktop's. SGFKIT names the binary."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
SGFKIT = os.environ.get("SGFKIT", str(ROOT / "target" / "debug" / "sgfkit"))
EAR = ROOT / "testdata" / "ear-reddening.sgf"
REVIEW = """(;SZ[9]PB[<i>Ann]C[</script><img src=x onerror="document.title='hit'">]
;B[ba];W[aa]LB[ab:B][ee:A][cc:<b>]C[A or B?](;B[ab]C[Takes.];W[])(;B[ee]TR[aa];W[gg]))"""


@pytest.fixture(params=[(360, 740), (667, 375), (1280, 800)], ids=["phone", "sideways", "desktop"])
def page(request: pytest.FixtureRequest) -> Iterator[Page]:
    width, height = request.param
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": width, "height": height}, has_touch=True)
        faults: list[object] = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request", lambda sent: sent.url.startswith(("file:", "data:")) or faults.append(sent)
        )
        yield page
        assert not faults
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def open_game(page: Page, folder: Path, text: str, link: str = "") -> None:
    path = folder / "game.html"
    subprocess.run(
        [SGFKIT, "render", "--to", "player", "-o", path], input=text.encode(), check=True
    )
    page.goto(path.as_uri() + link)


def stones(page: Page) -> set[tuple[int, int, str]]:
    script = """circles => circles.map(stone =>
        [stone.cx.baseVal.value, stone.cy.baseVal.value, stone.getAttribute("fill")])"""
    drawn = page.eval_on_selector_all("#stones circle", script)
    return {
        (int(x // 26) - 1, int(y // 26) - 1, "X" if ink == "#000" else "O") for x, y, ink in drawn
    }


def test_every_position_is_the_replays(page: Page, tmp_path: Path) -> None:
    open_game(page, tmp_path, EAR.read_text())
    rows = subprocess.check_output([SGFKIT, "replay", EAR, "--boards", "--format", "jsonl"])
    for row in map(json.loads, rows.splitlines()):
        page.keyboard.press("ArrowRight")
        board = enumerate(row["board"])
        wanted = {(x, y, mark) for y, line in board for x, mark in enumerate(line) if mark != "."}
        assert stones(page) == wanted, row["move"]
    black, white = row["captured_by_black"], row["captured_by_white"]
    expect(page.locator("#captures")).to_have_text(f"Captures: Black {black}, White {white}")
    page.tap("#count")
    expect(page.locator("#sheet")).to_contain_text("Count: B+2")
    expect(page.locator("#counted")).to_be_visible()
    expect(page.locator("#on")).to_be_in_viewport()


def test_variations_comments_and_links(page: Page, tmp_path: Path) -> None:
    open_game(page, tmp_path, REVIEW)
    title, comment = page.locator("#title"), page.locator("#comment")
    expect(comment).to_contain_text("</script><img src=x")
    page.keyboard.press("ArrowRight")
    page.tap("#on")
    expect(page.locator("#choices button")).to_have_text(["B: Black A8", "A: Black E5"])
    expect(page.locator("#marks")).to_contain_text("<b>")
    page.keyboard.press("a")
    expect(title).to_have_text("Variation 1. Move 3: Black E5")
    assert page.url.endswith("#3v1")
    page.reload()
    expect(title).to_have_text("Variation 1. Move 3: Black E5")
    page.keyboard.press("ArrowUp")
    expect(comment).to_have_text("Takes.")
    assert stones(page) == {(1, 0, "X"), (0, 1, "X")}
    page.keyboard.press("End")
    expect(title).to_have_text("Move 4: White passes")
    assert page.title() == "<i>Ann (Black)" and page.locator("img, i").count() == 0


def test_a_tap_plays_the_move_under_it(page: Page, tmp_path: Path) -> None:
    open_game(page, tmp_path, REVIEW, "#2")
    page.tap("#board")
    expect(page.locator("#title")).to_contain_text("Black E5")
    page.tap("#main-line")
    box = page.locator("#board").bounding_box()
    assert box
    page.touchscreen.tap(box["x"] + box["width"] * 0.2, box["y"] + box["height"] * 0.8)
    expect(page.locator("#title")).to_have_text("Move 1: Black B9")


def test_the_count_keeps_the_place(page: Page, tmp_path: Path) -> None:
    open_game(page, tmp_path, REVIEW, "#3v1")
    expect(page.locator("#on")).to_be_in_viewport(ratio=1)
    page.keyboard.press("c")
    expect(page.locator("#counted")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#title")).to_have_text("Variation 1. Move 3: Black E5")


def test_a_problem_is_not_given_away(page: Page, tmp_path: Path) -> None:
    open_game(page, tmp_path, "(;AB[cc]AW[dd](;W[cd])(;W[dc]))")
    expect(page.locator("#title")).to_contain_text("White to play")
    expect(page.locator("#choices")).to_be_hidden()
    expect(page.locator("#marks")).to_have_text("")
    page.tap("#hints")
    expect(page.locator("#choices")).to_be_visible()
