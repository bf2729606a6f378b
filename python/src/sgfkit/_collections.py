"""The commands that work on a whole collection.

Each gives its games in memory or, with `output`, writes them as the command's `-o` does.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from . import _native
from ._errors import BadArgument
from ._native import Game, Source
from ._reading import read
from ._reports import Report, from_json
from ._sources import Errors, Games, OnePath, at_least, games_or_paths, sound, source
from .reports import Arrival, Copy, Opening


@dataclass(frozen=True)
class Deduped:
    games: list[Game]
    """One record of each game, with the notes of all its copies. Empty with `output`."""
    rows: list[Copy]
    """A row for each member of a group of copies."""


@dataclass(frozen=True)
class Merged:
    games: list[Game]
    """The master's games with what their copies add, and then the new ones. Empty with `output`."""
    rows: list[Arrival]
    """A row for each game of `new`."""


@dataclass(frozen=True)
class Sample:
    games: list[Game]
    """The games of all parts. Empty with `output`."""
    parts: dict[str, list[Game]]
    sizes: dict[str, int]
    """How many games each part has, with `output` too."""


@dataclass(frozen=True)
class Openings:
    tree: Game | None
    """The tree as a record. None with `output`, or if no game has such a line."""
    rows: list[Opening]
    """A row for each position."""


def _given(
    games: Games, where: str | None, encoding: str | None, threads: int | None, errors: Errors
) -> Source | list[Game]:
    sound([], errors)
    given = games_or_paths(games, where, encoding)
    if isinstance(given, bytes):
        # All bytes have one name, and copies are told apart by their places.
        return list(read(given, where, errors=errors, encoding=encoding, threads=threads))
    if isinstance(given, list):
        return source(given, where, encoding, threads)
    held = list(given)
    if not all(isinstance(game, Game) for game in held):
        raise TypeError("give paths or games, and not some of each")
    return held


def _finish(
    answer: tuple[list[Any], str, list[tuple[int, Game]]], kind: type[Report], errors: Errors
) -> tuple[list[Game], Any]:
    faults, lines, games = answer
    list(sound(faults, errors, 4))
    rows = [from_json(kind, line) for line in lines.split("\n") if line]
    return [game for _, game in games], rows


def dedupe(
    games: Games,
    *,
    where: str | None = None,
    against: Games | None = None,
    up_to: Literal["exact", "truncated", "near"] = "near",
    output: OnePath | None = None,
    force: bool = False,
    errors: Errors = "warn",
    encoding: str | None = None,
    threads: int | None = None,
) -> Deduped:
    """Unites the copies of each game, and leaves out the games that `against` has too."""
    own = _given(games, where, encoding, threads, errors)
    other = None if against is None else _given(against, None, None, threads, errors)
    answer = _native.dedupe(own, other, up_to, (output, force, errors == "raise"))
    return Deduped(*_finish(answer, Copy, errors))


def merge(
    master: Games,
    new: Games,
    *,
    where: str | None = None,
    near: Literal["unite", "skip", "add"] = "unite",
    output: OnePath | None = None,
    force: bool = False,
    errors: Errors = "warn",
    encoding: str | None = None,
    threads: int | None = None,
) -> Merged:
    """Takes new games, and what their copies add, into a collection. `where` and `encoding` apply
    to the new games. A game of the master that cannot be read always raises ReadError."""
    kept = _given(master, None, None, threads, "raise")
    added = _given(new, where, encoding, threads, errors)
    answer = _native.merge(kept, added, near, (output, force, errors == "raise"))
    return Merged(*_finish(answer, Arrival, errors))


def sample(
    games: Games,
    count: int | None = None,
    *,
    where: str | None = None,
    parts: Mapping[str, float] | None = None,
    seed: int = 0,
    output: OnePath | None = None,
    force: bool = False,
    errors: Errors = "warn",
    encoding: str | None = None,
    threads: int | None = None,
) -> Sample:
    """Shuffles games, takes `count` of them, and deals them into parts that share no copy.

    `parts` gives each name its share. With several parts, `output` is a folder.
    """
    at_least(1, count=count)
    at_least(0, seed=seed)
    if not isinstance(parts, Mapping | None):
        raise TypeError("parts gives each name its share, as in {'train': 98, 'test': 2}")
    shares = list((parts or {"sample": 1}).items())
    given = _given(games, where, encoding, threads, errors)
    manners = (output, force, errors == "raise")
    faults, sizes, dealt = _native.sample(given, count, shares, seed, manners)
    list(sound(faults, errors, 3))
    names = [name for name, _ in shares]
    by_name: dict[str, list[Game]] = {name: [] for name in names}
    for part, game in dealt:
        by_name[names[part]].append(game)
    counts = dict(zip(names, map(int, sizes.split()), strict=True))
    return Sample([game for _, game in dealt], by_name, counts)


def openings(
    games: Games,
    *,
    where: str | None = None,
    depth: int = 10,
    min_games: int | None = None,
    region: str | None = None,
    from_moves: str | None = None,
    output: OnePath | None = None,
    force: bool = False,
    errors: Errors = "warn",
    encoding: str | None = None,
    threads: int | None = None,
) -> Openings:
    """Builds the tree of the openings, or of the play in a region such as "top-right"."""
    at_least(1, depth=depth, min_games=min_games)
    if depth > 0xFFFF:
        raise BadArgument(f"depth is at most {0xFFFF}, not {depth}")
    given = _given(games, where, encoding, threads, errors)
    manners = (output, force, errors == "raise")
    answer = _native.openings(given, (depth, min_games), region, from_moves, manners)
    trees, rows = _finish(answer, Opening, errors)
    return Openings(next(iter(trees), None), rows)
