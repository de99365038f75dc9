"""What the model server and its client agree on."""

from typing import Any

from nlu_models.serving.prediction import Entity, Prediction

PREDICT_PATH = "/predict"
# In one request. They keep it short enough for the client's timeout, and fair to the requests behind it.
MOST_TEXTS = 64
MOST_CHARACTERS = 4000


def to_wire(prediction: Prediction) -> dict[str, Any]:
    entities = None
    if prediction.entities is not None:
        entities = [
            {"start": entity.start, "end": entity.end, "label": entity.label, "confidence": entity.confidence}
            for entity in prediction.entities
        ]
    return {"entities": entities, "probabilities": prediction.probabilities}


def from_wire(record: dict[str, Any]) -> Prediction:
    entities = None
    if record["entities"] is not None:
        entities = tuple(Entity(e["start"], e["end"], e["label"], e["confidence"]) for e in record["entities"])
    return Prediction(entities, dict(record["probabilities"]))
