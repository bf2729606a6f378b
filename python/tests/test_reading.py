import json
import os
import runpy
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sgfkit
from conftest import ROOT, random_game
from dask.distributed import LocalCluster

EXAMPLES = ROOT / "python" / "examples"
COMMAND = Path(sys.executable).with_name("sgfkit")


def output(*words: object) -> str:
    return subprocess.check_output([str(word) for word in words], text=True)


def test_bad_files_do_not_stop_the_reading(tmp_path: Path) -> None:
    for name, text in {"a": "(;B[pd])", "b": "\0\0", "c": "(;SZ[99])(;B[pd];W[dd])"}.items():
        (tmp_path / f"{name}.sgf").write_text(text)
    with pytest.warns(sgfkit.ReadWarning) as warned:
        assert [len(game.moves()) for game in sgfkit.read(tmp_path)] == [1, 2]
    assert "c.sgf (game 1): SZ[99]" in str(warned[1].message)
    assert len(list(sgfkit.read([tmp_path], where="moves > 1", errors="ignore"))) == 1
    with pytest.raises(sgfkit.ReadError, match=r"b\.sgf"):
        list(sgfkit.read(tmp_path, errors="raise"))
    with pytest.raises(FileNotFoundError):
        sgfkit.read(tmp_path / "none.sgf")
    assert len(list(sgfkit.read(ROOT / "testdata" / "archives" / "two.7z"))) == 2


def test_columns_suit_pandas_and_polars() -> None:
    games = b"(;PB[A]KM[0])(;KM[6.5];B[pd])"
    table = sgfkit.columns(games, ["black", "komi", "moves"])
    assert pl.DataFrame(table).rows() == [("A", 0.0, 0), (None, 6.5, 1)]
    assert pd.DataFrame(sgfkit.columns(games))["komi"].sum() == 6.5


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


def test_ctrl_c_ends_a_wait_for_input(tmp_path: Path) -> None:
    os.mkfifo(tmp_path / "slow")
    script = "import sgfkit; list(sgfkit.read('slow'))"
    # A child inherits a signal that is ignored, as it is in a background job.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for words in [[sys.executable, "-c", script], [COMMAND, "validate", "slow"]]:
        child = subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.DEVNULL)
        # This opens once the child is reading.
        with open(tmp_path / "slow", "wb"):
            child.send_signal(signal.SIGINT)
            assert child.wait(60) == -signal.SIGINT


def test_two_workers_give_the_rows_of_a_single_run(tmp_path: Path) -> None:
    shards = [tmp_path / f"{number}.sgf" for number in range(4)]
    for number, shard in enumerate(shards):
        shard.write_bytes(random_game(number) + random_game(number + 10))
    single = output(COMMAND, "score", *shards, "--rules", "chinese", "--format", "jsonl")
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
        recipe = EXAMPLES / "rescore_on_dask.py"
        spread = output(sys.executable, recipe, cluster.scheduler_address, "chinese", *shards)
    rows = [{**json.loads(line), "error": None} for line in spread.splitlines()]
    assert len(rows) == 8 and rows == [json.loads(line) for line in single.splitlines()]


def test_the_examples_of_the_manual(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.chdir(ROOT)
    blocks = (ROOT / "docs" / "python.md").read_text().split("```python\n")[1:]
    (tmp_path / "manual.py").write_text("".join(block.split("```")[0] for block in blocks))
    assert runpy.run_path(str(tmp_path / "manual.py"))["margin"] == 2


def test_games_give_the_batches_of_their_file() -> None:
    text = b"(;B[pd];W[dd];B[pp])(;B[qd];W[dc])"
    pairs = zip(sgfkit.batches(text, 2), sgfkit.batches(sgfkit.read(text), 2), strict=True)
    moves = [(list(one["move"]), list(other["move"])) for one, other in pairs]
    assert len(moves) == 3 and all(one == other for one, other in moves)


def test_a_damaged_game_does_not_enter_a_batch_in_silence() -> None:
    with pytest.raises(sgfkit.ReadError, match="damaged"):
        next(sgfkit.batches(b"(;SZ[19];B[aa];W[b", errors="raise"))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_reader_from_before_a_fork_is_refused() -> None:
    games = sgfkit.read(b"(;B[pd])")
    if (child := os.fork()) == 0:
        try:
            next(games)
        except sgfkit.Error:
            os._exit(7)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
