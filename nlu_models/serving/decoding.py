"""From the CRF's scores to entities.

The single best tag path leaves out a span whose ends are in doubt, and says nothing of how sure it is. So this sums
over all paths for the probability of each span, and keeps the likely spans that fit together.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from nlu_models.serving.prediction import Entity
from nlu_models.serving.tags import BEGIN, END, INSIDE, OUTSIDE, SINGLE, TAGS_PER_LABEL

Floats = NDArray[np.floating]

# F1 is highest when a span is kept from about half of the F1 that the model reaches.
KEEP_FROM = 0.4
_NEGLIGIBLE = 0.02


def decode(
    scores: Floats, transitions: Floats, labels: Sequence[str], words: Sequence[tuple[int, int]]
) -> tuple[Entity, ...]:
    """`scores` is words × layers × tags. Outer spans come before the spans that they hold."""
    layers = scores.shape[1]
    moves = np.exp(transitions, dtype=np.float64)
    # A span lies in one layer only, so its probabilities in the layers add up.
    chances: dict[tuple[int, int, int], float] = defaultdict(float)
    least = _NEGLIGIBLE if layers > 1 else KEEP_FROM
    for layer in range(layers):
        for first, last, label, chance in _span_chances(scores[:, layer], moves, least):
            chances[first, last, label] += chance
    likely = [
        Entity(words[first][0], words[last][1], labels[label], min(chance, 1.0))
        for (first, last, label), chance in chances.items()
        if chance >= KEEP_FROM
    ]
    kept: list[Entity] = []
    for entity in sorted(likely, key=lambda entity: (entity.start, -entity.end)):
        rivals = [other for other in likely if other is not entity and _clash(entity, other, nested=layers > 1)]
        if all(entity.confidence > rival.confidence for rival in rivals):
            kept.append(entity)
    return tuple(kept)


def _clash(one: Entity, other: Entity, nested: bool) -> bool:
    return one.overlaps(other) and not (nested and one.holds(other) != other.holds(one))


def _span_chances(scores: Floats, moves: Floats, least: float) -> Iterator[tuple[int, int, int, float]]:
    """Forward-backward, rescaled at each word. Yields the first word, last word, label and probability of a span."""
    weights = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
    forward, backward = np.empty_like(weights), np.empty_like(weights)
    arriving = moves[OUTSIDE]
    for word, weight in enumerate(weights):
        weight /= arriving @ weight
        forward[word] = arriving * weight
        arriving = forward[word] @ moves
    leaving = moves[:, OUTSIDE] / arriving[OUTSIDE]
    for word in reversed(range(len(weights))):
        backward[word] = leaving
        leaving = moves @ (weights[word] * leaving)

    for first, tag in np.argwhere((forward * backward)[:, 1:] >= least).tolist():
        label = tag // TAGS_PER_LABEL
        tag += 1
        base = label * TAGS_PER_LABEL
        path = forward[first, tag]
        if tag == base + SINGLE:
            yield first, first, label, float(path * backward[first, tag])
        elif tag == base + BEGIN:
            inside, end = base + INSIDE, base + END
            for last in range(first + 1, len(weights)):
                yield first, last, label, float(path * moves[tag, end] * weights[last, end] * backward[last, end])
                path *= moves[tag, inside] * weights[last, inside]
                tag = inside
                if path * backward[last, inside] < least:
                    break
