"""Stacked LSTM layers and two dense layers, which forecast what a linear path through the window leaves out."""

from typing import Literal

import torch
from torch import Tensor, nn

from forecast.lstm import BLENDS, INPUTS, RECENT
from nlu_models.onnx_export import export_onnx

Kind = Literal["lstm", "rnn", "feed-forward"]  # the last two are for comparison

IDENTITY = 4
_PATCH = 12  # rows that the recurrent layers take in at one step
_HIDDEN = 32
_DENSE = 64


class Network(nn.Module):
    def __init__(self, horizon: int, kind: Kind) -> None:
        super().__init__()
        self.horizon = horizon
        width = (1 + BLENDS) * _PATCH
        self.reader: nn.Module
        if kind == "feed-forward":
            self.reader = nn.Sequential(nn.Flatten(), nn.Linear(width * RECENT // _PATCH, _HIDDEN), nn.GELU())
        else:
            self.reader = (nn.LSTM if kind == "lstm" else nn.RNN)(width, _HIDDEN, 2, batch_first=True)
        last = nn.Linear(_DENSE, horizon)
        nn.init.zeros_(last.weight)  # so that it starts as the linear forecast
        nn.init.zeros_(last.bias)
        self.dense = nn.Sequential(nn.Linear(_HIDDEN + horizon + IDENTITY, _DENSE), nn.GELU(), nn.Dropout(0.1), last)

    def forward(self, own: Tensor, blends: Tensor, linear: Tensor, identity: Tensor) -> Tensor:
        rows = _squashed(torch.cat([own[:, None], blends], dim=1))
        read = self.reader(rows.reshape(-1, 1 + BLENDS, RECENT // _PATCH, _PATCH).transpose(1, 2).flatten(2))
        summary = read[0][:, -1] if isinstance(read, tuple) else read
        changes: Tensor = linear + self.dense(torch.cat([summary, _squashed(linear), identity], dim=1))
        return changes


def as_onnx(network: Network) -> bytes:
    shapes = (2, RECENT), (2, BLENDS, RECENT), (2, network.horizon), (2, IDENTITY)
    inputs = {name: torch.zeros(shape) for name, shape in zip(INPUTS, shapes, strict=True)}
    graph: bytes = export_onnx(network, inputs, ["changes"], dynamic_axis=0).SerializeToString()
    return graph


def _squashed(values: Tensor) -> Tensor:
    """So that one wild value cannot swamp the rest."""
    return 4 * (values / 4).tanh()
