"""Runs a model's network in torch, unquantised and in batches: the way to serve it on a GPU."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModel

from nlu_models.device import Device, choose_device
from nlu_models.serving.card import WEIGHTS_FILE, Card
from nlu_models.serving.decoding import Floats
from nlu_models.training.batches import like_lengths, padded
from nlu_models.training.network import Network

_BATCH_ROWS = 256
_BATCH_PIECES = 16_384


class TorchRunner:
    def __init__(self, network: Network) -> None:
        self._network = network.eval()

    @classmethod
    def load(cls, folder: Path, device: Device = "auto") -> Self:
        config = AutoConfig.from_pretrained(folder)
        network = Network(AutoModel.from_config(config), Card.load(folder))  # type: ignore[no-untyped-call]
        network.load_state_dict(load_file(folder / WEIGHTS_FILE))
        return cls(network.to(choose_device(device)))

    @torch.inference_mode()
    def __call__(self, windows: Sequence[list[int]]) -> list[dict[str, Floats]]:
        results: list[dict[str, Floats]] = [{} for _ in windows]
        device = self._network.encoder.device
        for batch in like_lengths([len(pieces) for pieces in windows], _BATCH_ROWS, _BATCH_PIECES):
            pieces, mask = padded([windows[row] for row in batch])
            for head, scores in self._network(pieces.to(device), mask.to(device)).items():
                for row, row_scores in zip(batch, scores.cpu().numpy(), strict=True):
                    results[row][head] = row_scores
        return results
