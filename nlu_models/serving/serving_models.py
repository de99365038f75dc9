"""The models that serve now, following the registry."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from nlu_models.errors import UserError
from nlu_models.serving.onnx_runner import OnnxRunner
from nlu_models.serving.prediction import Prediction
from nlu_models.serving.registry import Job, Registry
from nlu_models.serving.text_model import OpenRunner, TextModel


class ServingModels:
    def __init__(
        self, registry: Registry, open_runner: OpenRunner = OnnxRunner, versions: Mapping[Job, int] | None = None
    ) -> None:
        """With `versions`, it keeps to those instead."""
        self._fixed = versions
        self._registry = registry
        self._open_runner = open_runner
        # Replaced whole, so that a prediction under way keeps the models that it began with.
        self._current: dict[Job, tuple[int, TextModel]] = {}
        self.refresh()

    @property
    def versions(self) -> dict[Job, int]:
        return {job: number for job, (number, _) in self._current.items()}

    def refresh(self) -> bool:
        """Loads what the registry points to, and says whether that changed. If loading fails, the old models stay."""
        chosen = self._registry.serving() if self._fixed is None else self._fixed
        wanted = {job: number for job, number in chosen.items() if job != "ranker"}
        if wanted == self.versions:
            return False
        loaded = dict(self._current.values())
        for number in set(wanted.values()) - set(loaded):
            loaded[number] = self._load(self._registry.folder(number))
        self._current = {job: (number, loaded[number]) for job, number in wanted.items()}
        return True

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        """The extractor's entities and the classifier's categories: one encoder pass if they are one version."""
        models = self._current
        extractor, classifier = models.get("extractor"), models.get("classifier")
        extracted = _predict(extractor, texts)
        if classifier and extractor and classifier[0] == extractor[0]:
            return extracted
        classified = _predict(classifier and (classifier[0], classifier[1].without_entities()), texts)
        return [Prediction(one.entities, other.probabilities) for one, other in zip(extracted, classified, strict=True)]

    def predict_roles(self, clauses: Sequence[str]) -> list[Prediction]:
        return _predict(self._current.get("roles"), clauses)

    def _load(self, folder: Path) -> TextModel:
        try:
            return TextModel.load(folder, self._open_runner)
        except UserError:
            raise
        except Exception as error:  # tokenizers and onnxruntime raise nothing narrower
            raise UserError(
                f"The model in {folder} cannot be loaded ({error}). Run: faultbot models rollback"
            ) from error


def _predict(serving: tuple[int, TextModel] | None, texts: Sequence[str]) -> list[Prediction]:
    return serving[1].predict(texts) if serving else [Prediction() for _ in texts]
