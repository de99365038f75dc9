"""The trained models that a graph is built with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from nlu_models.serving.prediction import Prediction
from nlu_models.serving.registry import Job, Registry

Predict = Callable[[Sequence[str]], list[Prediction]]


@dataclass(frozen=True, slots=True)
class Models:
    """With none, the rules do everything."""

    predict: Predict | None = None  # entities and categories, in one pass
    predict_roles: Predict | None = None
    ranks_by_topics: bool = False
    finds_entities: bool = False


NO_MODELS = Models()
QUESTION_JOBS: frozenset[Job] = frozenset({"extractor", "classifier"})


def load_models(registry: Registry, versions: Mapping[Job, int]) -> Models:
    if not versions:
        return NO_MODELS
    from nlu_models.serving.serving_models import ServingModels  # ONNX Runtime is slow to load

    loaded = ServingModels(registry, versions=versions)
    return Models(
        loaded.predict if versions.keys() & QUESTION_JOBS else None,
        loaded.predict_roles if "roles" in versions else None,
        "ranker" in versions,
        "extractor" in versions,
    )
