"""Times `sgfkit.batches` beside sgfmill, with shuffling, symmetries and a history of 8.

usage: batches.py GAMES

sgfmill gets the first 200 games, and NumPy does the rest of its work.
"""

import itertools
import resource
import sys
import time

import numpy as np
import sgfkit
from sgfmill import sgf, sgf_moves

HISTORY = 8
SIGNS = {"b": 1, "w": -1, None: 0}


def with_sgfmill(texts: list[bytes]) -> int:
    chance, rows = np.random.default_rng(0), []
    for text in texts:
        board, plays = sgf_moves.get_setup_and_moves(sgf.Sgf_game.from_bytes(text))
        boards = [np.zeros((19, 19), np.int8)] * HISTORY
        for color, point in plays:
            boards.append(np.array([[SIGNS[at] for at in row] for row in board.board], np.int8))
            turned = np.rot90(np.stack(boards[-HISTORY - 1 :]), int(chance.integers(4)), (1, 2))
            rows.append(turned[:, ::-1] if chance.integers(2) else turned)
            if point is not None:
                board.play(*point, color)
    return len(np.stack([rows[index] for index in chance.permutation(len(rows))]))


def main(path: str) -> None:
    start = time.perf_counter()
    run = sgfkit.batches(
        path, where="size = 19", shuffle=True, symmetry=True, history=HISTORY, errors="ignore"
    )
    positions = sum(len(batch["move"]) for batch in run)
    ours = positions / (time.perf_counter() - start)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"sgfkit: {positions:,} positions, {ours:,.0f} a second, in {memory} MiB")
    games = sgfkit.read(path, "legal and size = 19 and variations = 0", errors="ignore")
    texts = [game.to_sgf() for game in itertools.islice(games, 200)]
    start = time.perf_counter()
    theirs = with_sgfmill(texts) / (time.perf_counter() - start)
    print(f"sgfmill: {theirs:,.0f} a second, so sgfkit is {ours / theirs:.0f} times as fast")


if __name__ == "__main__":
    main(sys.argv[1])
