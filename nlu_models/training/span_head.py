"""The extractor's head: BiLSTM → multi-head attention → CRF, with one layer of tags for each depth of nesting."""

import torch
from torch import Tensor, nn
from torchcrf import CRF

from nlu_models.serving.tags import OUTSIDE, legal_transitions, tag_count
from nlu_models.training.attention import SelfAttention
from nlu_models.training.one_way import OneWay

HIDDEN = 128
DROPOUT = 0.15
_FORBIDDEN = -10_000.0


class SpanHead(nn.Module):
    def __init__(self, width: int, labels: int, layers: int) -> None:
        super().__init__()
        self.layers = layers
        self.dropout = nn.Dropout(DROPOUT)
        self.directions = nn.ModuleList(
            OneWay(nn.LSTM(width, HIDDEN, batch_first=True), backwards) for backwards in (False, True)
        )
        self.attention = SelfAttention(2 * HIDDEN, heads=4)
        self.output = nn.Linear(2 * HIDDEN, layers * tag_count(labels))
        self.crf = CRF(tag_count(labels), batch_first=True)
        self._illegal = torch.from_numpy(~legal_transitions(labels))

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """Tag scores: rows × pieces × layers × tags."""
        vectors = self.dropout(vectors)
        states = torch.cat([direction(vectors, mask) for direction in self.directions], dim=-1)
        scores: Tensor = self.output(self.dropout(self.attention(states, mask)))
        return scores.reshape(scores.shape[0], scores.shape[1], self.layers, self.crf.num_tags)

    def transitions(self) -> Tensor:
        """The score of the row's tag being followed by the column's."""
        learned: Tensor = self.crf.transitions.cpu()
        return learned.masked_fill(self._illegal, _FORBIDDEN)

    def loss(self, scores: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """Summed over the rows. `scores` is rows × words × layers × tags."""
        transitions = self.transitions()
        constrained = {
            "transitions": transitions,
            "start_transitions": transitions[OUTSIDE],
            "end_transitions": transitions[:, OUTSIDE],
        }
        # The CRF takes many tiny steps, which a CPU does faster than a GPU. Each layer counts as a row.
        rows = (
            scores.float().cpu().transpose(1, 2).flatten(0, 1),
            tags.transpose(1, 2).flatten(0, 1),
            mask.repeat_interleave(self.layers, dim=0),
        )
        likelihood: Tensor = torch.func.functional_call(self.crf, constrained, rows)
        return -likelihood.to(scores.device)
