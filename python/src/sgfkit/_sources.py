"""What the functions take as input, and what becomes of a game that cannot be read."""

import errno
import itertools
import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

from ._errors import BadArgument, MixedBoards, NoSuchFile, ReadError, ReadWarning
from ._native import Game, Source

OnePath = str | os.PathLike[str]
Input = OnePath | Iterable[OnePath] | bytes
Games = Input | Game | Iterable[Game]
Errors = Literal["warn", "raise", "ignore"]


def _existing(path: object) -> str:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"give paths, or the bytes of a file, and not {type(path).__name__}")
    # A member of an archive has a file above it.
    if path == "-" or os.path.exists(path) or any(above.is_file() for above in Path(path).parents):
        return os.fsdecode(path)
    raise NoSuchFile(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))


def at_least(least: int, **numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < least:
            raise BadArgument(f"{name} is {least} or more, not {number}")


def listed(path: Input) -> list[str] | bytes:
    if hasattr(path, "read"):
        raise TypeError("give a path, or the bytes of the file: file.read()")
    if isinstance(path, bytes):
        return path
    return [_existing(one) for one in ([path] if isinstance(path, str | os.PathLike) else path)]


def source(path: Input, where: str | None, encoding: str | None, threads: int | None) -> Source:
    at_least(1, threads=threads)
    return Source(listed(path), where, encoding, threads)


def games_or_paths(
    given: Games, where: str | None, encoding: str | None
) -> Iterator[Game] | list[str] | bytes:
    if isinstance(given, str | bytes | os.PathLike) or hasattr(given, "read"):
        return listed(given)  # type: ignore[arg-type]
    rest: Iterator[Any] = iter([given] if isinstance(given, Game) else given)
    first = list(itertools.islice(rest, 1))
    if not all(isinstance(one, Game) for one in first):
        return listed([*first, *rest])
    if where or encoding:
        raise BadArgument("where and encoding go with paths; give them to read()")
    return itertools.chain(first, rest)


def sound(stream: Iterable[Any], errors: Errors, depth: int = 2) -> Iterator[Any]:
    """Leaves out the failures. A warning names the caller that is `depth` frames up."""
    if errors not in ("warn", "raise", "ignore"):
        raise BadArgument(f"errors is 'warn', 'raise' or 'ignore', not {errors!r}")

    def items() -> Iterator[Any]:
        for item in stream:
            if not isinstance(item, ReadError):
                yield item
            elif errors == "raise" or isinstance(item, MixedBoards):
                raise item
            elif errors == "warn":
                warnings.warn(str(item), ReadWarning, stacklevel=depth)

    return items()
