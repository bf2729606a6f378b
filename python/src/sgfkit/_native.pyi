import os
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, final, type_check_only

import numpy as np
import numpy.typing as npt

from ._reports import Report

_Color: TypeAlias = Literal["B", "W"]
_Point: TypeAlias = str | tuple[int, int]
_Size: TypeAlias = int | tuple[int, int]
_Rules: TypeAlias = str | os.PathLike[str]

__all__ = [
    "ARRAYS_VERSION",
    "RULE_NAMES",
    "VERSION",
    "Board",
    "Game",
    "Node",
    "Packer",
    "Search",
    "Source",
    "Stream",
    "Tree",
    "_restore_game",
    "run_command",
]

VERSION: str
ARRAYS_VERSION: int
RULE_NAMES: list[str]

@type_check_only
class _Header(Report):
    black: str | None
    black_rank: str | None
    white: str | None
    white_rank: str | None
    date: str | None
    year: int | None
    result: str | None
    winner: Literal["B", "W", "draw"] | None
    ending: str | None
    margin: float | None
    width: int
    height: int
    komi: float | None
    handicap: int
    rules: str
    rules_basis: str
    event: str | None
    round: str | None
    place: str | None

@type_check_only
class _Finding(Report):
    code: str
    severity: Literal["error", "warning", "note"]
    message: str
    line: int
    column: int
    move: int | None
    variation: int | None

@type_check_only
class _Validation(Report):
    ok: bool
    legal: bool | None
    first_illegal_move: int | None
    rules: str | None
    findings: list[_Finding]

@type_check_only
class _Score(Report):
    rules: str
    komi: float
    margin: float | None
    winner: Literal["B", "W", "draw"] | None
    result: str | None
    confidence: Literal["settled", "doubtful", "unfinished"]
    chance: float | None
    margin_low: float | None
    margin_high: float | None
    recorded: str | None
    agrees: bool | None
    dead: list[str] | None
    added_moves: list[str] | None

@type_check_only
class _Comparison(Report):
    legality_differs: bool
    winner_differs: bool
    margin_differs: bool
    results: list[Report]

@type_check_only
class _Match(Report):
    move: int
    variation: int
    orientation: str
    swapped: bool
    corner: str
    next: str | None

@final
class Game:
    @property
    def path(self) -> str: ...
    @property
    def number(self) -> int: ...
    @property
    def damaged(self) -> bool: ...
    @property
    def header(self) -> _Header: ...
    def info(self, *fields: str) -> Report: ...
    def moves(self) -> list[tuple[_Color, str | None]]: ...
    def board(
        self, move: int | None = None, *, variation: int = 0, rules: _Rules | None = None
    ) -> Board: ...
    def tree(self) -> Tree: ...
    def validate(self, rules: _Rules | None = None, *, strict: bool = False) -> _Validation: ...
    def score(
        self,
        rules: _Rules | None = None,
        *,
        komi: float | None = None,
        dead: Sequence[_Point] | None = None,
        alive: Sequence[_Point] | None = None,
        move: int | None = None,
        estimate: bool = False,
        from_result: bool = False,
    ) -> _Score: ...
    def compare_rules(self, *rules: _Rules) -> _Comparison: ...
    def svg(
        self,
        move: int | None = None,
        *,
        variation: int = 0,
        region: str | None = None,
        overlay: Literal["count", "liberties", "status"] | None = None,
    ) -> str: ...
    def to_sgf(self) -> bytes: ...

@final
class Board:
    def __new__(cls, size: _Size = 19, rules: _Rules = "japanese") -> Board: ...
    @property
    def size(self) -> tuple[int, int]: ...
    @property
    def ko(self) -> str | None: ...
    def play(self, color: str, point: _Point | None) -> list[str]: ...
    def is_legal(self, color: str, point: _Point | None) -> bool: ...
    def set_up(
        self,
        black: Sequence[_Point] = (),
        white: Sequence[_Point] = (),
        empty: Sequence[_Point] = (),
    ) -> None: ...
    def undo(self) -> None: ...
    def copy(self) -> Board: ...
    def __copy__(self) -> Board: ...
    def __deepcopy__(self, _memo: object) -> Board: ...
    def captured_by(self, color: str) -> int: ...
    def to_numpy(self) -> npt.NDArray[np.int8]: ...
    def __getitem__(self, point: _Point, /) -> _Color | None: ...

@final
class Tree:
    def __new__(cls, size: _Size = 19) -> Tree: ...
    @property
    def root(self) -> Node: ...
    def main_line(self) -> list[Node]: ...
    def nodes(self) -> list[Node]: ...
    def turn(self, quarters: int = 1, *, mirror: bool = False) -> None: ...
    def swap_colors(self) -> None: ...
    def game(self) -> Game: ...
    def to_sgf(self) -> bytes: ...

@final
class Node:
    @property
    def parent(self) -> Node | None: ...
    @property
    def children(self) -> list[Node]: ...
    @property
    def move(self) -> tuple[_Color, str | None] | None: ...
    @property
    def properties(self) -> dict[str, list[str]]: ...
    def get(self, name: str) -> str | None: ...
    def points(self, name: str) -> list[str]: ...
    def set_points(self, name: str, points: Sequence[_Point]) -> None: ...
    def add_node(self) -> Node: ...
    def add_move(self, color: str, point: _Point | None) -> Node: ...
    def delete(self) -> None: ...
    def promote(self) -> None: ...
    def __getitem__(self, name: str, /) -> str: ...
    def __setitem__(self, name: str, values: str | float | Sequence[str], /) -> None: ...
    def __delitem__(self, name: str, /) -> None: ...
    def __contains__(self, name: str, /) -> bool: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Search:
    def __new__(
        cls,
        pattern: str | Game,
        *,
        swap_colors: bool = False,
        symmetry: bool = True,
        variations: bool = False,
        local: bool = False,
        to_play: str | None = None,
        moves: tuple[int, int] | None = None,
    ) -> Search: ...
    def matches(self, game: Game) -> list[_Match]: ...

@final
class Stream:
    def __iter__(self) -> Stream: ...
    def __next__(self) -> Any: ...

@final
class Source:
    def __new__(
        cls,
        input: list[str] | bytes,
        condition: str | None,
        encoding: str | None,
        threads: int | None,
    ) -> Source: ...
    def games(self) -> Stream: ...
    def rows(self, names: list[str] | None) -> tuple[list[str], Stream]: ...
    def batches(self, packer: Packer) -> Stream: ...

@final
class Packer:
    def __new__(
        cls, size: int, rules: _Rules | None, pad: _Size | None, legal: bool, ownership: bool
    ) -> Packer: ...
    def add(self, game: Game | None) -> list[Any]: ...

def _restore_game(
    version: int, text: bytes, path: str, number: int, encoding: str | None
) -> Game: ...
def run_command(arguments: list[str]) -> int: ...
