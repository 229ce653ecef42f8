"""The three networks. All take grey from 0 to 255, as (count, 1, height, width)."""

import torch
from torch import nn
from torch.nn.functional import pixel_unshuffle

from eigenroom.faces.network import layout

FEATURE_COUNT = 160
BLOCK = layout.BLOCK_PX**2
LOG_MIDDLE, LOG_SPREAD = 160, 64  # of what the proposer is given


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1, padding: int | None = None) -> nn.Sequential:
    padding = size // 2 if padding is None else padding
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs, momentum=0.03), nn.ReLU())


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(_layer(width, width), _layer(width, width)[:2])

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return torch.relu(values + self.branch(values))


def _standardised(blocks: torch.Tensor) -> torch.Tensor:
    """By the middle of the window, so that a bright background does not flatten a dark face."""
    margin = int(blocks.shape[1]) // 4
    middle = blocks[:, margin:-margin, margin:-margin]
    mean = middle.mean((1, 2, 3), keepdim=True)
    spread = (middle - mean).abs().mean((1, 2, 3), keepdim=True)
    return ((blocks - mean) * (1 / (spread + layout.FLAT_GREY))).clamp(-5, 5)


class _Network(nn.Module):
    def forward(self, grey: torch.Tensor) -> torch.Tensor:
        return self.from_blocks(pixel_unshuffle(grey, layout.BLOCK_PX).permute(0, 2, 3, 1).contiguous())

    def from_blocks(self, blocks: torch.Tensor) -> torch.Tensor:
        """From (count, rows, columns, BLOCK), which is what the ONNX files take."""
        raise NotImplementedError


class Proposer(_Network):
    """Takes grey as `layout.LOG_GREY` maps it. Answers for every eighth pixel, with the shift in strides."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _layer(BLOCK, 32, 2), _layer(32, 48, stride=2, padding=0), _layer(48, 32), _layer(32, 32), _layer(32, 48, 1)
        )
        self.head = nn.Conv2d(48, 4, 1)

    def from_blocks(self, blocks: torch.Tensor) -> torch.Tensor:
        return self.head(self.body(((blocks - LOG_MIDDLE) / LOG_SPREAD).permute(0, 3, 1, 2)))


class _WindowNetwork(_Network):
    body: nn.Module
    head: nn.Linear

    def from_blocks(self, blocks: torch.Tensor) -> torch.Tensor:
        features = self.body(_standardised(blocks).permute(0, 3, 1, 2)).flatten(1).float()
        with torch.autocast(blocks.device.type, enabled=False):
            return torch.cat([self.head(features), features], 1)


class Locator(_WindowNetwork):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(_layer(BLOCK, 32), _layer(32, 32), _layer(32, 64, stride=2), _Residual(64)),
            *(_layer(64, 96, stride=2), _layer(96, 96), _layer(96, 96, padding=0)),
        )
        self.head = nn.Linear(96, layout.FACING.stop)


class Reader(_WindowNetwork):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(_layer(BLOCK, 48), _layer(48, 80, stride=2), _Residual(80)),
            *(_layer(80, 128, stride=2), _Residual(128), _Residual(128)),
            *(_layer(128, 192, stride=2), _layer(192, FEATURE_COUNT, padding=0)),
        )
        self.head = nn.Linear(FEATURE_COUNT, layout.POINTS.stop)


def all_networks() -> nn.ModuleDict:
    return nn.ModuleDict({"proposer": Proposer(), "locator": Locator(), "reader": Reader()})
