"""The page that steps through a game."""

import re

from conftest import ROOT, Site
from playwright.sync_api import expect

PLAYER = "render --to player"
EAR = (ROOT / "testdata" / "ear-reddening.sgf").read_text()
REVIEWED = (ROOT / "testdata" / "review-1.sgf").read_text()
LESSON = """(;SZ[9]PB[<i>Ann]C[</script><img src=x onerror="document.title='hit'">]
;B[ba];W[aa]LB[ab:B][ee:A][cc:<b>]C[A or B?](;B[ab]C[Takes.];W[])(;B[ee]TR[aa];W[gg]))"""


def test_every_position_is_the_replays(site: Site) -> None:
    page = site.open(PLAYER, EAR)
    for row in site.rows("replay --boards", EAR):
        page.keyboard.press("ArrowRight")
        board = enumerate(row["board"])
        wanted = {(x, y, mark) for y, line in board for x, mark in enumerate(line) if mark != "."}
        assert site.stones() == wanted, row["move"]
    black, white = row["captured_by_black"], row["captured_by_white"]
    expect(page.locator("#captures")).to_have_text(f"Captures: Black {black}, White {white}")
    page.tap("#count")
    expect(page.locator("#sheet")).to_contain_text("Count: B+2")
    assert page.locator("#marks rect").count() > 50
    expect(page.locator("#on")).to_be_in_viewport()
    site.audit()


def test_variations_comments_and_links(site: Site) -> None:
    page = site.open(PLAYER, LESSON)
    title, comment = page.locator("#title"), page.locator("#comment")
    expect(comment).to_contain_text("</script><img src=x")
    page.keyboard.press("ArrowRight")
    page.tap("#on")
    expect(page.locator("#choices button")).to_have_text(["B: Black A8", "A: Black E5"])
    expect(page.locator("#marks")).to_contain_text("<b>")
    site.audit()
    page.keyboard.press("a")
    expect(title).to_have_text("Variation 1. Move 3: Black E5")
    assert page.url.endswith("#3v1")
    page.reload()
    expect(title).to_have_text("Variation 1. Move 3: Black E5")
    page.keyboard.press("ArrowUp")
    expect(comment).to_have_text("Takes.")
    assert site.stones() == {(1, 0, "X"), (0, 1, "X")}
    page.keyboard.press("End")
    expect(title).to_have_text("Move 4: White passes")
    assert page.title() == "<i>Ann (Black)" and page.locator("img, i").count() == 0


def test_a_tap_plays_the_move_under_it(site: Site) -> None:
    page = site.open(PLAYER, LESSON, "#2")
    site.tap(4, 4)
    expect(page.locator("#title")).to_contain_text("Black E5")
    page.tap("#main-line")
    site.tap(1, 7)
    expect(page.locator("#title")).to_have_text("Move 1: Black B9")


def test_the_count_keeps_the_place(site: Site) -> None:
    # A few moves of an opening are counted only if they have a result.
    expect(site.open(PLAYER, LESSON).locator("#count")).to_be_hidden()
    page = site.open(PLAYER, LESSON.replace("SZ[9]", "SZ[9]RE[B+R]"), "#3v1")
    expect(page.locator("#on")).to_be_in_viewport(ratio=1)
    page.keyboard.press("c")
    expect(page.locator("#sheet")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#title")).to_have_text("Variation 1. Move 3: Black E5")


def test_a_node_without_a_move_has_an_address_a_name_and_marks(site: Site) -> None:
    page = site.open(PLAYER, "(;SZ[9];B[ee]MN[101]TE[2];N[<Dia. 1>]GW[1];C[Last.];W[cc]BM[1])")
    for signs in ["A very good move", "<Dia. 1> · Good for White", "", "A bad move"]:
        page.keyboard.press("ArrowRight")
        page.reload()
        expect(page.locator("#signs")).to_have_text(signs)
    expect(page.locator("#title")).to_have_text("Move 102: White C7")


def test_a_long_comment_is_read_beside_the_board_and_printed_without_controls(site: Site) -> None:
    page = site.open(PLAYER, f"(;PB[{'x' * 150}];B[pd]C[{'Go on. ' * 900}];W[dd]C[Short.])", "#1")
    page.locator("#captures").scroll_into_view_if_needed()
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#on")).to_be_in_viewport()
    site.audit()
    page.emulate_media(media="print")
    assert page.locator("button:visible, input:visible").count() == 0


def test_a_resigned_game_has_an_estimate_with_its_range(site: Site) -> None:
    page = site.open(PLAYER, "(;RE[W+R]KM[6.5];B[pd];W[dp];B[pp];W[dd])")
    page.get_by_role("button", name="Estimate").tap()
    expect(page.locator("#sheet .caption")).to_contain_text(re.compile(r"Estimate.*from W.*to B"))


def test_a_review_has_a_graph_the_worst_moves_and_the_engines_line(site: Site) -> None:
    page = site.open(PLAYER, REVIEWED)
    graph = page.locator("#graph")
    graph.click(position={"x": graph.evaluate("it => it.clientWidth") * 5 / 6, "y": 20})
    expect(page.locator("#title")).to_have_text("Move 5: Black C7")
    page.get_by_text("Move 3: A9 loses 12.4 points; G6 is better").tap()
    expect(page.locator("#opinion")).to_contain_text("White leads by 12.4")
    site.audit()
    page.tap("#engine")
    assert (0, 0, "X") not in site.stones() and {(6, 3, "X"), (3, 6, "O")} < site.stones()
    expect(page.locator("#marks text")).to_have_text(list("123456"))


def test_the_report_of_reviews_opens_a_game_at_its_worst_move(site: Site) -> None:
    page = site.open("review --player Bo --by year --format html", REVIEWED)
    (row,) = site.rows("review --player Bo", REVIEWED)
    expect(page.locator(".totals b").nth(2)).to_have_text(str(row["mean_points_lost"]))
    page.tap("figure a")
    expect(page.locator("#title")).to_have_text("Move 6: White J9")
    expect(page.locator("#graph")).to_be_visible()


def test_a_mistake_can_be_tried(site: Site) -> None:
    page = site.open("render --problems --mistakes --player Ann --to player", REVIEWED)
    for point, verdict in [((0, 0), "Wrong."), ((2, 3), "Right."), ((6, 3), "Right.")]:
        site.tap(*point)
        expect(page.locator("#verdict")).to_have_text(verdict)
        page.tap("#again")
