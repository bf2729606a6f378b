"""Trains a small net to guess the next move, and tests it on games that it has not seen."""

import argparse
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sgfkit
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, IterableDataset

HISTORY = 4
CHANNELS = 32


class Positions(IterableDataset[Any]):
    """Goes through the games again and again. Each worker takes its own share."""

    def __init__(self, path: Path, size: int) -> None:
        self.path, self.size = path, size

    def __iter__(self) -> Iterator[Any]:
        for epoch in itertools.count():
            run = sgfkit.batches(
                self.path,
                self.size,
                shuffle=True,
                seed=epoch,
                symmetry=True,
                history=HISTORY,
                legal=True,
                errors="ignore",
            )
            yield from run
            if run.summary.positions == 0:
                return


class Policy(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for inputs in [4 + HISTORY] + [CHANNELS] * 5:
            layers += [
                nn.Conv2d(inputs, CHANNELS, 3, padding=1),
                nn.BatchNorm2d(CHANNELS),
                nn.ReLU(),
            ]
        self.body = nn.Sequential(*layers)
        self.points, self.passing = nn.Conv2d(CHANNELS, 1, 1), nn.Linear(CHANNELS, 1)

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        # The net sees each board from the side of the player who moves.
        board = batch["board"][:, None]
        own = board * batch["to_play"][:, None, None, None]
        changed = torch.cat([board, batch["history"]], 1).diff(dim=1) != 0
        planes = torch.cat([own > 0, own < 0, own == 0, torch.ones_like(own) > 0, changed], 1)
        seen = self.body(planes.float().contiguous(memory_format=torch.channels_last))
        scores = torch.cat([self.points(seen).flatten(1), self.passing(seen.mean((2, 3)))], 1)
        return scores.masked_fill(~batch["legal"], -30)


def train(net: Policy, path: Path, steps: int, size: int, workers: int) -> None:
    optimizer = torch.optim.AdamW(net.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.02, total_steps=steps)
    loader = DataLoader(Positions(path, size), batch_size=None, num_workers=workers)
    for step, batch in enumerate(itertools.islice(loader, steps)):
        loss = nn.functional.cross_entropy(net(batch), batch["move"])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        if step % 100 == 0:
            print(f"step {step}: loss {loss.item():.2f}", flush=True)


def test(net: Policy, path: Path) -> None:
    net.eval()
    right, run = 0, sgfkit.batches(path, 256, history=HISTORY, legal=True, errors="ignore")
    with torch.no_grad():
        for arrays in run:
            batch = {name: torch.from_numpy(array) for name, array in arrays.items()}
            right += int((net(batch).argmax(1) == batch["move"]).sum())
    taken = run.summary
    print(
        f"{right / taken.positions:.1%} of {taken.positions} moves in {taken.games} held-out games"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", help="a file, a folder or an archive with 19x19 games")
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--batch", type=int, default=128)
    parser.add_argument("--held-out", type=float, default=0.5, help="in percent of the games")
    parser.add_argument("--workers", type=int, default=2)
    given = parser.parse_args()
    torch.manual_seed(0)
    net, parts = Policy(), {"train": 100 - given.held_out, "test": given.held_out}
    with tempfile.TemporaryDirectory() as folder:
        # A game and its copies go to one part.
        print(sgfkit.sample(given.games, where="size = 19", parts=parts, output=folder).sizes)
        train(net, Path(folder, "train.sgf"), given.steps, given.batch, given.workers)
        test(net, Path(folder, "test.sgf"))


if __name__ == "__main__":
    main()
