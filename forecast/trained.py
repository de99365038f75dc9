"""What training leaves in a folder: one ONNX graph and one JSON file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from forecast.lstm import LstmChannel
from forecast.wear import WearModel
from nlu_models.errors import UserError

_CARD_FILE = "forecasts.json"
_GRAPH_FILE = "forecasts.onnx"


class TrainedAsset(BaseModel, frozen=True):
    step: float
    channels: dict[str, LstmChannel]


class Card(BaseModel, frozen=True):
    assets: dict[str, TrainedAsset] = {}
    wear: list[WearModel] = []


@dataclass(frozen=True, slots=True)
class Trained:
    card: Card = field(default_factory=Card)
    graph: bytes = b""

    def save(self, folder: Path) -> None:
        (folder / _GRAPH_FILE).write_bytes(self.graph)
        (folder / _CARD_FILE).write_text(self.card.model_dump_json(), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls(
                Card.model_validate_json((folder / _CARD_FILE).read_bytes()), (folder / _GRAPH_FILE).read_bytes()
            )
        except OSError, ValueError:
            raise UserError(f"The trained forecasts in {folder} are missing or damaged. Run: faultbot train") from None
