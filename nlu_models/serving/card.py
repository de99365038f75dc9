"""What a model folder holds."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, Self

CARD_FILE = "card.json"
TOKENIZER_FILE = "tokenizer.json"
ONNX_FILE = "network.int8.onnx"
TRANSITIONS_FILE = "transitions.npy"
LINEAR_FILE = "linear.npz"
# Only for running the network in torch. The encoder's config.json lies beside it.
WEIGHTS_FILE = "network.safetensors"


@dataclass(frozen=True, slots=True)
class Card:
    encoder: str
    span_labels: list[str]  # empty without an extractor
    span_layers: int  # how deep spans nest
    categories: list[str]  # empty without a classifier
    category_head: Literal["gru", "dpcnn"]
    # The network's share in the category scores. The linear model has the rest.
    network_share: float = 1.0

    def save(self, folder: Path) -> None:
        (folder / CARD_FILE).write_text(json.dumps(asdict(self), ensure_ascii=False, indent=2), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / CARD_FILE).read_bytes()))
