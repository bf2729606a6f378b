import copy
import pickle
from pathlib import Path

import pytest
import sgfkit
from conftest import RELEASED, ROOT


def test_the_header_and_the_count(ear: sgfkit.Game) -> None:
    assert (ear.header.black, ear.header.year, ear.header.margin) == ("Yasuda Shusaku", 1846, 2)
    assert ear.info("moves", "GN").to_dict() == {"moves": 325, "GN": "The Ear-Reddening Game"}
    score = ear.score()
    assert (score.result, score.agrees, score["margin"]) == ("B+2", True, 2)
    assert ear.score(komi=4.5).margin == -2.5
    assert ear.score(rules="chinese+komi=7").komi == 7
    sides = ear.compare_rules("recorded", "japanese+komi=7")
    assert sides.winner_differs and [side.result for side in sides.results] == ["B+2", "W+5"]


def test_findings() -> None:
    found = sgfkit.parse("(;SZ[9];B[ee];W[ee])").validate()
    assert (found.ok, found.findings[0].code, found.findings[0].move) == (False, "occupied", 2)


def test_a_board_rules_on_moves(ear: sgfkit.Game) -> None:
    assert (ear.board(126)["K11"], ear.board(127)["K11"]) == (None, "B")
    assert ear.board(127).to_numpy()[8, 9] == 1 and ear.moves()[126] == ("B", "K11")
    board = sgfkit.Board(9)
    board.set_up(black=["B9", "A8", "B7"], white=["C9", "D8", "C7", "B8"])
    assert (board.play("B", "C8"), board.ko, board.captured_by("black")) == (["B8"], "B8", 1)
    with pytest.raises(sgfkit.IllegalMove, match="White B8 retakes a ko"):
        board.play("W", (1, 1))
    board.undo()
    assert board["B8"] == "W" and board.is_legal("W", None)


def test_a_tree_keeps_what_is_not_changed() -> None:
    tree = sgfkit.parse("(;SZ[9]  KM[0]US[x];B[ee];W[cc])").tree()
    tree.root["KM"] = 6.5
    del tree.root["US"]
    first = tree.root.children[0]
    branch = first.add_move("W", "G3")
    branch["C"] = "a ] b"
    branch.promote()
    assert tree.to_sgf().startswith(b"(;SZ[9]  KM[6.5]") and branch.parent == first
    assert [node.move for node in tree.main_line()] == [None, ("B", "E5"), ("W", "G3")]
    again = sgfkit.parse(tree.to_sgf()).tree()
    assert again.main_line()[2].properties == {"W": ["gg"], "C": ["a ] b"]}


def test_search(ear: sgfkit.Game) -> None:
    (match,) = sgfkit.Search("R16 D17").matches(ear)
    assert (match.move, match.next) == (2, "B Q3")
    assert sgfkit.Search("Q16").matches(ear) == []


def test_a_notebook_shows_positions(ear: sgfkit.Game) -> None:
    for thing in [ear, ear.board(3), ear.tree()]:
        assert "<svg" in thing._repr_svg_()
    assert "K11" in ear.svg(127) and "X" in str(ear.board(1))


def test_a_game_can_be_pickled(tmp_path: Path) -> None:
    (tmp_path / "a.sgf").write_bytes(b"(;B[aa])(;PB[" + "张栩".encode("gbk") + b"];B[pd];W[d")
    for encoding in [None, "gbk"]:
        game = list(sgfkit.read(tmp_path, encoding=encoding))[1]
        copy = pickle.loads(pickle.dumps(game))
        assert (copy.info().to_dict(), copy.damaged) == (game.info().to_dict(), True)
    assert copy.header.black == "张栩"


def test_a_pickle_of_version_1_opens() -> None:
    stored = b"csgfkit._native\n_restore_game\n(I1\nC\x08(;B[pd])Va.sgf\nI3\nNtR."
    game = pickle.loads(stored)
    assert (game.path, game.number, game.moves()) == ("a.sgf", 3, [("B", "Q16")])


