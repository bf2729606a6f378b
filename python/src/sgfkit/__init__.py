"""Read, check, count and search Go game records, and turn them into arrays.

for game in sgfkit.read("games.zip", where="moves >= 100"):
    print(game.header.black, game.score(rules="chinese").result)
"""

from ._errors import Error, IllegalMove, MixedBoards, ReadError, ReadWarning
from ._native import ARRAYS_VERSION, RULE_NAMES, VERSION, Board, Game, Node, Search, Tree
from ._reading import batches, columns, parse, read
from ._reports import Report

__version__ = VERSION

__all__ = [
    "ARRAYS_VERSION",
    "RULE_NAMES",
    "Board",
    "Error",
    "Game",
    "IllegalMove",
    "MixedBoards",
    "Node",
    "ReadError",
    "ReadWarning",
    "Report",
    "Search",
    "Tree",
    "batches",
    "columns",
    "parse",
    "read",
]
