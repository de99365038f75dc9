"""A trained model: texts in, predictions out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
from tokenizers import Tokenizer

from nlu_models.serving.card import LINEAR_FILE, TOKENIZER_FILE, TRANSITIONS_FILE, Card
from nlu_models.serving.decoding import Floats, decode
from nlu_models.serving.linear import LinearModel
from nlu_models.serving.onnx_runner import OnnxRunner
from nlu_models.serving.prediction import Entity, Prediction
from nlu_models.serving.windows import SHARED_WORDS, Cutter, CutText

# What the network's heads give for one window: "tags" (pieces × layers × tags) and "categories".
HeadScores = Mapping[str, Floats]
# Runs the network on windows of pieces.
Runner = Callable[[Sequence[list[int]]], Sequence[HeadScores]]
OpenRunner = Callable[[Path], Runner]


@dataclass(frozen=True)
class TextModel:
    card: Card
    cutter: Cutter
    runner: Runner
    transitions: Floats | None
    linear: LinearModel | None

    @classmethod
    def load(cls, folder: Path, open_runner: OpenRunner = OnnxRunner) -> Self:
        card = Card.load(folder)
        return cls(
            card,
            Cutter(Tokenizer.from_file(str(folder / TOKENIZER_FILE))),
            open_runner(folder),
            np.load(folder / TRANSITIONS_FILE, allow_pickle=False) if card.span_labels else None,
            LinearModel.load(folder / LINEAR_FILE) if card.categories else None,
        )

    def without_entities(self) -> Self:
        """Decoding them takes time."""
        return replace(self, transitions=None)

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        """One encoder pass gives both entities and categories. Safe to call from several threads."""
        cuts = [self.cutter.cut(text) for text in texts]
        results = iter(self.runner([window.pieces for cut in cuts for window in cut.windows]))
        predictions = []
        for text, cut in zip(texts, cuts, strict=True):
            scores = list(islice(results, len(cut.windows)))
            predictions.append(Prediction(self._entities(cut, scores), self._probabilities(text, scores)))
        return predictions

    def _entities(self, cut: CutText, scores: list[HeadScores]) -> tuple[Entity, ...] | None:
        if self.transitions is None:
            return None
        if not scores:
            return ()
        joined = np.empty((len(cut.words), *scores[0]["tags"].shape[1:]))
        for window, heads in zip(cut.windows, scores, strict=True):
            # Of the words that two windows share, each scores the half nearer to its middle.
            skipped = SHARED_WORDS // 2 if window.first_word else 0
            starts = window.word_starts[skipped:]
            first = window.first_word + skipped
            joined[first : first + len(starts)] = heads["tags"][starts]
        return decode(joined, self.transitions, self.card.span_labels, cut.words)

    def _probabilities(self, text: str, scores: list[HeadScores]) -> dict[str, float]:
        if self.linear is None or not scores:
            return {}
        share = self.card.network_share
        network = np.mean([heads["categories"] for heads in scores], axis=0)
        logits = share * network + (1 - share) * self.linear.scores(text)
        blended = np.exp(logits - np.logaddexp.reduce(logits))
        return dict(zip(self.card.categories, blended.tolist(), strict=True))
