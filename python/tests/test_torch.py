"""These need PyTorch, which `.ci/run` takes from conda-forge."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
import sgfkit
from conftest import EXAMPLES, output, random_game

torch = pytest.importorskip("torch")
EVERY_POSITION = [(game, move) for game in range(16) for move in range(1, 121)]


class Positions(torch.utils.data.IterableDataset):
    def __init__(self, path: Path, of_games: bool = False, **options: Any) -> None:
        self.path, self.of_games, self.options = path, of_games, options

    def __iter__(self) -> Iterator[Any]:
        games = sgfkit.read(self.path) if self.of_games else self.path
        return sgfkit.batches(games, 64, shuffle=True, symmetry=True, seed=1, **self.options)


def taken(positions: Positions, **options: Any) -> list[tuple[int, int]]:
    """Each game has its number as its komi."""
    loader = torch.utils.data.DataLoader(positions, batch_size=None, **options)
    rows = [zip(batch["komi"], batch["move_number"], strict=True) for batch in loader]
    return [(int(game), int(move)) for batch in rows for game, move in batch]


@pytest.fixture
def games(tmp_path: Path) -> Path:
    texts = [random_game(seed).replace(b";", b";KM[%d]" % seed, 1) for seed in range(16)]
    (tmp_path / "games.sgf").write_bytes(b"".join(texts))
    return tmp_path / "games.sgf"


@pytest.mark.parametrize(("start", "of_games"), [("fork", False), ("fork", True), ("spawn", False)])
def test_two_workers_give_each_position_once(games: Path, start: str, of_games: bool) -> None:
    rows = taken(Positions(games, of_games), num_workers=2, multiprocessing_context=start)
    assert sorted(rows) == EVERY_POSITION


def test_workers_divide_a_shard(games: Path) -> None:
    first = taken(Positions(games, shard="1/2"), num_workers=2)
    assert sorted(first + taken(Positions(games, shard="2/2"))) == EVERY_POSITION
    assert first == taken(Positions(games, shard="1/2"), num_workers=2)


def test_two_ranks_with_two_workers_each_give_each_position_once(games: Path) -> None:
    words = [sys.executable, __file__, str(games)]
    ranks = [subprocess.Popen([*words, rank], stdout=subprocess.PIPE) for rank in "01"]
    shares = [json.loads(rank.communicate(timeout=300)[0]) for rank in ranks]
    assert all(shares) and sorted(map(tuple, shares[0] + shares[1])) == EVERY_POSITION


def test_the_example_learns_a_game_that_never_changes(tmp_path: Path) -> None:
    endings = [f"{column}{row}" for column in "abcdefghij" for row in "abcdef"]
    texts = [f"(;PB[{last}];B[jj];W[];B[];W[];B[];W[];B[{last}])" for last in endings]
    (tmp_path / "a.sgf").write_text("".join(texts))
    words = ["--steps", 40, "--batch", 16, "--held-out", 20, "--workers", 0]
    lines = output(sys.executable, EXAMPLES / "train_policy.py", tmp_path / "a.sgf", *words)
    assert float(lines.splitlines()[-1].split("%")[0]) > 50


if __name__ == "__main__":
    store = f"file://{sys.argv[1]}.store"
    torch.distributed.init_process_group("gloo", store, rank=int(sys.argv[2]), world_size=2)
    print(json.dumps(taken(Positions(Path(sys.argv[1])), num_workers=2)))
    torch.distributed.barrier()
    torch.distributed.destroy_process_group()
