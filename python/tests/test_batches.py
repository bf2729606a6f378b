import logging
import pickle
import runpy
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import sgfkit
from conftest import COMMAND, EXAMPLES, output, random_game

GAMES = b"".join(map(random_game, range(12)))


def joined(batches: Iterable[dict[str, Any]]) -> dict[str, Any]:
    batches = list(batches)
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def places(arrays: dict[str, Any]) -> list[tuple[int, int]]:
    return list(zip(arrays["game"].tolist(), arrays["move_number"].tolist(), strict=True))


def test_batches_are_the_arrays_of_npz(tmp_path: Path) -> None:
    (tmp_path / "a.sgf").write_bytes(b"".join(map(random_game, range(5))))
    output(COMMAND, "convert", tmp_path / "a.sgf", "--arrays", "legal", "-o", tmp_path / "a.npz")
    stored = np.load(tmp_path / "a.npz")
    batches = list(sgfkit.batches(tmp_path / "a.sgf", 256, legal=True))
    assert [len(batch["board"]) for batch in batches] == [256, 256, 88]
    for name in batches[0]:
        np.testing.assert_array_equal(np.concatenate([b[name] for b in batches]), stored[name])
    assert stored["board"].dtype == np.int8 and stored["version"] == sgfkit.ARRAYS_VERSION
    assert list(stored["source_number"]) == [1, 2, 3, 4, 5]
    assert stored["source_path"][0] == str(tmp_path / "a.sgf")
    assert list(stored["rule_names"]) == sgfkit.RULE_NAMES


def test_boards_kos_and_legal_moves_agree_with_playing() -> None:
    texts = [random_game(seed) for seed in range(20)]
    assert runpy.run_path(str(EXAMPLES / "against_sgfmill.py"))["differing_games"](texts) == 0
    kos = 0
    for text in texts:
        (arrays,), game = sgfkit.batches(text, legal=True), sgfkit.parse(text)
        for row, (color, _) in enumerate(game.moves()):
            board = game.board(row)
            legal = [board.is_legal(color, divmod(index, 7)) for index in range(49)]
            assert list(arrays["legal"][row]) == [*legal, True]
            ko = int(arrays["ko"][row])
            assert board.ko == (None if ko < 0 else f"{'ABCDEFG'[ko % 7]}{7 - ko // 7}")
            kos += ko >= 0
    assert kos > 5


def test_the_facts_and_the_ownership_of_a_game() -> None:
    text = b"(;SZ[7]KM[0.5]RE[B+6.5]BR[3k]WR[9p]RU[Chinese]AB[da:dg]AW[ea:eg];B[];W[])"
    (arrays,) = sgfkit.batches(text, ownership=True, pad=9)
    names = [
        "to_play",
        "move",
        "move_number",
        "winner",
        "margin",
        "komi",
        "black_rank",
        "white_rank",
        "rules",
        "width",
    ]
    assert [arrays[name][1] for name in names] == [-1, 81, 2, 1, 6.5, 0.5, -3, 19, 2, 7]
    assert list(arrays["ownership"][0, 0]) == [1, 1, 1, 1, -1, -1, -1, 0, 0]
    assert arrays["ownership_confidence"][0] > 0.5


def test_mixed_boards_and_illegal_moves_are_named() -> None:
    with pytest.raises(sgfkit.MixedBoards, match=r"game 2\): its board is 9x9"):
        list(sgfkit.batches(b"(;B[pd])(;SZ[9];B[ee])"))
    with pytest.warns(sgfkit.ReadWarning, match="cut before move 2"):
        assert len(next(sgfkit.batches(b"(;B[pd];W[pd];B[aa])"))["move"]) == 1


def test_games_give_the_batches_of_their_file() -> None:
    text = b"(;B[pd];W[dd];B[pp])(;B[qd];W[dc])"
    pairs = zip(sgfkit.batches(text, 2), sgfkit.batches(sgfkit.read(text), 2), strict=True)
    moves = [(list(one["move"]), list(other["move"])) for one, other in pairs]
    assert len(moves) == 3 and all(one == other for one, other in moves)


def test_a_damaged_game_does_not_enter_a_batch_in_silence() -> None:
    with pytest.raises(sgfkit.ReadError, match="damaged"):
        next(sgfkit.batches(b"(;SZ[19];B[aa];W[b", errors="raise"))
    run = sgfkit.batches(b"(;SZ[19];B[aa];W[b", errors="ignore")
    assert len(list(run)) == run.summary.damaged_games == 1


def test_a_shuffle_mixes_games_and_a_seed_repeats_it() -> None:
    def order(seed: int | None, **options: Any) -> list[tuple[int, int]]:
        return places(joined(sgfkit.batches(GAMES, 100, shuffle=True, seed=seed, **options)))

    plain = places(joined(sgfkit.batches(GAMES)))
    assert order(1) == order(1, threads=1) != order(2) and order(None) != order(None)
    assert sorted(order(1)) == plain == sorted(order(1, buffer=200))
    assert len({game for game, _ in order(1)[:100]}) == 12
    assert max(game for game, _ in order(1, buffer=200)[:100]) == 2


def test_large_batches_come_in_the_order_of_small_ones() -> None:
    large, small = (joined(sgfkit.batches(GAMES, size, history=64)) for size in (700, 7))
    for name in large:
        np.testing.assert_array_equal(large[name], small[name], name)
    assert all(array.flags.writeable for array in next(sgfkit.batches(GAMES)).values())