def test_mistakes_are_exceptions(ear: sgfkit.Game) -> None:
    with pytest.raises(ValueError, match="no rule set is named"):
        ear.score(rules="japnese")
    with pytest.raises(ValueError, match="did you mean `moves`"):
        ear.info("mvoes")
    with pytest.raises(sgfkit.Error, match=r"ear-reddening.sgf .* there is no move 400"):
        ear.board(400)


def test_a_board_is_copied_and_a_tree_pickled() -> None:
    board = sgfkit.Board(9)
    board.play("B", "E5")
    branch = board.copy()
    branch.undo()
    assert (board["E5"], branch["E5"]) == ("B", None)
    tree = sgfkit.parse("(;C[x];B[pd](;W[dd])(;W[pp]))").tree()
    assert pickle.loads(pickle.dumps(tree)).to_sgf() == tree.to_sgf()
    with pytest.raises(TypeError, match="40 is not a point"):
        board.play("W", 40)


def test_a_copy_of_a_tree_has_every_edit() -> None:
    tree = sgfkit.parse("(;SZ[9]KM[5.5] ;B[ee])").tree()
    tree.root["KM"] = 7.5
    tree.main_line()[-1].add_move("W", "C3")["C"] = "Calm"
    for twin in (copy.copy(tree), copy.deepcopy(tree), pickle.loads(pickle.dumps(tree))):
        assert twin.to_sgf() == b"(;SZ[9]KM[7.5] ;B[ee];W[cg]C[Calm])"
        assert twin.game().tree().to_sgf() == tree.to_sgf()


def test_assigning_a_property_to_itself_changes_nothing() -> None:
    text = b"(;CA[UTF-8]AB[aa][bb]LB[aa:x\\:y][bb:z]PB[\xe7\x8e]C[a\\\nb];B[tt])"
    tree = sgfkit.parse(text).tree()
    for node in tree.nodes():
        for name in node.properties:
            node[name] = node[name]
    assert tree.to_sgf() == text
    assert tree.root["AB"] == "aa"


@pytest.mark.parametrize("folder", [RELEASED, ROOT.parent / "shared" / "released"])
def test_the_pickles_of_the_release_open(folder: Path) -> None:
    if not folder.is_dir():
        pytest.skip("there is no shared folder")
    game, tree = (pickle.loads((folder / f"{n}-1.pickle").read_bytes()) for n in ("game", "tree"))
    assert game.moves()
    assert tree.game().moves() == game.moves()


def test_a_pickled_board_keeps_its_rules_and_history(ear: sgfkit.Game) -> None:
    board = sgfkit.Board(9, "chinese+suicide=allowed")
    board.set_up(black=["B9", "A8", "B7"], white=["C9", "D8", "C7", "B8"])
    board.play("B", "C8")
    twin = pickle.loads(pickle.dumps(board))
    assert (twin.ko, twin.captured_by("B"), twin.is_legal("W", "B8")) == ("B8", 1, False)
    twin.undo()
    assert twin["B8"] == "W"
    later = ear.board(126)
    later.play("B", "K11")
    assert str(pickle.loads(pickle.dumps(later))) == str(ear.board(127))


def test_a_search_and_a_report_can_be_pickled(ear: sgfkit.Game) -> None:
    for symmetry in [True, False]:
        search = pickle.loads(pickle.dumps(sgfkit.Search("C16 Q17", symmetry=symmetry)))
        assert len(search.matches(ear)) == symmetry
    score = ear.score()
    assert pickle.loads(pickle.dumps(score)) == score != ear.score(komi=1)


def test_parse_takes_a_charset() -> None:
    text = "(;PB[張栩])".encode("big5")
    assert sgfkit.parse(text, encoding="big5").header.black == "張栩"
    saved = sgfkit.parse("(;PB[古力])".encode("gbk"), encoding="gbk").to_sgf()
    assert sgfkit.parse(saved).header.black == "古力"
    with pytest.raises(sgfkit.BadArgument, match="big6"):
        sgfkit.parse(text, encoding="big6")
