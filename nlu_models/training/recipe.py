"""The choices that a caller has in training, and how training reports back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from nlu_models.device import Device

# Called with the stage in words, and the share of it that is done.
Report = Callable[[str, float], None]


@dataclass(frozen=True, slots=True)
class Recipe:
    encoder: str | None = None  # a hub name or a folder; by default chosen by the texts' language
    epochs: int | None = None  # by default chosen by the amount of text
    seed: int = 0
    device: Device = "auto"
    # The DPCNN reads only the encoder's embeddings, which makes it quick enough for every clause of a log.
    category_head: Literal["gru", "dpcnn"] = "gru"


def no_report(stage: str, done: float) -> None:
    pass
