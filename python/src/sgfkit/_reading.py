"""The ways to go through a collection."""

import errno
import itertools
import json
import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ._errors import Error, MixedBoards, ReadError, ReadWarning
from ._native import Game, Packer, Source

if TYPE_CHECKING:
    import numpy as np

OnePath = str | os.PathLike[str]
Input = OnePath | Iterable[OnePath] | bytes
Errors = Literal["warn", "raise", "ignore"]


def _existing(path: object) -> str:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"give paths, or the bytes of a file, and not {type(path).__name__}")
    # A member of an archive has a file above it.
    if path == "-" or os.path.exists(path) or any(above.is_file() for above in Path(path).parents):
        return os.fsdecode(path)
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))


def _open(path: Input, where: str | None, encoding: str | None, threads: int | None) -> Source:
    if threads is not None and threads < 1:
        raise ValueError(f"threads is 1 or more, not {threads}")
    if hasattr(path, "read"):
        raise TypeError("give a path, or the bytes of the file: file.read()")
    if isinstance(path, bytes):
        return Source(path, where, encoding, threads)
    paths = [path] if isinstance(path, str | os.PathLike) else path
    return Source([_existing(one) for one in paths], where, encoding, threads)


def _peek(given: Input | Iterable[Game]) -> tuple[bool, Any]:
    """Whether these are games, and the same again."""
    if isinstance(given, str | bytes | os.PathLike) or hasattr(given, "read"):
        return False, given
    rest = iter([given] if isinstance(given, Game) else given)
    first = list(itertools.islice(rest, 1))
    return all(isinstance(one, Game) for one in first), itertools.chain(first, rest)


def _sound(stream: Iterable[Any], errors: Errors) -> Iterator[Any]:
    if errors not in ("warn", "raise", "ignore"):
        raise ValueError(f"errors is 'warn', 'raise' or 'ignore', not {errors!r}")

    def items() -> Iterator[Any]:
        for item in stream:
            if not isinstance(item, ReadError):
                yield item
            elif errors == "raise" or isinstance(item, MixedBoards):
                raise item
            elif errors == "warn":
                warnings.warn(str(item), ReadWarning, stacklevel=2)

    return items()


def read(
    path: Input,
    where: str | None = None,
    *,
    errors: Errors = "warn",
    encoding: str | None = None,
    threads: int | None = None,
) -> Iterator[Game]:
    """Yields the games of files, folders, archives or bytes, as they are asked for.

    `where` is a condition as in `sgfkit --where`. What cannot be read gives a ReadWarning, unless
    `errors` says to raise a ReadError or to ignore it.
    """
    return _sound(_open(path, where, encoding, threads).games(), errors)


def parse(text: str | bytes) -> Game:
    """The one game in a text, in any format."""
    is_text = isinstance(text, str)
    source = text.encode() if isinstance(text, str) else text
    games = list(read(source, errors="raise", encoding="utf-8" if is_text else None, threads=1))
    if len(games) != 1:
        raise Error(f"the text holds {len(games)} games; read() yields them from bytes")
    return games[0]


def columns(
    path: Input,
    fields: Iterable[str] | None = None,
    where: str | None = None,
    *,
    errors: Errors = "warn",
    encoding: str | None = None,
    threads: int | None = None,
) -> dict[str, list[Any]]:
    """These fields of `sgfkit info`, or all, as lists that pandas and polars take."""
    if isinstance(fields, str):
        fields = [name.strip() for name in fields.split(",")]
    source = _open(path, where, encoding, threads)
    names, stream = source.rows(None if fields is None else list(fields))
    lists: list[list[Any]] = [[] for _ in names]
    for row in _sound(stream, errors):
        for values, value in zip(lists, json.loads(row), strict=True):
            values.append(value)
    table = dict(zip(names, lists, strict=True))
    # JSON writes a whole komi without a point, and polars takes one type for a column.
    for name in {"komi", "margin"} & table.keys():
        table[name] = [None if value is None else float(value) for value in table[name]]
    return table


def batches(
    path: Input | Iterable[Game],
    size: int = 4096,
    where: str | None = None,
    *,
    legal: bool = False,
    ownership: bool = False,
    sources: bool = False,
    pad: int | tuple[int, int] | None = None,
    rules: OnePath | None = None,
    errors: Errors = "warn",
    encoding: str | None = None,
    threads: int | None = None,
) -> "Iterator[dict[str, np.ndarray[Any, Any]]]":
    """Yields dicts of the arrays of `sgfkit convert --to npz`, with `size` positions each.

    The last is shorter. `sources` adds `source_game`, `source_path` and `source_number`, which have
    a row for each game. A second size of board raises MixedBoards, unless `pad` is given. Games
    may stand in place of paths.
    """
    if size < 1:
        raise ValueError(f"size is 1 or more, not {size}")
    # The command starts faster without it.
    import numpy as np

    def named(arrays: list[Any], games: list[Any]) -> dict[str, Any]:
        batch = {name: np.ndarray(shape, dtype, data) for name, shape, dtype, data in arrays}
        if sources:
            numbers, paths, places = zip(*games, strict=True)
            batch["source_game"] = np.array(numbers, np.int32)
            batch["source_path"] = np.array(paths)
            batch["source_number"] = np.array(places, np.int64)
        return batch

    packer, (has_games, given) = Packer(size, rules, pad, legal, ownership), _peek(path)
    if has_games and (where or encoding):
        raise ValueError("where and encoding go with paths; give them to read()")
    stream: Iterable[Any] = (
        (item for game in itertools.chain(given, [None]) for item in packer.add(game))
        if has_games
        else _open(given, where, encoding, threads).batches(packer)
    )
    return (named(*batch) for batch in _sound(stream, errors))
