"""The fault classifier's head: a forward and a backward GRU, each with its own attention."""

import torch
from torch import Tensor, nn

from nlu_models.training.attention import SelfAttention
from nlu_models.training.one_way import OneWay

HIDDEN = 128
DROPOUT = 0.15


class _Reader(nn.Module):
    def __init__(self, width: int, backwards: bool) -> None:
        super().__init__()
        self.gru = OneWay(nn.GRU(width, HIDDEN, num_layers=2, batch_first=True), backwards)
        self.attention = SelfAttention(HIDDEN, heads=1)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        attended: Tensor = self.attention(self.gru(vectors, mask), mask)
        return (attended * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)


class GruHead(nn.Module):
    def __init__(self, width: int, categories: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(DROPOUT)
        self.readers = nn.ModuleList(_Reader(width, backwards) for backwards in (False, True))
        self.output = nn.Linear(2 * HIDDEN, categories)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        vectors = self.dropout(vectors)
        joined = torch.cat([reader(vectors, mask) for reader in self.readers], dim=-1)
        scores: Tensor = self.output(self.dropout(joined))
        return scores
