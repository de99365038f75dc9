"""Pre-labels texts, and says how doubtful each result is."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from graph.learned.spans import OWN_LABELS
from graph.site import Site
from nlu_models.annotation import Annotation
from nlu_models.serving.card import Card
from nlu_models.serving.prediction import Entity
from nlu_models.serving.registry import Registry
from nlu_models.serving.serving_models import ServingModels

# An extractor reports no confidence for what it leaves out, so finding nothing counts as a toss-up.
_DOUBT_WITHOUT_SPANS = 0.5
# Counted as understood in every text, so that a bare name or "n/a" does not outrank an unknown sentence.
_FREE_LETTERS = 10


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    entities: tuple[Entity, ...]
    doubt: float  # from 0 to 1


@dataclass(frozen=True, slots=True)
class Drafter:
    name: str
    labels: tuple[str, ...]
    draft: Callable[[str], Draft]


def serving_drafter(site: Site, registry: Registry) -> Drafter:
    """The extractor that serves, or else the rules."""
    models = ServingModels(registry)
    number = models.versions.get("extractor")
    if number is None:
        annotate = site.advisor().annotate
        return Drafter("the rules", OWN_LABELS, lambda text: _by_rules(annotate(text)))
    learned = tuple(Card.load(registry.folder(number)).span_labels)
    # A model that has yet to meet one of our labels must not stop people from teaching it.
    labels = OWN_LABELS if set(learned) <= set(OWN_LABELS) else learned
    return Drafter(f"model version {number}", labels, partial(_by_model, models))


def _by_model(models: ServingModels, text: str) -> Draft:
    entities = models.predict([text])[0].entities or ()
    return Draft(text, entities, max((1 - entity.confidence for entity in entities), default=_DOUBT_WITHOUT_SPANS))


def _by_rules(said: Annotation) -> Draft:
    """The rules have no confidence to give, so their doubt is the share of the letters that no span explains."""
    letters = {place for place, character in enumerate(said.text) if character.isalpha()}
    unexplained = letters.difference(*(range(span.start, span.end) for span in said.spans))
    entities = tuple(Entity(span.start, span.end, span.label) for span in said.spans if span.label in OWN_LABELS)
    return Draft(said.text, entities, len(unexplained) / (len(letters) + _FREE_LETTERS))
