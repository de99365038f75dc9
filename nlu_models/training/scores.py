"""How well predictions agree with labels."""

from collections.abc import Collection, Hashable, Iterable, Sequence

from sklearn.metrics import f1_score

from nlu_models.serving.prediction import Prediction
from nlu_models.training.examples import Example

SPAN_F1 = "span F1"
MACRO_F1 = "macro-F1"


def micro_f1(texts: Iterable[tuple[Collection[Hashable], Collection[Hashable]]]) -> float:
    """Over what is true and what was found in each text."""
    hits = total = 0
    for true, found in texts:
        hits += len(set(true) & set(found))
        total += len(set(true)) + len(set(found))
    return 2 * hits / total if total else 0.0


def score(examples: Sequence[Example], predictions: Sequence[Prediction]) -> dict[str, float]:
    """A measure for each kind of label that the examples have. A span counts if both ends and the label are right."""
    pairs = list(zip(examples, predictions, strict=True))
    scores = {}
    if spans := [(true.entities, found.entities or ()) for true, found in pairs if true.entities is not None]:
        scores[SPAN_F1] = micro_f1(spans)
    if categories := [(true.category, found.category or "") for true, found in pairs if true.category is not None]:
        scores[MACRO_F1] = float(f1_score(*zip(*categories, strict=True), average="macro"))
    return scores


def squared_errors(examples: Sequence[Example], predictions: Sequence[Prediction]) -> list[float]:
    """Of each example's category probabilities. Their mean is the Brier score."""
    return [
        sum((probability - (category == true.category)) ** 2 for category, probability in found.probabilities.items())
        for true, found in zip(examples, predictions, strict=True)
    ]
