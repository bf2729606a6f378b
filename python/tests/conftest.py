import random
import subprocess
import sys
from pathlib import Path

import pytest
import sgfkit

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "python" / "examples"
RELEASED = ROOT / "tests" / "released" / "a74daf7"
COMMAND = Path(sys.executable).with_name("sgfkit")


def output(*words: object) -> str:
    return subprocess.check_output([str(word) for word in words], text=True)


@pytest.fixture
def ear() -> sgfkit.Game:
    return next(sgfkit.read(ROOT / "testdata" / "ear-reddening.sgf"))


def random_game(seed: int) -> bytes:
    """Legal moves on 7x7, with many captures and kos."""
    chance, board, tree = random.Random(seed), sgfkit.Board(7), sgfkit.Tree(7)
    node, points = tree.root, [(row, column) for row in range(7) for column in range(7)]
    for color in "BW" * 60:
        point = chance.choice([None, *(point for point in points if board.is_legal(color, point))])
        board.play(color, point)
        node = node.add_move(color, point)
    return tree.to_sgf()
