"""How far two labellers agree. Span F1 is the same whichever of them is taken as right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from bot.labelling.exports import Labels, Submission, settle
from nlu_models.serving.prediction import Entity
from nlu_models.training.scores import micro_f1

# Below this, labellers should settle their differences before they label the rest.
ENOUGH = 0.85


@dataclass(frozen=True, slots=True)
class Comparison:
    names: tuple[str, str]
    spans: dict[str, tuple[frozenset[Entity], frozenset[Entity]]]  # of each text that both labelled

    @property
    def labels(self) -> list[str]:
        return sorted({entity.label for one, other in self.spans.values() for entity in one | other})

    def f1(self) -> float:
        return micro_f1(self.spans.values())

    def f1_of(self, label: str) -> float:
        return micro_f1((_with(label, one), _with(label, other)) for one, other in self.spans.values())


def compare(names: tuple[str, str], one: Labels, other: Labels) -> Comparison:
    return Comparison(names, {text: (one[text], other[text]) for text in one if text in other})


def compare_labellers(submissions: Sequence[Submission]) -> Iterator[Comparison]:
    """Each pair of them."""
    names = sorted({submission.labeller for submission in submissions})
    labels = {name: settle(own for own in submissions if own.labeller == name) for name in names}
    for one, other in combinations(names, 2):
        yield compare((one, other), labels[one], labels[other])


def report(comparison: Comparison) -> Iterator[str]:
    differing = {text: (one - other, other - one) for text, (one, other) in comparison.spans.items() if one != other}
    names = " and ".join(comparison.names)
    yield f"{names} both labelled {len(comparison.spans)} texts, and differ on {len(differing)}."
    for text, sides in differing.items():
        yield f"  {text}"
        for name, own in zip(comparison.names, sides, strict=True):
            if own:
                yield f"    only {name}: " + ", ".join(_quoted(entity, text) for entity in sorted(own))
    yield "Span F1 by label: " + ", ".join(f"{label} {comparison.f1_of(label):.3f}" for label in comparison.labels)
    if (f1 := comparison.f1()) >= ENOUGH:
        yield f"Span F1 {f1:.3f} reaches {ENOUGH}. Go on and label the rest."
    else:
        yield f"Span F1 {f1:.3f} is below {ENOUGH}. Settle the differences above, then compare on a new sample."


def _with(label: str, entities: frozenset[Entity]) -> list[Entity]:
    return [entity for entity in entities if entity.label == label]


def _quoted(entity: Entity, text: str) -> str:
    return f'{entity.label} "{text[entity.start : entity.end]}" at {entity.start}'
