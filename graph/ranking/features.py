"""What a description of a fault is matched by. Questions and cases go through the same function."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from sys import intern

from graph.wording import FILLER, without
from nlu_models.analyser import Analyser
from nlu_models.annotation import Annotation, Span
from nlu_models.normalise import HAN, fold, is_han
from nlu_models.stemming import stem

_TOKEN = re.compile(rf"[{HAN}]|[^\W\d_{HAN}]+|[,.;:!?。、\n]")
_BREAKS = frozenset(",.;:!?。、\n")
_ENGLISH_FILLER = frozenset(filter(str.isascii, FILLER))
_NOT_ALONE = _BREAKS | FILLER
# Matched exactly, or not at all, rather than by their spelling.
_NOT_WORDS = ("code", "asset", "model", "position")


def concept_feature(concept: str) -> str:
    return f"={concept}"


def is_concept_feature(feature: str) -> bool:
    return feature[0] == "="


def code_feature(code: str) -> str:
    return f"#{code}"


@lru_cache(10_000)
def script_of(initial: str) -> str | None:
    """Of a feature, by its first character. None for one that is a meaning, not a spelling."""
    return "han" if is_han(initial) else "latin" if initial.isalpha() else None


def features(texts: Iterable[Annotation], analyser: Analyser) -> tuple[str, ...]:
    found: list[str] = []
    for said in texts:
        ruled_out = ruled_out_spans(said)
        kept = _except(said.spans, ruled_out)
        found += _spelling(said, [*(span for span in kept if span.label in _NOT_WORDS), *ruled_out])
        found += _meaning(said, kept, analyser)
    return tuple(map(intern, dict.fromkeys(found)))


def affirmed_spans(said: Annotation) -> Sequence[Span]:
    return _except(said.spans, ruled_out_spans(said))


def _except(spans: Sequence[Span], ruled_out: set[Span]) -> Sequence[Span]:
    return [span for span in spans if span not in ruled_out] if ruled_out else spans


def ruled_out_spans(said: Annotation) -> set[Span]:
    """Failures that are denied, and the parts of which nothing else is said."""
    denied = {span for span in said.spans if span.negated}
    denied.update(span for fault in said.faults if fault.negated for span in (fault.part, fault.failure) if span)
    if denied:
        denied -= {span for fault in said.faults if not fault.negated for span in (fault.part, fault.failure)}
    return denied


def _spelling(said: Annotation, hidden: list[Span]) -> list[str]:
    """English stems and Chinese characters, alone and in pairs."""
    text = fold(without(said, hidden) if hidden else said.text)
    tokens = [word for word in map(stem, _TOKEN.findall(text)) if word not in _ENGLISH_FILLER]
    pairs = [f"{one} {two}" for one, two in pairwise(tokens) if one not in _BREAKS and two not in _BREAKS]
    return [token for token in tokens if token not in _NOT_ALONE] + pairs


def _meaning(said: Annotation, spans: Sequence[Span], analyser: Analyser) -> Iterator[str]:
    for span in spans:
        if span.label == "code":
            yield code_feature(span.concepts[0])
        elif span.label not in _NOT_WORDS:
            yield from map(concept_feature, span.concepts)
            if span.label == "part":
                yield from map(concept_feature, analyser.kinds(span.concepts[-1]))
                yield f"^{span.concepts[-1]}"  # the part itself, not a word in another part's name
    faults = [(fault.part, fault.failure) for fault in said.faults if fault.part and not fault.negated]
    yield from (f"!{part.concepts[-1]}/{failure.concepts[-1]}" for part, failure in faults)
    if faults:  # people start with what matters most
        yield from (f"<{span.concepts[-1]}" for span in faults[0])
