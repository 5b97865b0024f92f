import torch
from torch import nn

import nop


def block(inputs, width):
    return nn.Sequential(nn.Conv2d(inputs, width, 3, padding=1), nn.GELU())


class UNet(nn.Module):
    """A decoder for 2D grids. It halves the grid `config.layers - 1` times, and comes back up."""

    def __init__(self, config, problem):
        super().__init__()
        self.down = nn.ModuleList(block(config.width, config.width) for _ in range(config.layers))
        self.up = nn.ModuleList(block(2 * config.width, config.width) for _ in range(config.layers - 1))

    def forward(self, v, grid, z):
        image = v.unflatten(1, grid.shape).movedim(-1, 1)  # (batch, width, rows, columns)
        skipped = []
        for layer in self.down:
            skipped.append(image + layer(image))
            image = nn.functional.avg_pool2d(skipped[-1], 2, ceil_mode=True)
        image = skipped.pop()
        for layer in self.up:
            finer = skipped.pop()
            coarser = nn.functional.interpolate(image, finer.shape[2:], mode="bilinear")
            image = finer + layer(torch.cat([finer, coarser], 1))
        return image.movedim(1, -1).flatten(1, 2)


nop.add_model("panop-unet", base="panop-he", decoder=UNet)
