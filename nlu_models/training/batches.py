"""Groups rows of like length, and pads them."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence


def like_lengths(lengths: Sequence[float], most_rows: int, most_pieces: int) -> list[list[int]]:
    """Row numbers in batches that waste little on padding."""
    batches: list[list[int]] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or len(batches[-1]) >= min(most_rows, most_pieces // lengths[row]):
            batches.append([])
        batches[-1].append(row)
    return batches


def padded(rows: Sequence[list[int]]) -> tuple[Tensor, Tensor]:
    """The rows padded with zeros, and a mask of what is not padding."""
    values = pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
    return values, torch.arange(values.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
