"""The net of `src/analysis/net.rs`, and its training."""

import random
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import ndimage
from torch import Tensor, nn
from torch.nn import functional

INPUTS, CHANNELS, POOLED, BLOCKS = 10, 32, 8, 6
VERSION = b"sgfkit net 1\n"
POINTS_IN_A_BATCH = 48 * 361
Array = NDArray[Any]


def layer(inputs: int) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, CHANNELS, 3, padding=1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(CHANNELS))


class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers: Any = nn.ModuleList(
            [layer(INPUTS)] + [layer(CHANNELS) for _ in range(2 * BLOCKS)]
        )
        self.heads = nn.Conv2d(CHANNELS, 2, 1)

    def forward(self, planes: Tensor, parts: Tensor, scales: Tensor) -> Tensor:
        trunk = self.layers[0](planes).relu()
        for block in range(BLOCKS):
            inner = self.layers[1 + 2 * block](trunk).relu().permute(0, 2, 3, 1)
            # Some channels are shared along each chain and each empty space, however long it is.
            shared, own = inner.reshape(-1, CHANNELS).split([POOLED, CHANNELS - POOLED], 1)
            sums = torch.zeros_like(shared).scatter_add(0, parts, shared).gather(0, parts)
            inner = torch.cat([sums * scales, own], 1).reshape(inner.shape).permute(0, 3, 1, 2)
            trunk = (trunk + self.layers[2 + 2 * block](inner)).relu()
        answer: Tensor = self.heads(trunk)
        return answer

    def export(self, path: Path) -> None:
        """Each layer's weights by row, column, input and output, and then its biases."""
        arrays = []
        for convolution, norm in self.layers:
            gain = norm.weight / (norm.running_var + norm.eps).sqrt()
            arrays += [convolution.weight.permute(2, 3, 1, 0) * gain]
            arrays += [norm.bias - norm.running_mean * gain]
        arrays += [self.heads.weight, self.heads.bias]
        numbers = torch.cat([array.detach().flatten() for array in arrays])
        path.write_bytes(VERSION + numbers.numpy().astype("<f4").tobytes())


def inputs(stones: Array) -> tuple[Tensor, Tensor, Tensor]:
    """The stones by their liberties, the chain or space of each point, and its share in that."""
    across = np.zeros((3, 3, 3))
    across[1] = ndimage.generate_binary_structure(2, 1)
    parts, total = np.zeros(stones.shape, np.int64), 0
    for kind in (0, 1, -1):
        found, count = ndimage.label(stones == kind, across)
        parts += np.where(found > 0, found + total, 0)
        total += count
    edged = np.pad(np.where(stones != 0, parts, 0), ((0, 0), (1, 1), (1, 1)))
    sides = [edged[:, :-2, 1:-1], edged[:, 2:, 1:-1], edged[:, 1:-1, :-2], edged[:, 1:-1, 2:]]
    beside = np.sort(np.stack(sides, -1)[stones == 0], -1)
    beside[:, 1:] *= beside[:, 1:] != beside[:, :-1]
    liberties = np.bincount(beside.ravel(), minlength=total + 1)[parts].clip(1, 4)
    kinds = np.where(stones == 0, 0, liberties + 4 * (stones < 0))
    planes = np.eye(INPUTS, dtype=np.float32)[kinds]
    planes[..., -1] = 1
    sizes = np.bincount(parts.ravel())[parts].astype(np.float32)
    scales = np.where(stones == 0, 1 / sizes, 1 / np.sqrt(sizes)).reshape(-1, 1)
    index = torch.from_numpy(parts.reshape(-1, 1) - 1).expand(-1, POOLED)
    return torch.from_numpy(planes).permute(0, 3, 1, 2), index, torch.from_numpy(scales)


def load(folder: Path) -> list[Array]:
    """The labelled positions of each size of board."""
    sets: dict[int, list[Array]] = {}
    for path in sorted(folder.glob("*.bin")):
        size = int(path.stem.split("-")[0])
        numbers = np.fromfile(path, np.float16)
        rows = numbers[: len(numbers) - len(numbers) % (3 * size * size)].reshape(-1, 3, size, size)
        sides = (rows[:, 0, 0] != 2).sum(1)
        for side in np.unique(sides):
            sets.setdefault(side, []).append(rows[sides == side, :, :side, :side])
    return [np.concatenate(parts) for parts in sets.values()]


def losses(net: Net, rows: Array) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """For ownership, for the next move, and in points for the lead. Then each board's misjudged stones."""
    rows = np.rot90(rows, random.randrange(4), (2, 3))[..., :: random.choice([1, -1])]
    stones, owners, moves = torch.from_numpy(rows.astype(np.float32)).flatten(2).unbind(1)
    owned, liked = net(*inputs(rows[:, 0].astype(np.int8))).flatten(2).unbind(1)
    is_known, owners = ~owners.isnan(), owners.nan_to_num()
    # A stone's fate matters more than one empty point's.
    weights = (1 + stones.abs()) * is_known
    misses = functional.binary_cross_entropy_with_logits(owned, (owners + 1) / 2, weights)
    choices = -(moves * liked.masked_fill(stones != 0, -1e4).log_softmax(1)).sum(1).mean()
    errors = ((owned / 2).tanh() - owners) * is_known
    return misses, choices, errors.sum(1).abs().mean(), (errors * stones).square().sum(1).detach()


def orthogonal(step: Tensor) -> Tensor:
    """Newton and Schulz's iteration, as in Muon. It learns more from each position than Adam."""
    step = step / (step.norm() + 1e-7)
    for _ in range(5):
        square = step @ step.T
        step = 3.4445 * step + (-4.775 * square + 2.0315 * square @ square) @ step
    return step


def train(folder: Path, steps: int, out: Path) -> None:
    """Goes on from the last state that was saved in the folder, if there is one."""
    sets, net = load(folder), Net().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    if (folder / "state.pt").exists():
        net.load_state_dict(torch.load(folder / "state.pt"))
    # A board comes up more often while the net misjudges its stones.
    sizes = {rows.shape[2]: (rows, np.full(len(rows), 1.5)) for rows in sets}
    filters: list[Any] = [convolution.weight for convolution, _ in net.layers]
    speeds = [(weights, torch.zeros_like(weights)) for weights in filters]
    adam = torch.optim.Adam([own for own in net.parameters() if own.shape[2:] != (3, 3)])
    for step in range(steps):
        rate = min(1, (step + 1) / 50, 1.4 * (1 - step / steps))
        (side,) = random.choices([rows.shape[2] for rows in sets], [rows.size for rows in sets])
        (rows, need), count = sizes[side], POINTS_IN_A_BATCH // side**2
        chosen = np.random.choice(len(rows), count, p=need / need.sum())
        misses, choices, lead, misjudged = losses(net, rows[chosen])
        need[chosen] = 0.3 + misjudged.sqrt().clamp(max=4).numpy()
        net.zero_grad()
        (misses + 0.04 * choices + 0.002 * lead).backward()
        adam.param_groups[0]["lr"] = 0.004 * rate
        adam.step()
        for weights, speed in speeds:
            speed.mul_(0.9).add_(weights.grad)
            change = orthogonal((weights.grad + 0.9 * speed).flatten(1)).reshape(weights.shape)
            weights.data.mul_(1 - 0.001 * rate).sub_(change, alpha=0.025 * rate)
        if step % 500 == 499 or step == steps - 1:
            print(step + 1, *(f"{need.mean():.3f}" for _, need in sizes.values()), flush=True)
            net.export(out)
            torch.save(net.state_dict(), folder / "state.pt")
