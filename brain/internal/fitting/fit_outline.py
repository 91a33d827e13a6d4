"""Fit the outline read-out to samples, and write its weights as outline/network.go reads them."""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

SIDE, CHANNELS, FACTS, HIDDEN = 32, 16, 16, 64
SIDE_UNIT = 0.125
BATCH = 96
SAMPLE = np.dtype(
    [
        ("grid", "i1", (SIDE, SIDE, CHANNELS)),
        ("mask", "u1", (SIDE, SIDE)),
        ("facts", "<f4", FACTS),
        ("sides", "<f4", 4),
        ("presence", "<f4"),
    ]
)
Batch = dict[str, Tensor]


class Block(nn.Module):
    """A convolution, batch normalisation and a rectifier. The first two are one layer in the robot."""

    def __init__(self, inputs: int, outputs: int, step: int) -> None:
        super().__init__()
        self.convolution = nn.Conv2d(inputs, outputs, 2 + step, step, 1, bias=False)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, grid: Tensor) -> Tensor:
        return functional.relu(self.norm(self.convolution(grid)))

    def flat(self) -> Tensor:
        mean, variance = self.norm.get_buffer("running_mean"), self.norm.get_buffer("running_var")
        gain = self.norm.weight / (variance + self.norm.eps).sqrt()
        return flat_convolution(self.convolution.weight * gain[:, None, None, None], self.norm.bias - gain * mean)


def flat_convolution(weights: Tensor, biases: Tensor | None) -> Tensor:
    """Lay out a convolution in groups of 16 outputs, each with its biases first. A short group is padded with zeros."""
    assert biases is not None
    rows = torch.cat([biases[None], weights.permute(2, 3, 1, 0).flatten(0, 2)])
    rows = functional.pad(rows, (0, -rows.shape[1] % 16))
    return torch.cat([group.flatten() for group in rows.split(16, dim=1)])


class ReadOut(nn.Module):
    """The same layers as outline.Network."""

    def __init__(self) -> None:
        super().__init__()
        self.down = [Block(CHANNELS, 16, 2), Block(16, 16, 1), Block(16, 32, 2), Block(32, 32, 1), Block(32, 32, 2)]
        self.blocks = nn.ModuleList(self.down)
        self.summary = nn.Linear((SIDE // 8) ** 2 * 32 + FACTS, HIDDEN)
        self.verdict = nn.Linear(HIDDEN, HIDDEN)
        self.answer = nn.Linear(HIDDEN, 8)
        self.context = nn.Linear(HIDDEN, 16)
        self.lift = nn.Conv2d(32, 16, 3, padding=1)
        self.blend = Block(16, 16, 1)
        self.mask = nn.Conv2d(16, 4, 1)

    def forward(self, grid: Tensor, facts: Tensor) -> tuple[Tensor, Tensor]:
        """Return the answer, which is four sides and two log-odds, and the mask's log-odds."""
        layers = [grid]
        for block in self.down:
            layers.append(block(layers[-1]))
        flat = torch.cat([layers[5].permute(0, 2, 3, 1).flatten(1), facts], 1)
        verdict = self.verdict(self.summary(flat).relu()).relu()
        coarse = self.lift(layers[4]) + self.context(verdict)[:, :, None, None]
        fine = self.blend(layers[2] + functional.interpolate(coarse, scale_factor=2))
        return self.answer(verdict), functional.pixel_shuffle(self.mask(fine), 2)[:, 0]

    def flat(self) -> Tensor:
        dense = [self.summary, self.verdict, self.answer, self.context]
        return torch.cat(
            [
                *(block.flat() for block in self.down),
                *(part.flatten() for layer in dense for part in (layer.bias, layer.weight)),
                flat_convolution(self.lift.weight, self.lift.bias),
                self.blend.flat(),
                flat_convolution(self.mask.weight, self.mask.bias),
            ]
        )


def draw(sets: list[np.ndarray], dice: np.random.Generator) -> Batch:
    """Return a batch with an equal share from each set. Half of it is mirrored, and a sixth is upside down."""
    samples = np.concatenate([each[dice.integers(len(each), size=BATCH // len(sets))] for each in sets])
    order = dice.permutation(len(samples))
    batch = {name: torch.from_numpy(samples[name][order]) for name in SAMPLE.names or ()}
    mirrored, upended = slice(0, BATCH // 2), slice(BATCH * 5 // 12, BATCH * 7 // 12)
    for part, axis, sides, signs in ((mirrored, 2, [2, 1, 0, 3], [-1, 1, -1, 1]), (upended, 1, [0, 3, 2, 1], [1, -1, 1, -1])):
        batch["grid"][part] = batch["grid"][part].flip(axis)
        batch["mask"][part] = batch["mask"][part].flip(axis)
        batch["sides"][part] = batch["sides"][part][:, sides] * torch.tensor(signs)
    return batch


def overlap(sides: Tensor, true: Tensor) -> Tensor:
    """Return the intersection over union of two lists of boxes, each given as offsets from the unit square."""
    a, b = (each + torch.tensor([0, 0, 1, 1]) for each in (sides, true))
    shared = (torch.minimum(a[:, 2:], b[:, 2:]) - torch.maximum(a[:, :2], b[:, :2])).clamp(min=0).prod(1)
    areas = [(each[:, 2:] - each[:, :2]).clamp(min=0.01).prod(1) for each in (a, b)]
    return shared / (areas[0] + areas[1] - shared)


def losses(net: ReadOut, batch: Batch) -> Tensor:
    """Return the errors in the sides, the mask, presence and hit. The first two count only where the thing is present."""
    grid = batch["grid"].permute(0, 3, 1, 2).float() / 127
    answer, mask = net(grid, batch["facts"])
    sides, present = SIDE_UNIT * answer[:, :4], batch["presence"]
    is_hit = (overlap(sides.detach(), batch["sides"]) >= 0.5) * present
    side_errors = functional.smooth_l1_loss(sides, batch["sides"].clamp(-0.6, 0.6), beta=0.02, reduction="none").mean(1)
    mask_errors = functional.binary_cross_entropy_with_logits(mask, batch["mask"] / 255, reduction="none").mean((1, 2))
    return torch.stack(
        [
            (side_errors * present).sum() / present.sum(),
            (mask_errors * present).sum() / present.sum(),
            functional.binary_cross_entropy_with_logits(answer[:, 4], present),
            functional.binary_cross_entropy_with_logits(answer[:, 5], is_hit),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="+", type=Path)
    parser.add_argument("--start", type=Path, help="the weights of an earlier fit, to go on from")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    torch.manual_seed(args.seed)
    dice = np.random.default_rng(args.seed)
    sets: list[np.ndarray] = [np.memmap(path, SAMPLE, "r") for path in args.samples]
    net = ReadOut()
    if args.start:
        net.load_state_dict(torch.load(args.start.with_suffix(".pt")))
    torch.nn.utils.convert_conv2d_weight_memory_format(net, torch.channels_last)
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=args.steps, pct_start=0.05)
    importance = torch.tensor([6, 1, 0.4, 0.1])
    history = []
    for _ in range(args.steps):
        errors = losses(net, draw(sets, dice))
        optimiser.zero_grad()
        (errors @ importance).backward()
        optimiser.step()
        schedule.step()
        history.append(errors.detach())
    print(args.out, "has these errors in sides, mask, presence and hit:", torch.stack(history[-300:]).mean(0))
    torch.save(net.state_dict(), args.out.with_suffix(".pt"))
    net.flat().detach().numpy().astype("<f4").tofile(args.out)


if __name__ == "__main__":
    main()
