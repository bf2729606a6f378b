import json
import os
import runpy
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
import sgfkit
from conftest import COMMAND, EXAMPLES, ROOT, output, random_game
from dask.distributed import LocalCluster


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
