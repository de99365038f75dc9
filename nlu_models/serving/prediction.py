"""What a trained model finds in a text. Labels are the model's own, whatever it was trained on."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True, order=True)
class Entity:
    """A labelled span. Offsets point into the text as it was typed, end exclusive."""

    start: int
    end: int
    label: str
    # The probability of exactly this span with this label. Entities that differ only in it are equal.
    confidence: float = field(default=1.0, compare=False)

    def holds(self, other: Entity) -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: Entity) -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Prediction:
    entities: tuple[Entity, ...] | None = None  # None without an extractor
    probabilities: Mapping[str, float] = field(default_factory=dict)  # empty without a classifier or without words

    @property
    def category(self) -> str | None:
        return max(self.probabilities, key=self.probabilities.__getitem__, default=None)
