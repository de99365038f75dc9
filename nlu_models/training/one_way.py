"""A recurrent layer that reads a padded batch in one direction."""

import torch
from torch import Tensor, nn


class OneWay(nn.Module):
    """Reads backwards by turning each row round within its own length.

    Packed sequences would keep the padding out too, but they miss torch's fast CPU kernels.
    """

    def __init__(self, rnn: nn.LSTM | nn.GRU, backwards: bool) -> None:
        super().__init__()
        self.rnn = rnn
        self.backwards = backwards

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        states, _ = self.rnn(self._in_reading_order(vectors, mask))
        return self._in_reading_order(states, mask)

    def _in_reading_order(self, vectors: Tensor, mask: Tensor) -> Tensor:
        if not self.backwards:
            return vectors
        rows, length, width = vectors.shape
        places = torch.arange(length, device=mask.device)
        turned = torch.where(mask, mask.sum(dim=1, keepdim=True) - 1 - places, places)
        row_starts = torch.arange(rows, device=mask.device)[:, None] * length
        return vectors.reshape(-1, width)[row_starts + turned]
