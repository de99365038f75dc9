"""Turns examples into the rows that the network learns from, one for each window."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import torch

from nlu_models.serving.card import Card
from nlu_models.serving.prediction import Entity
from nlu_models.serving.tags import OUTSIDE, span_tags
from nlu_models.serving.windows import Cutter, Window
from nlu_models.training.examples import Example
from nlu_models.training.nesting import flat_layers


@dataclass(frozen=True, slots=True)
class Row:
    window: Window
    tags: torch.Tensor | None  # words × layers
    category: int | None


def rows_of(examples: Iterable[Example], cutter: Cutter, card: Card) -> Iterator[Row]:
    for example in examples:
        cut = cutter.cut(example.text)
        category = None if example.category is None else card.categories.index(example.category)
        for window in cut.windows:
            tagged = example.entities is not None and card.span_labels
            yield Row(window, _tags(example.entities or (), cut.words, window, card) if tagged else None, category)


def _tags(entities: Iterable[Entity], words: list[tuple[int, int]], window: Window, card: Card) -> torch.Tensor:
    tags = torch.full((len(window.word_starts), card.span_layers), OUTSIDE)
    for depth, layer in enumerate(flat_layers(entities)[: card.span_layers]):
        for entity in layer:
            # A span that begins or ends inside a word takes in the whole word.
            first = bisect_right(words, entity.start, key=lambda word: word[1]) - window.first_word
            end = bisect_left(words, entity.end, key=lambda word: word[0]) - window.first_word
            # One that the window cuts is learned in the next window.
            if 0 <= first < end <= len(tags) and tags[first, depth] == OUTSIDE:
                tags[first:end, depth] = torch.tensor(span_tags(card.span_labels.index(entity.label), end - first))
    return tags
