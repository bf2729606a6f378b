"""Batches for a training run, and each worker's share of them."""

import itertools
import logging
import os
import random
import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

from ._errors import BadArgument
from ._native import Game, Packer, Source
from ._sources import Errors, Games, OnePath, at_least, games_or_paths, sound
from .reports import Intake

if TYPE_CHECKING:
    import numpy as np

    Batch = dict[str, np.ndarray[Any, Any]]

Shard = str | tuple[int, int] | Literal[False] | None
MOST_HISTORY = 64


def _named_share(shard: str | tuple[int, int]) -> tuple[int, int]:
    if isinstance(shard, str) and (parts := re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", shard)):
        index, count = int(parts[1]) - 1, int(parts[2])
    else:
        index, count = shard if isinstance(shard, tuple | list) else (0, 0)
    if not 0 <= index < count:
        raise BadArgument(
            f"shard is 'K/N' with K from 1, or (index, count) with index from 0, not {shard!r}"
        )
    return index, count


def _rank() -> tuple[int, int] | None:
    """This process's place under `torch.distributed`. torch is never imported for it."""
    group = sys.modules.get("torch.distributed")
    if group and group.is_available() and group.is_initialized():
        return group.get_rank(), group.get_world_size()
    return None


def _worker() -> tuple[int, int] | None:
    data = sys.modules.get("torch.utils.data")
    worker = data and data.get_worker_info()
    return (worker.id, worker.num_workers) if worker else None


def _launched_rank() -> tuple[int, int]:
    """A worker that was spawned has no process group, but has the launcher's environment."""
    if "RANK" in os.environ and "WORLD_SIZE" in os.environ:
        return int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    return 0, 1


class Batches:
    """An iterator of batches. It starts with the first that is asked for, in that process."""

    def __init__(
        self,
        games: Iterator[Game] | list[str] | bytes,
        reading: tuple[str | None, str | None, int | None],
        options: dict[str, Any],
        shard: Shard,
        seed: int | None,
        errors: Errors,
    ) -> None:
        self._games, self._reading, self._options = games, reading, options
        self._shard, self._seed, self._errors = shard, seed, errors
        self._rank = _rank()
        self._packer: Packer | None = None
        self._batches: Iterator[Any] | None = None

    def __iter__(self) -> "Batches":
        return self

    def __next__(self) -> "Batch":
        if self._batches is None:
            self._batches = sound(self._items(), self._errors, 3)
        # The command starts faster without it.
        import numpy as np

        arrays, games = next(self._batches)
        batch = {name: np.ndarray(shape, dtype, data) for name, shape, dtype, data in arrays}
        if self._options["sources"]:
            numbers, paths, places = zip(*games, strict=True)
            batch["source_game"] = np.array(numbers, np.int32)
            batch["source_path"] = np.array(paths)
            batch["source_number"] = np.array(places, np.int64)
        return batch

    def close(self) -> None:
        """Stops the reading."""
        self._batches = iter(())

    @property
    def summary(self) -> Intake:
        """What this process has read so far, which is all of its share once the batches end."""
        return (self._packer or Packer(self._options, 0)).account()

    def _share(self) -> tuple[int, int, int]:
        """The index and the number of shares, and how many workers divide this machine."""
        if self._shard is False:
            return 0, 1, 1
        worker = _worker()
        if self._shard is not None:
            index, count = _named_share(self._shard)
        else:
            index, count = _rank() or self._rank or (_launched_rank() if worker else (0, 1))
        number, workers = worker or (0, 1)
        return index + count * number, count * workers, workers

    def _items(self) -> Iterator[Any]:
        index, count, workers = self._share()
        chance = random.Random(None if self._seed is None else f"{self._seed} {index}/{count}")
        self._packer = packer = Packer(self._options, int(chance.random() * 2**53))
        if isinstance(self._games, list | bytes):
            where, encoding, threads = self._reading
            cores = max(1, (os.cpu_count() or 1) // workers) if workers > 1 else None
            whole = Source(self._games, where, encoding, None)
            yield from packer.stream(whole.share(index, count, threads or cores))
        else:
            for game in itertools.islice(self._games, index, None, count):
                yield from packer.add(game)
            yield from iter(packer.rest, None)
        logging.getLogger("sgfkit").info("share %d/%d: %s", index + 1, count, self.summary)


def batches(
    path: Games,
    size: int = 4096,
    where: str | None = None,
    *,
    shuffle: bool = False,
    seed: int | None = None,
    symmetry: bool = False,
    history: int = 0,
    shard: Shard = None,
    buffer: int = 2_000_000,
    legal: bool = False,
    ownership: bool = False,
    sources: bool = False,
    pad: int | tuple[int, int] | None = None,
    rules: OnePath | None = None,
    dan: Literal["professional", "amateur"] | None = None,
    errors: Errors = "warn",
    encoding: str | None = None,
    threads: int | None = None,
) -> Batches:
    """Yields dicts of the arrays of `sgfkit convert --to npz`, with `size` positions each.

    The last batch is shorter. Games may stand in place of paths.

    `shuffle` draws each position from the next `buffer` positions, and `symmetry` turns or mirrors
    it by chance. The same `seed` gives the same batches; without one, each run differs. `history`
    adds so many earlier boards. `sources` adds `source_game`, `source_path` and `source_number`,
    which have a row for each game. `dan` says what a plain `9d` means in these records. A second
    size of board raises MixedBoards, unless `pad` is given.

    Each rank of `torch.distributed` and each worker of a DataLoader takes its own share of the
    games. `shard="1/4"`, or `(0, 4)`, stands in place of the rank, and workers divide that share.
    `shard=False` takes every game, for a program that divides the input itself.
    """
    at_least(1, size=size, buffer=buffer, threads=threads)
    if not 0 <= history <= MOST_HISTORY:
        raise BadArgument(f"history is from 0 to {MOST_HISTORY}, not {history}")
    if dan not in (None, "professional", "amateur"):
        raise BadArgument(f"dan is 'professional' or 'amateur', not {dan!r}")
    options = {
        "size": size,
        "rules": rules,
        "pad": pad,
        "legal": bool(legal),
        "ownership": bool(ownership),
        "sources": bool(sources),
        "professional": dan and dan == "professional",
        "buffer": buffer if shuffle else None,
        "symmetry": bool(symmetry),
        "history": history,
    }
    games = games_or_paths(path, where, encoding)
    # A wrong argument fails here, and not later in a worker.
    sound([], errors)
    Packer(options, 0)
    if isinstance(games, list | bytes):
        Source(games, where, encoding, threads)
    if shard is not None and shard is not False:
        _named_share(shard)
    return Batches(games, (where, encoding, threads), options, shard, seed, errors)
