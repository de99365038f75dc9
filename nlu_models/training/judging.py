"""Measures a model folder as it would serve, and its parts alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from nlu_models.serving.card import WEIGHTS_FILE
from nlu_models.serving.prediction import Prediction
from nlu_models.serving.registry import Figures
from nlu_models.serving.text_model import TextModel
from nlu_models.training.examples import Example
from nlu_models.training.scores import MACRO_F1, score, squared_errors
from nlu_models.training.torch_runner import TorchRunner

AS_SERVED = "as served"
NETWORK_ALONE = "network alone"
LINEAR_ALONE = "linear model alone"
UNQUANTISED = "network alone, before quantising"

_BOTH = 0.5
_STANDARD_ERRORS = 2


def predict_variants(folder: Path, examples: Sequence[Example]) -> dict[str, list[Prediction]]:
    model = TextModel.load(folder)
    variants = {AS_SERVED: model}
    if model.card.categories:
        variants |= {LINEAR_ALONE: _blended(model, 0.0), NETWORK_ALONE: _blended(model, 1.0)}
    if (folder / WEIGHTS_FILE).exists():
        variants[UNQUANTISED] = replace(_blended(model, 1.0), runner=TorchRunner.load(folder, "cpu"))
    return {name: variant.predict([example.text for example in examples]) for name, variant in variants.items()}


def measure(folder: Path, examples: Sequence[Example]) -> Figures:
    figures: Figures = {}
    for variant, predictions in predict_variants(folder, examples).items():
        for kind, value in score(examples, predictions).items():
            # The linear model has no part in the spans.
            if kind == MACRO_F1 or variant in (AS_SERVED, UNQUANTISED):
                figures.setdefault(kind, {})[variant] = value
    return figures


def best_network_share(model: TextModel, held_back: Sequence[Example]) -> float:
    """By Brier score, since on a few hundred rows macro-F1 turns on one row of a rare category."""
    labelled = [example for example in held_back if example.category is not None]
    texts = [example.text for example in labelled]
    shares = (0.0, _BOTH, 1.0)
    return choose_share({share: squared_errors(labelled, _blended(model, share).predict(texts)) for share in shares})


def choose_share(errors: Mapping[float, Sequence[float]]) -> float:
    """One model serves alone only if it clearly beats the pair: the rows are few, and the network unfinished."""
    best = min(errors, key=lambda share: sum(errors[share]))
    gains = np.subtract(errors[_BOTH], errors[best])
    return best if gains.mean() > _STANDARD_ERRORS * gains.std() / np.sqrt(len(gains)) else _BOTH


def _blended(model: TextModel, network_share: float) -> TextModel:
    return replace(model, card=replace(model.card, network_share=network_share))
