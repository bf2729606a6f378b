"""Re-scores a sharded collection on a Dask cluster, and prints a JSON line for each game.

usage: rescore_on_dask.py SCHEDULER RULES SHARD...

Each worker needs sgfkit, and the shards under the same paths.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any

import sgfkit
from dask.distributed import Client


def rescore(shard: str, rules: str) -> list[dict[str, Any]]:
    return [
        {"path": game.path, "game": game.number, **game.score(rules=rules).to_dict()}
        for game in sgfkit.read(shard, threads=1)
    ]


def rescore_all(client: Client, rules: str, shards: list[str]) -> Iterator[dict[str, Any]]:
    for future in client.map(rescore, shards, rules=rules):
        yield from future.result()
        future.release()


if __name__ == "__main__":
    scheduler, rules, *shards = sys.argv[1:]
    with Client(scheduler) as client:
        for row in rescore_all(client, rules, shards):
            print(json.dumps(row))
