"""Narrows an encoder's feed-forward layers, which hold two thirds of its weights, to the neurons these texts use."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from nlu_models.training.batches import like_lengths, padded

NEURONS = 1024
# A narrower layer is quick enough as it is.
_NARROW_FROM = 2048
_SAMPLE_PIECES = 12_000
_RIDGE = 0.01


@torch.no_grad()
def narrow(encoder: PreTrainedModel, windows: Sequence[list[int]]) -> None:
    """Reads the first of the windows. Leaves an encoder alone if it is narrow already, or not built like BERT."""
    full = getattr(encoder.config, "intermediate_size", 0)
    linears = [module for module in encoder.modules() if isinstance(module, nn.Linear)]
    blocks = [(up, down) for up, down in pairwise(linears) if up.out_features == down.in_features == full]
    if full < _NARROW_FROM or len(blocks) != encoder.config.num_hidden_layers or not blocks:
        return
    ends = list(accumulate(map(len, windows)))
    sample = windows[: bisect_right(ends, _SAMPLE_PIECES)]
    activations = _inputs(encoder, [down for _, down in blocks], sample)
    for (up, down), seen in zip(blocks, activations, strict=True):
        _narrow_block(up, down, seen)
    encoder.config.intermediate_size = NEURONS


def _inputs(encoder: PreTrainedModel, layers: list[nn.Linear], sample: Sequence[list[int]]) -> list[Tensor]:
    """What goes into each of these layers: pieces × neurons."""
    inputs: list[Tensor] = []
    hooks = [layer.register_forward_pre_hook(lambda _, arguments: inputs.append(arguments[0])) for layer in layers]
    batches = []
    for batch in like_lengths([len(pieces) for pieces in sample], most_rows=64, most_pieces=2048):
        pieces, mask = padded([sample[row] for row in batch])
        encoder(input_ids=pieces, attention_mask=mask)
        batches.append([seen[mask] for seen in inputs])
        inputs.clear()
    for hook in hooks:
        hook.remove()
    return [torch.cat(seen) for seen in zip(*batches, strict=True)]


def _narrow_block(up: nn.Linear, down: nn.Linear, activations: Tensor) -> None:
    """Keeps the neurons that move the output most, and has them stand in for the others by least squares."""
    mean = activations.mean(dim=0)
    centred = activations - mean
    kept = (centred.norm(dim=0) * down.weight.norm(dim=0)).topk(NEURONS).indices
    covariance = centred[:, kept].T @ centred
    among_kept = covariance[:, kept]
    ridge = _RIDGE * among_kept.diagonal().mean() * torch.eye(NEURONS)
    wanted = covariance @ down.weight.T + ridge @ down.weight[:, kept].T
    weight = torch.linalg.solve(among_kept + ridge, wanted).T.contiguous()
    down.bias = nn.Parameter(down.bias + down.weight @ mean - weight @ mean[kept])
    down.weight = nn.Parameter(weight)
    up.weight, up.bias = nn.Parameter(up.weight[kept]), nn.Parameter(up.bias[kept])
    up.out_features = down.in_features = NEURONS
