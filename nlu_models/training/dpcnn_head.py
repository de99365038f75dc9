"""The deep pyramid CNN (Johnson and Zhang, 2017) that tells the roles of clauses apart."""

from torch import Tensor, nn
from torch.nn.functional import max_pool2d, relu

CHANNELS = 128
# Each block sees twice as far as the one before, so four take in a whole clause.
BLOCKS = 4
DROPOUT = 0.3
# Stands in for padding wherever a maximum is taken.
_LOWEST = -10_000.0


class _Block(nn.Module):
    """Two equal-width convolutions, activated beforehand, and a residual."""

    def __init__(self) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(nn.Conv1d(CHANNELS, CHANNELS, 3, padding=1) for _ in range(2))

    def forward(self, features: Tensor, mask: Tensor) -> Tensor:
        change = features
        for convolution in self.convolutions:
            change = convolution(relu(change) * mask)
        return (features + change).masked_fill(~mask, _LOWEST)


class DpcnnHead(nn.Module):
    def __init__(self, width: int, categories: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(DROPOUT)
        self.region = nn.Conv1d(width, CHANNELS, 3, padding=1)
        self.blocks = nn.ModuleList(_Block() for _ in range(BLOCKS))
        self.output = nn.Linear(CHANNELS, categories)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        mask = mask[:, None, :]
        features = self.region(self.dropout(vectors).transpose(1, 2) * mask)
        for block in self.blocks:
            # torch.export fixes the sequence length at max_pool1d, but not at max_pool2d.
            features = max_pool2d(block(features, mask)[:, :, None], (1, 3), stride=(1, 2), padding=(0, 1))[:, :, 0]
            mask = mask[:, :, ::2]
        scores: Tensor = self.output(self.dropout(features.masked_fill(~mask, _LOWEST).amax(dim=2)))
        return scores
