"""The page on which problems are tried. Points are counted from the top left."""

from conftest import Site
from playwright.sync_api import expect

# Black has three points in a row in the corner, and lives at B19.
CORNER = "AB[da][ab][bb][cb][db]AW[ea][eb][ac][bc][cc][dc][ec]"
LIVES = f"(;{CORNER}C[<b>Black</b> to live.](;B[aa];W[ba]C[Dead.])(;B[ba]C[RIGHT]))"
LONGER = f"(;{CORNER}(;B[aa]TR[aa];W[ba])(;B[ba](;W[fa];B[gb])(;W[fb];B[ga])))"
# White retakes no ko at once, and A19 is suicide.
KO = "(;AB[ba][ab][bc][cb][ed][dd]AW[ca][db][cc][bd]PL[W];W[ff]C[+])"
TRY = "render --problems --to player"


def test_right_wrong_and_outside_the_tree(site: Site) -> None:
    page = site.open("render --to player", LIVES)
    verdict, start = page.locator("#verdict"), site.stones()
    expect(page.locator("#title")).to_have_text("Problem 1: Black to play")
    expect(page.locator("#comment")).to_have_text("<b>Black</b> to live.")
    assert page.locator("#marks > *").count() == 0
    site.tap(0, 0)
    expect(verdict).to_have_text("Wrong.")
    assert site.stones() - start == {(0, 0, "X"), (1, 0, "O")}
    expect(page.locator("#comment")).to_have_text("Dead.")
    site.audit()
    page.tap("#again")
    site.tap(2, 0)
    expect(verdict).to_have_text("This move is not in the record.")
    assert site.stones() - start == {(2, 0, "X")}
    page.tap("#answer")
    expect(page.locator("#moves")).to_have_text("1 Black B19")
    expect(page.locator("#title")).not_to_contain_text("solved")
    page.tap("#again")
    site.tap(1, 0)
    expect(verdict).to_have_text("Right.")
    expect(page.locator("#title")).to_contain_text("(solved)")


def test_the_opponent_replies_and_an_unmarked_line_is_not_called_right(site: Site) -> None:
    page = site.open(TRY, LONGER)
    for reply, last in [("F19", (6, 1)), ("F18", (6, 0))]:
        site.tap(1, 0)
        expect(page.locator("#moves")).to_contain_text(f"2 White {reply}")
        expect(page.locator("#verdict")).to_have_text("")
        site.tap(*last)
        expect(page.locator("#verdict")).to_have_text("This is the record's answer.")
        page.tap("#again")


def test_the_solver_refutes_a_move_outside_the_tree(site: Site) -> None:
    page = site.open(f"{TRY} --solve", LIVES)
    for point, moves in [((2, 0), "1 Black C19"), ((6, 4), "1 Black G15, 2 White B19")]:
        site.tap(*point)
        expect(page.locator("#verdict")).to_contain_text("The solver refutes it")
        expect(page.locator("#moves")).to_have_text(moves)
        expect(page.locator("#comment")).to_contain_text("Black dies")
        page.tap("#undo")
    page = site.open(f"{TRY} --solve", f"(;{CORNER})")
    site.tap(1, 0)
    expect(page.locator("#verdict")).to_have_text("This is the solver's answer.")


def test_only_legal_moves_are_played(site: Site) -> None:
    page = site.open(TRY, KO)
    site.tap(0, 0)
    expect(page.locator("#verdict")).to_have_text("That move is suicide.")
    site.tap(1, 1)
    assert (2, 1, "X") not in site.stones()
    site.tap(2, 1)
    expect(page.locator("#verdict")).to_have_text("The ko may not be retaken at once.")


def test_a_collection_is_one_page_that_remembers(site: Site) -> None:
    page = site.open("render --to player", LIVES + KO)
    page.focus("#position")
    for key in ["ArrowRight", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#verdict")).to_have_text("Right.")
    page = site.open("render --to player", LIVES + KO)
    expect(page.locator("#title")).to_have_text("Problem 2: White to play")
    expect(page.locator("#solved")).to_have_text("You have solved 1 of 2.")
    site.audit()
    page.tap("#previous")
    expect(page.locator("#title")).to_have_text("Problem 1: Black to play (solved)")
    assert page.url.endswith("#1")


def test_a_sheet_and_a_booklet_pass_the_audit(site: Site) -> None:
    for line in ["render --problems --to html --title Life", "render --to html --title Life"]:
        site.open(line, LIVES)
        site.audit()