def test_history_has_the_boards_before() -> None:
    plain = joined(sgfkit.batches(GAMES))
    boards = dict(zip(places(plain), plain["board"], strict=True))
    mixed = joined(sgfkit.batches(GAMES, shuffle=True, history=3))
    assert (mixed["move"].dtype, mixed["history"].shape[1:]) == (np.int64, (3, 7, 7))
    for (game, number), history in zip(places(mixed), mixed["history"], strict=True):
        earlier = [boards.get((game, number - back), np.zeros((7, 7))) for back in (1, 2, 3)]
        np.testing.assert_array_equal(history, earlier)


def turned(game: sgfkit.Game, symmetry: int) -> sgfkit.Game:
    """Made from the text alone, so that it shares no code with the loader."""

    def point(name: str) -> str:
        x, y = (ord(letter) - ord("a") for letter in name)
        x, y = 6 - x if symmetry & 1 else x, 6 - y if symmetry & 2 else y
        return "".join(chr(ord("a") + line) for line in ((y, x) if symmetry & 4 else (x, y)))

    tree = game.tree()
    for node in tree.nodes():
        for name in {"B", "W", "AB", "AW"} & node.properties.keys():
            node[name] = [value and point(value) for value in node.properties[name]]
    return tree.game()


def test_each_symmetry_is_a_replay_of_the_turned_game() -> None:
    # Two living groups on borders that no symmetry keeps.
    walls = "".join(
        f";B[{b}];W[{w}]"
        for b, w in zip(
            ["ca", "cb", "cc", "dd", "de", "df", "dg", "cd"],
            ["da", "db", "dc", "ed", "ee", "ef", "eg", "ec"],
            strict=True,
        )
    )
    games = [*sgfkit.read(GAMES), *[sgfkit.parse(f"(;SZ[7]RU[Chinese]{walls};B[];W[])")] * 4]
    options: dict[str, Any] = {"legal": True, "history": 2}
    for some, owned in [(games[:12], False), (games[12:], True)]:
        ours = joined(sgfkit.batches(some, symmetry=True, seed=3, ownership=owned, **options))
        for symmetry in range(8):
            replay = [turned(game, symmetry) for game in some]
            theirs = joined(sgfkit.batches(replay, ownership=owned, **options))
            rows = ours["symmetry"] == symmetry
            assert ours["ownership" if owned else "board"][rows].any()
            for name in theirs.keys() - {"ownership_confidence"}:
                np.testing.assert_array_equal(ours[name][rows], theirs[name][rows], name)
        assert owned or (ours["ko"][ours["symmetry"] > 0] >= 0).any()


def test_a_rectangle_and_a_padded_board_keep_their_place() -> None:
    arrays = joined(sgfkit.batches(b"(;SZ[5:3];B[aa])" * 99, symmetry=True, seed=1, pad=9))
    assert set(arrays["move"].tolist()) == {0, 4, 18, 22}


def test_shards_give_each_game_once(tmp_path: Path) -> None:
    (tmp_path / "a.sgf").write_bytes(GAMES)

    def numbers(shard: Any) -> list[int]:
        batches = sgfkit.batches(tmp_path, shard=shard, sources=True)
        return [number for batch in batches for number in batch["source_number"].tolist()]

    assert sorted(numbers("1/2") + numbers("2/2")) == numbers(False) == list(range(1, 13))
    assert numbers("2/2") == numbers((1, 2)) != []
    for wrong in ["0/2", (2, 2), "half", 1]:
        with pytest.raises(sgfkit.BadArgument, match="shard is"):
            sgfkit.batches(tmp_path, shard=wrong)


def test_batches_that_have_not_started_can_go_to_a_worker() -> None:
    batches = sgfkit.batches(GAMES, shuffle=True, seed=5)
    assert places(joined(pickle.loads(pickle.dumps(batches)))) == places(joined(batches))


def test_a_run_tells_what_it_left_out(caplog: pytest.LogCaptureFixture) -> None:
    text = b"(;B[aa];W[bb])(;B[aa];W[aa];B[cc])(;PB[x])(;KM[9];B[aa])(;SZ[99];B[aa])"
    batches = sgfkit.batches(text, where="not komi = 9", errors="ignore")
    with caplog.at_level(logging.INFO, "sgfkit"):
        assert len(joined(batches)["move"]) == 3
    assert batches.summary.to_dict() == {
        "games": 2,
        "positions": 3,
        "damaged_games": 0,
        "games_left_out": {"no moves": 1, "unreadable": 1, "where": 1},
        "positions_left_out": {"illegal move": 2, "where": 1},
    }
    assert "games=2, positions=3" in caplog.text


@pytest.mark.parametrize(
    ("header", "dan", "rank", "professional"),
    [
        ("BR[9p]", "amateur", 19, 1),
        ("BR[9d]", None, 9, 0),
        ("BR[9d]", "professional", 19, 1),
        ("BR[9d]", "amateur", 9, -1),
        ("BR[3k]", "professional", -3, -1),
        ("BR[5d ama]", "professional", 5, -1),
        ("BR[Meijin]", None, 0, 1),
        ("", "professional", 0, 0),
    ],
)
def test_a_dan_is_professional_only_if_that_is_known(
    header: str, dan: Any, rank: int, professional: int
) -> None:
    (batch,) = sgfkit.batches(f"(;{header};B[aa])".encode(), dan=dan)
    assert (batch["black_rank"][0], batch["black_professional"][0]) == (rank, professional)
