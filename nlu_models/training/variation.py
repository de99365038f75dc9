"""Varies tagged texts afresh for each epoch, so that the extractor learns from the context and not only from names."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tokenizers import Tokenizer

from nlu_models.serving.prediction import Entity
from nlu_models.training.examples import Example
from nlu_models.training.nesting import flat_layers
from nlu_models.training.rows import Row

SWAPPED_SHARE = 0.3
MASKED_SHARE = 0.1
_MASKS = ("[MASK]", "<mask>")

# An outermost span's words, with itself and the spans that it holds, counted from its start.
Mention = tuple[str, tuple[Entity, ...]]


def swapped(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """Some outermost spans give way to another of the same label. A rare wording is drawn as often as a common one."""
    distinct: dict[str, dict[str, tuple[Entity, ...]]] = defaultdict(dict)
    for example in examples:
        for outer, (words, held) in _mentions(example):
            distinct[outer.label][words] = held
    pool = {label: list(mentions.items()) for label, mentions in distinct.items()}
    for example in examples:
        text, done = "", 0
        entities: list[Entity] = []
        for outer, own in _mentions(example):
            words, held = chance.choice(pool[outer.label]) if chance.random() < SWAPPED_SHARE else own
            text += example.text[done : outer.start]
            entities += [_moved(entity, len(text)) for entity in held]
            text, done = text + words, outer.end
        yield Example(text + example.text[done:], tuple(entities))


def masked(rows: Sequence[Row], tokenizer: Tokenizer, chance: random.Random) -> list[Row]:
    """With some pieces hidden. As they are, if the encoder has no piece for that."""
    mask = next((piece for piece in map(tokenizer.token_to_id, _MASKS) if piece is not None), None)
    if mask is None:
        return list(rows)
    result = []
    for row in rows:
        opening, *words, closing = row.window.pieces
        pieces = [opening, *(mask if chance.random() < MASKED_SHARE else piece for piece in words), closing]
        result.append(replace(row, window=replace(row.window, pieces=pieces)))
    return result


def _mentions(example: Example) -> Iterator[tuple[Entity, Mention]]:
    entities = example.entities or ()
    for outer in flat_layers(entities)[0] if entities else ():
        held = tuple(_moved(entity, -outer.start) for entity in entities if outer.holds(entity))
        yield outer, (example.text[outer.start : outer.end], held)


def _moved(entity: Entity, by: int) -> Entity:
    return replace(entity, start=entity.start + by, end=entity.end + by)
