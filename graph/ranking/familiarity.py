"""Whether a question is about things that the log knows, so that no guess is offered about other things."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from graph.ranking.features import affirmed_spans, code_feature, concept_feature, script_of
from graph.ranking.ranker import Ranker
from graph.wording import content_words
from nlu_models.annotation import Annotation, Span
from nlu_models.normalise import fold, language

# How much each kind of word says about what is being asked. Failures are alike in every trade; parts are not.
WEIGHTS = {"part": 1.0, "signal": 0.8, "failure": 0.6, "code": 1.0, "asset": 0.5, "model": 0.5}
OTHER_WORD = 0.4
# The least that (known share of the question)² × (likeness of the nearest case) may be.
ENOUGH = 0.14
# The same for (known share) × (likeness).
ENOUGH_ON_KNOWN_SUBJECT = 0.06
# A log with less than this share of a script is taken not to use it.
LEAST_OF_A_SCRIPT = 0.05


class Familiarity:
    def __init__(self, ranker: Ranker) -> None:
        described = ranker.described
        self._described, self._done = described.places, ranker.work_done.places
        self._machines = {name for kind, name in ranker.contexts.known if kind == "machine"}
        uses: Counter[str | None] = Counter()
        for name, count in zip(described.names, np.diff(described.postings.starts).tolist(), strict=True):
            uses[script_of(name[0])] += count
        total = uses["han"] + uses["latin"]
        self._unused_scripts = {script for script in ("han", "latin") if uses[script] < LEAST_OF_A_SCRIPT * total}

    def readable(self, features: tuple[str, ...]) -> tuple[str, ...]:
        """A question in another language than the log's is matched by its concepts alone."""
        unused = self._unused_scripts
        return tuple([name for name in features if script_of(name[0]) not in unused or self._knows(name)])

    def accepts(self, said: Annotation, best_likeness: float) -> bool:
        """A question whose subject the log knows may be wordy or vague. Any other must be close to a case."""
        marks = list(self._marks(said))
        share = sum(weight for weight, known in marks if known) / (sum(weight for weight, _ in marks) or 1)
        if not self._knows_subject(said):
            return share**2 * best_likeness >= ENOUGH
        # Cases are mostly spelling, which a question in another language cannot match.
        translated = ("han" if language(said.text) == "zh" else "latin") in self._unused_scripts
        return share * best_likeness * (2 if translated else 1) >= ENOUGH_ON_KNOWN_SUBJECT

    def knows_most_of(self, part: Span) -> bool:
        return sum(map(self._knows_concept, part.concepts)) > len(part.concepts) / 2

    def _knows_subject(self, said: Annotation) -> bool:
        if any(span.label in ("asset", "model") for span in said.spans):
            return True
        things = [fault.part for fault in said.faults if fault.part] or [s for s in said.spans if s.label == "part"]
        return bool(things) and all(map(self._knows_concept, things[0].concepts))

    def _marks(self, said: Annotation) -> Iterator[tuple[float, bool]]:
        for span in affirmed_spans(said):
            if span.label not in WEIGHTS:
                continue
            if span.label == "code":
                yield WEIGHTS["code"], self._knows(code_feature(span.concepts[0]))
            elif span.label in ("asset", "model"):
                yield WEIGHTS[span.label], True
            else:
                yield from ((WEIGHTS[span.label], self._knows_concept(concept)) for concept in span.concepts)
        in_spans = " ".join(
            [fold(span.text) for span in said.spans] + [c for span in said.spans for c in span.concepts]
        )
        for word in content_words(said.words):
            if word.isalpha() and (len(word) > 1 or not word.isascii()) and word not in in_spans:
                yield OTHER_WORD / (2 if script_of(word[0]) in self._unused_scripts else 1), self._knows_word(word)

    def _knows(self, feature: str) -> bool:
        return feature in self._described or feature in self._done

    def _knows_concept(self, concept: str) -> bool:
        return concept in self._machines or self._knows(concept_feature(concept)) or self._knows_word(concept)

    def _knows_word(self, word: str) -> bool:
        if script_of(word[0]) == "latin" or len(word) == 1:
            return self._knows(word)
        return all(self._knows(f"{one} {two}") for one, two in pairwise(word))
