"""Read, check, count and search Go game records, and turn them into arrays.

for game in sgfkit.read("games.zip", where="moves >= 100"):
    print(game.header.black, game.score(rules="chinese").result)
"""

from . import reports
from ._batches import Batches, batches
from ._collections import Deduped, Merged, Openings, Sample, dedupe, merge, openings, sample
from ._errors import (
    BadArgument,
    EngineError,
    Error,
    IllegalMove,
    MixedBoards,
    NoReview,
    NoSuchFile,
    ReadError,
    ReadWarning,
    WriteError,
)
from ._native import (
    ARRAYS_VERSION,
    RULE_NAMES,
    VERSION,
    Board,
    Game,
    Node,
    Review,
    Reviewer,
    Search,
    Tree,
    explain,
    new,
    rules,
)
from ._reading import columns, parse, read
from ._reports import Report

__version__ = VERSION

__all__ = [
    "ARRAYS_VERSION",
    "RULE_NAMES",
    "BadArgument",
    "Batches",
    "Board",
    "Deduped",
    "EngineError",
    "Error",
    "Game",
    "IllegalMove",
    "Merged",
    "MixedBoards",
    "NoReview",
    "NoSuchFile",
    "Node",
    "Openings",
    "ReadError",
    "ReadWarning",
    "Report",
    "Review",
    "Reviewer",
    "Sample",
    "Search",
    "Tree",
    "WriteError",
    "batches",
    "columns",
    "dedupe",
    "explain",
    "merge",
    "new",
    "openings",
    "parse",
    "read",
    "reports",
    "rules",
    "sample",
]
