"""What the extractor finds and the rules do not: more spans for a question, and new terms for the site."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import cast

from graph.learned.models import Predict
from nlu_models.analyser import Analyser
from nlu_models.annotation import Annotation, Label, Span
from nlu_models.normalise import fold
from nlu_models.recombine import recombine
from nlu_models.serving.prediction import Entity
from nlu_models.vocabulary import SiteTerm, TermKind

OWN_LABELS: tuple[TermKind, ...] = ("part", "signal", "failure", "check", "repair")
LEAST_CONFIDENCE = 0.6
# A term is tagged wherever it stands from then on, so it must be a short one that was found more than once.
LEAST_SIGHTINGS = 2
TERM_LENGTHS = range(2, 25)
# This bounds what the extractor adds to an import. New words are in the latest texts.
MOST_TEXTS_READ = 3000


def with_entities(said: Annotation, entities: Iterable[Entity]) -> Annotation:
    """The rules' spans stand, since they come with their concepts. The extractor's fill the gaps."""
    missed = _missed(said, entities)
    added = [_span(said.text, new, _kind(new, missed)) for new in missed]
    return Annotation(said.text, said.words, *recombine(said.text, [*said.spans, *added])) if added else said


def new_terms(texts: Sequence[str], analyser: Analyser, predict: Predict) -> tuple[SiteTerm, ...]:
    """Of a nested part only the kind becomes a term. The rules read the rest as words that describe it."""
    latest = list(dict.fromkeys(filter(None, reversed(texts))))[:MOST_TEXTS_READ]
    sightings = Counter(
        (fold(text[new.start : new.end]), new.label)
        for text, predicted in zip(latest, predict(latest), strict=True)
        for missed in [_missed(analyser.annotate(text), predicted.entities or ())]
        for new in missed
        if new == _kind(new, missed)
    )
    label_of: dict[str, str] = {}
    for (name, label), count in sightings.most_common():
        if count >= LEAST_SIGHTINGS and len(name) in TERM_LENGTHS and any(map(str.isalpha, name)):
            label_of.setdefault(name, label)
    return tuple(SiteTerm(cast(TermKind, label), name) for name, label in label_of.items() if not analyser.knows(name))


def _missed(said: Annotation, entities: Iterable[Entity]) -> list[Entity]:
    tagged = [Entity(span.start, span.end, span.label) for span in said.spans]
    sure = (entity for entity in entities if entity.label in OWN_LABELS and entity.confidence >= LEAST_CONFIDENCE)
    return [entity for entity in sure if not any(map(entity.overlaps, tagged))]


def _kind(entity: Entity, others: Iterable[Entity]) -> Entity:
    """The shortest span that ends a part's name says what kind of part it is: "filters" in "air filters"."""
    ends = (other for other in others if entity.label == other.label == "part" and other.end == entity.end)
    return max(ends, default=entity)


def _span(text: str, entity: Entity, kind: Entity) -> Span:
    concepts = (*fold(text[entity.start : kind.start]).split(), fold(text[kind.start : kind.end]))
    return Span(entity.start, entity.end, cast(Label, entity.label), text[entity.start : entity.end], concepts)
