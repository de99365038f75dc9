"""The loss of a batch in which some rows have tags, some a category, and some both."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from nlu_models.training.batches import padded
from nlu_models.training.network import Network
from nlu_models.training.rows import Row


def category_weights(rows: Sequence[Row], categories: int) -> Tensor:
    """The largest category's size over each one's own. Its square root, or a category of one row rules its batch."""
    labels = torch.tensor([row.category for row in rows if row.category is not None], dtype=torch.long)
    sizes = labels.bincount(minlength=categories).clamp(min=1)
    weights = sizes.rsqrt()
    return weights / weights[labels].mean()


def summed_loss(network: Network, scores: dict[str, Tensor], rows: Sequence[Row], weights: Tensor) -> Tensor:
    losses = []
    tags = {place: row.tags for place, row in enumerate(rows) if row.tags is not None}
    if tags and network.span_head is not None:
        # A word is tagged on its first piece.
        starts, mask = padded([rows[place].window.word_starts for place in tags])
        word_scores = scores["tags"][torch.tensor(list(tags))[:, None], starts]
        losses.append(network.span_head.loss(word_scores, pad_sequence(list(tags.values()), batch_first=True), mask))
    if categories := {place: row.category for place, row in enumerate(rows) if row.category is not None}:
        found = scores["categories"][list(categories)].float()
        true = torch.tensor(list(categories.values()), device=found.device)
        losses.append(cross_entropy(found, true, weights.to(found.device), reduction="sum"))
    return torch.stack(losses).sum()
