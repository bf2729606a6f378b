"""The ways to go through a collection."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ._errors import Error
from ._native import Game
from ._sources import Errors, Input, sound, source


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
    return sound(source(path, where, encoding, threads).games(), errors)


def parse(text: str | bytes, *, encoding: str | None = None) -> Game:
    """The one game in a text, in any format. `encoding` is the charset of bytes."""
    if isinstance(text, str):
        text, encoding = text.encode(), "utf-8"
    games = list(read(text, errors="raise", encoding=encoding, threads=1))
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
    games = source(path, where, encoding, threads)
    names, stream = games.rows(None if fields is None else list(fields))
    lists: list[list[Any]] = [[] for _ in names]
    for row in sound(stream, errors, 3):
        for values, value in zip(lists, json.loads(row), strict=True):
            values.append(value)
    table = dict(zip(names, lists, strict=True))
    # JSON writes a whole komi without a point, and polars takes one type for a column.
    for name in {"komi", "margin"} & table.keys():
        table[name] = [None if value is None else float(value) for value in table[name]]
    return table
