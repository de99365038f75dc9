"""Sorts nested spans into flat layers, each of which gets its own row of tags."""

from collections import Counter
from collections.abc import Iterable

from nlu_models.serving.prediction import Entity

# A layer with a smaller share of the spans holds slips of the labeller, or too few spans to learn from.
_SMALLEST_SHARE = 0.005


def flat_layers(entities: Iterable[Entity]) -> list[list[Entity]]:
    """The outermost spans first, then those that they hold, and so on."""
    layers: list[list[Entity]] = []
    for entity in sorted(set(entities), key=lambda entity: (entity.start, -entity.end, entity.label)):
        if free := next((layer for layer in layers if not layer[-1].overlaps(entity)), None):
            free.append(entity)
        else:
            layers.append([entity])
    return layers


def layers_needed(texts: Iterable[Iterable[Entity]]) -> int:
    sizes = Counter(depth for entities in texts for depth, layer in enumerate(flat_layers(entities)) for _ in layer)
    return sum(size >= _SMALLEST_SHARE * sizes.total() for size in sizes.values())
