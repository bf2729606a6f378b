"""Parses a collection with sgfmill, plays each main line, and prints the number of games."""

import sys
from pathlib import Path

from sgfmill import sgf, sgf_grammar, sgf_moves


def replay(game: sgf.Sgf_game) -> None:
    board, moves = sgf_moves.get_setup_and_moves(game)
    for colour, point in moves:
        if point is not None:
            board.play(*point, colour)


def main(path: Path) -> None:
    trees = sgf_grammar.parse_sgf_collection(path.read_bytes())
    for tree in trees:
        try:
            replay(sgf.Sgf_game.from_coarse_game_tree(tree))
        except ValueError as error:
            print(f"a game was refused: {error}", file=sys.stderr)
    print(len(trees))


main(Path(sys.argv[1]))
