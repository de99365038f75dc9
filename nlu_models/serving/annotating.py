"""Turns an extractor's entities into an annotation, through the same recombiner as the rules' spans."""

from collections.abc import Iterable
from typing import cast, get_args

from nlu_models.annotation import Annotation, Label, Span
from nlu_models.normalise import fold
from nlu_models.recombine import recombine
from nlu_models.serving.prediction import Entity


def annotate_entities(entities: Iterable[Entity], by_rules: Annotation) -> Annotation:
    """Entities with labels other than faultbot's own are left out. The rules supply the words and the concepts."""
    spans = [_span(entity, by_rules) for entity in entities if entity.label in get_args(Label)]
    affirmed = {span for span in spans if _is_affirmed(span, by_rules)}
    return Annotation(
        by_rules.text, by_rules.words, *recombine(by_rules.text, spans, selective=True, affirmed=affirmed)
    )


def _is_affirmed(span: Span, by_rules: Annotation) -> bool:
    """The rules also see the spans that the extractor leaves out, and so know whose the 不 of 力矩不足虚接 is."""
    held = [f for f in by_rules.spans if f.label == span.label == "failure" and span.start <= f.start < span.end]
    return bool(held) and not held[0].negated


def _span(entity: Entity, by_rules: Annotation) -> Span:
    text = by_rules.text[entity.start : entity.end]
    concepts = tuple(
        concept
        for span in by_rules.spans
        if span.label == entity.label and entity.holds(Entity(span.start, span.end, span.label))
        for concept in span.concepts
    )
    return Span(entity.start, entity.end, cast(Label, entity.label), text, concepts or tuple(fold(text).split()))
