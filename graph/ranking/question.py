"""What the ranker takes. A past case is put in the same form, to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass

from graph.ranking.features import affirmed_spans, features
from graph.wording import head_noun
from nlu_models.analyser import Analyser
from nlu_models.annotation import Annotation

Context = tuple[str, str]  # "code", "asset", "model" or "machine", and which one

_CONTEXTS = ("code", "asset", "model")


@dataclass(frozen=True, slots=True)
class Complaint:
    """A fault, in concepts."""

    head: str
    part: frozenset[str]
    failure: frozenset[str]


@dataclass(frozen=True, slots=True)
class Question:
    features: tuple[str, ...]
    complaints: tuple[Complaint, ...]
    denied: tuple[Complaint, ...]
    context: tuple[Context, ...]


def as_question(texts: Sequence[Annotation], analyser: Analyser) -> Question:
    complaints: list[Complaint] = []
    denied: list[Complaint] = []
    context: list[Context] = []
    for said in texts:
        for fault in said.faults:
            if fault.part:
                head = head_noun(fault.part.concepts[-1], analyser)
                part = frozenset((*fault.part.concepts, head))
                (denied if fault.negated else complaints).append(
                    Complaint(head, part, frozenset(fault.failure.concepts))
                )
        context += [(span.label, span.concepts[0]) for span in affirmed_spans(said) if span.label in _CONTEXTS]
    return Question(features(texts, analyser), tuple(complaints), tuple(denied), tuple(dict.fromkeys(context)))
