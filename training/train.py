"""Trains the net again: KataGo labels positions from the games, and the net learns from the labels.

It needs `sgfkit` and `katago` on the PATH, and torch, scipy and sgfmill. A run that is stopped goes on
from what it has saved in the work folder.
"""

import argparse
import random
from pathlib import Path

import labels
import net

# So many positions are labelled on boards of up to each size.
POSITIONS = {19: 100_000, 13: 20_000, 9: 36_000}
WEIGHTS = Path(__file__).parent.parent / "src/analysis/weights/net.bin"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, nargs="+", help="folders or archives of 19x19 games")
    parser.add_argument("--model", type=Path, required=True, help="the KataGo net that labels")
    parser.add_argument("--work", type=Path, required=True, help="a folder for labels and states")
    parser.add_argument("--share", type=float, default=1, help="scales the work, for a trial")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args = parser.parse_args()

    args.work.mkdir(exist_ok=True)
    for size, positions in POSITIONS.items():
        random.seed(size)
        path = args.work / f"{size}.bin"
        done = path.stat().st_size // (6 * size * size) if path.exists() else 0
        if (wanted := int(positions * args.share) - done) > 0:
            labels.label(args.games, args.model, size, wanted, path)
    if not (counted := args.work / "19-counted.bin").exists():
        labels.confirm(args.games, counted.with_suffix(".part"))
        counted.with_suffix(".part").rename(counted)
    net.train(args.work, int(18_000 * args.share), args.out)


if __name__ == "__main__":
    main()
