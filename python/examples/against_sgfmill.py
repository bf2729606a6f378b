"""Holds the arrays against sgfmill's boards, and times the two in one run.

usage: against_sgfmill.py GAMES [COUNT]

It takes the first 1,000 legal 19x19 games that have no variations.
"""

import itertools
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import sgfkit
from sgfmill import sgf, sgf_moves

SIGNS = {"b": 1, "w": -1, None: 0}


def sgfmill_boards(text: bytes) -> Iterator[Any]:
    """Yields the same board before each move."""
    board, plays = sgf_moves.get_setup_and_moves(sgf.Sgf_game.from_bytes(text))
    for color, point in plays:
        yield board
        if point is not None:
            board.play(*point, color)


def differing_games(texts: list[bytes]) -> int:
    count = 0
    for text in texts:
        (ours,) = sgfkit.batches(text, 100_000)
        theirs = [
            [[SIGNS[stone] for stone in row] for row in reversed(board.board)]
            for board in sgfmill_boards(text)
        ]
        count += not np.array_equal(ours["board"], theirs)
    return count


def seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return sorted(once() for _ in range(3))[1]


def main(path: str, count: str = "1000") -> int:
    games = sgfkit.read(path, "legal and size = 19 and moves > 0 and variations = 0")
    texts = [game.to_sgf() for game in itertools.islice(games, int(count))]
    whole, differing = b"".join(texts), differing_games(texts)
    print(f"{differing} of {len(texts)} games have a board that differs")
    theirs = seconds(lambda: [sum(1 for _ in sgfmill_boards(text)) for text in texts])
    ours = seconds(lambda: [game.board().ko for game in sgfkit.read(whole, threads=1)])
    print(f"reading and replaying is {theirs / ours:.0f} times as fast as sgfmill's")
    positions = sum(len(batch["move"]) for batch in sgfkit.batches(whole))
    took = seconds(lambda: sum(1 for _ in sgfkit.batches(whole, threads=1)))
    print(f"batches gives {positions / took:,.0f} positions a second")
    return int(differing > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
