"""The pages of reports: their totals are those of the command's rows, and they open their games."""

import shlex
from collections import Counter

import pytest
from conftest import Site
from playwright.sync_api import Page, expect

BOARD = "SZ[7]RU[Japanese]KM[0.5]"
WALLS = "".join(f";B[d{row}];W[e{row}]" for row in "abcdefg") + ";B[];W[]"
GAMES = "".join(
    [
        f"(;{BOARD}DT[1990]RE[B+6.5]PB[<img src=x>]{WALLS})",
        f"(;{BOARD}DT[1990]RE[W+20.5]{WALLS})",
        f"(;{BOARD}DT[1993]RE[B+R]{WALLS})",
        f"(;{BOARD}DT[1993]{WALLS})",
        "(;SZ[9]DT[1994]RE[B+1.5]KM[0.5]ZZ[x];B[ee];W[cc](;B[gg])(;B[ee]))",
        "(;SZ[99])",
    ]
)


def totals(page: Page) -> list[str]:
    return page.locator(".totals b").all_inner_texts()


def open_report(site: Site, line: str, games: str = GAMES) -> Page:
    (site.folder / "my games.sgf").write_text(games)
    page = site.open(f"{line} . --format html")
    site.audit()
    assert page.locator("img").count() == 0
    return page


def test_a_check(site: Site) -> None:
    page, rows = open_report(site, "score --check --by year"), site.rows("score --check .")
    read = [row for row in rows if not row["error"]]
    agreeing = sum(row["agrees"] is True for row in read)
    wrong = sum(bool(row["mismatch"]) for row in read)
    assert (len(read), agreeing, wrong) == (5, 1, 1)
    assert totals(page) == ["5", "1", "0", "1", "1", "1", "1"]
    assert page.locator("main tr:last-child td").all_inner_texts() == ["all", *totals(page)]
    expect(page.locator("main")).to_contain_text("1 input that could not be read")
    assert {"1991", "1992"} < set(page.locator(".chart span").all_text_contents())
    page.tap("figure a")
    expect(page.locator("#sheet")).to_contain_text("W+20.5")
    assert page.locator("#marks rect").count() == 35
    site.audit()
    page.go_back()
    expect(page.locator("#player")).to_be_hidden()


def test_findings_lead_to_their_moves(site: Site) -> None:
    page = open_report(site, "validate")
    findings = [finding for row in site.rows("validate .") for finding in row["findings"]]
    severities = Counter(finding["severity"] for finding in findings)
    assert totals(page)[2:] == [str(severities[kind]) for kind in ["error", "warning", "note"]]
    for code in {finding["code"] for finding in findings}:
        expect(page.locator("main")).to_contain_text(f"[{code}]")
    page.tap("figure a")
    expect(page.locator("#title")).to_contain_text("Variation 1. Move 3: Black E5 (illegal")
    page.tap("#close")
    page.locator("td a").first.tap()
    expect(page.locator("#board")).to_be_visible()


@pytest.mark.parametrize("site", [(360, 740)], indirect=True)
def test_a_difference_of_rules_and_the_command_for_the_rest(site: Site) -> None:
    line = "diff --rules recorded,chinese+komi=7.5"
    suicide = "(;SZ[5]RU[NZ]AW[ab][bb][ca];B[aa];W[ee];B[ba])"
    page = open_report(site, line, GAMES[: GAMES.index("(;", 1)] * 103 + suicide)
    (summary,) = site.rows(f"{line} . --summary")
    assert summary["winner_changes"] == 103 and totals(page)[1].startswith("103 (")
    expect(page.locator("main h2").nth(1)).to_have_text("Another winner: 103 games")
    rest = page.locator("p", has_text="does not list 3 more games").locator("code").inner_text()
    assert len(site.run(" ".join(shlex.split(rest)[1:])).splitlines()) == 1 + 104
    page.locator("figure a").last.tap()
    expect(page.locator("#title")).to_contain_text("Move 3: Black B5")


def test_a_recount_and_a_table_of_years(site: Site) -> None:
    page = open_report(site, "score --komi 9")
    (summary,) = site.rows("score --komi 9 . --summary")
    assert totals(page)[0] == str(summary["counted"]) and totals(page)[3] == str(
        summary["left_out"]
    )
    assert page.locator("figure").count() == summary["winner_changes"] > 0
    page, rows = open_report(site, "info --by year"), site.rows("info --by year .")
    assert totals(page)[:2] == [str(sum(row["games"] for row in rows)), str(len(rows))]
    labels = page.locator(".chart").first.locator("span:not(.note)").all_text_contents()
    assert labels == ["1990", "1991", "1992", "1993", "1994"]
