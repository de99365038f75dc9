"""Chooses the causes, and their cases, that answer a question. It needs only the index."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from graph.building.signs import CHECKS, Sign
from graph.index import Index
from graph.learned.categories import is_in_doubt, with_opinion
from graph.learned.models import NO_MODELS, Models
from graph.learned.spans import with_entities
from graph.narrowing import NOTHING_TOLD, Told, narrowed
from graph.picking import Choice, Picker, Workshops
from graph.ranking.familiarity import Familiarity
from graph.ranking.features import concept_feature, features
from graph.ranking.question import Question, as_question
from graph.ranking.ranker import Ranking
from graph.ranking.sparse import Flags, largest
from graph.wording import without
from nlu_models.analyser import Analyser
from nlu_models.annotation import Annotation
from nlu_models.normalise import language
from nlu_models.serving.prediction import Prediction

MOST_ANSWERS = 5
# A cause that needs the same repair as one this many times likelier would only take up a place.
OVERSHADOWED = 4
# For "how do I fix it": how well another repair must match, beside the best, to be shown too.
LEAST_SHARE_OF_BEST = 0.6
LEAST_SHARE_OF_ANY_WORKSHOP = 0.4

TermLocation = Literal["visible", "hidden", "absent"]


@dataclass(frozen=True, slots=True)
class Verdict:
    question: Annotation
    choices: list[Choice]  # none when nothing in the log is similar
    category: str | None
    ask: Sign | None = None
    predicted: Prediction | None = None


class Chooser:
    def __init__(self, index: Index, models: Models = NO_MODELS) -> None:
        self.analyser = Analyser(index.overview.vocabulary)
        self.picker = Picker(index)
        self._index = index
        self._ranker = index.ranker
        self._models = models
        self._familiarity = Familiarity(index.ranker)
        # Routing and the action read the same message, one after the other.
        self.annotate = lru_cache(16)(self.analyser.annotate)

    def predict(self, text: str) -> Prediction:
        return self._models.predict([text])[0] if self._models.predict else Prediction()

    def likely_causes(self, text: str, told: Told = NOTHING_TOLD, workshops: Workshops = None) -> Verdict:
        # A network takes several times as long as all the rest, so a classifier alone is asked only in doubt.
        predicted = self.predict(text) if self._models.finds_entities else None
        said = with_entities(self.annotate(text), (predicted and predicted.entities) or ())
        confirmed = [self.analyser.annotate(sign.words) for sign in told.yes if sign.kind not in CHECKS]
        question, counted = self._question([said, *confirmed], told.asset), self.picker.counted(workshops)
        ranking = self._ranker.rank(question, counted)
        if not len(ranking.causes) or not (told.asked or self._is_known(said, question, ranking, counted)):
            return Verdict(said, [], None, predicted=predicted)
        causes, chances = ranking.causes.tolist(), ranking.probabilities
        if (topics := self._index.topics) and max(causes) < len(topics.priors):
            chances = topics.probabilities(self._ranker.described.query(question.features).features)[causes]
        categories = [self._index.categories[cause] for cause in causes]
        if self._models.predict and is_in_doubt(chances, categories):
            predicted = predicted or self.predict(text)
            chances = with_opinion(chances, categories, predicted.probabilities)
        has_model = any(kind in ("asset", "model") for kind, _ in question.context)
        visible = None if workshops is None else counted
        chances, ask = narrowed(self._index, ranking, chances, [said, *confirmed], told, has_model, visible)
        shares, chinese = chances.tolist(), language(text) == "zh"
        best = self._best(causes, shares, question)
        choices = [
            self.picker.choice(causes[place], ranking.likeness, chinese, workshops, shares[place]) for place in best
        ]
        category = (categories[best[0]] if best else "") or (predicted.category if predicted else None)
        return Verdict(said, choices, category, ask, predicted)

    def causes_worked_on(self, said: Annotation, workshops: Workshops) -> list[Choice]:
        """The causes whose cases worked on the part that is asked about, or found the fault that is named."""
        parts = [job.part for job in said.jobs if job.part] or [s for s in said.spans if s.label in ("part", "signal")]
        if not parts or not self._familiarity.knows_most_of(parts[-1]):
            return []
        failures = [concept for fault in said.faults if not fault.negated for concept in fault.failure.concepts]
        needed = [concept_feature(concept) for concept in (parts[-1].concepts[-1], *failures)]
        search, counted = self._ranker.work_done, self.picker.counted(workshops)
        likeness = search.likeness(search.query(features([said], self.analyser))) * search.having_all(needed) * counted
        best = self._ranker.best_of_each_cause(likeness) * self._ranker.cases_of_each_cause(counted) ** 0.1
        best *= self._ranker.are_findings
        causes = largest(best * (best >= LEAST_SHARE_OF_BEST * best.max(initial=0)), MOST_ANSWERS).tolist()
        return [self.picker.choice(cause, likeness, language(said.text) == "zh", workshops) for cause in causes]

    def locate_terms(self, text: str, workshops: frozenset[str]) -> frozenset[TermLocation]:
        """Return where the part concepts and other words of `text` occur: in `workshops`, elsewhere or nowhere."""
        said, counted = self.annotate(text), self.picker.counted(workshops)
        concepts = [concept_feature(each) for span in said.spans if span.label == "part" for each in span.concepts]
        other_words = features([self.analyser.annotate(without(said, said.spans, ","))], self.analyser)
        searches = self._ranker.described, self._ranker.work_done
        matches = (np.logical_or(*(each.having_all([term]) for each in searches)) for term in (*concepts, *other_words))
        return frozenset(
            "visible" if (cases & counted).any() else "hidden" if cases.any() else "absent" for cases in matches
        )

    def _is_known(self, said: Annotation, question: Question, ranking: Ranking, counted: Flags) -> bool:
        coded = (self._ranker.contexts.cases_in(context) for context in question.context if context[0] == "code")
        if any(counted[cases].any() for cases in coded):
            return True
        best = float(ranking.likeness.max(initial=0))
        if counted is not self._ranker.counted:  # the words may be known only from other workshops' cases
            anywhere = self._ranker.candidates(question, self._ranker.counted).likeness.max()
            if best < LEAST_SHARE_OF_ANY_WORKSHOP * anywhere:
                return False
        return self._familiarity.accepts(said, best)

    def _best(self, causes: list[int], chances: list[float], question: Question) -> list[int]:
        names = self._ranker.names
        best: list[int] = []
        for place in sorted(range(len(causes)), key=chances.__getitem__, reverse=True):
            if len(best) == MOST_ANSWERS or not chances[place]:
                break
            if best and any(map(names[causes[place]].restates, question.complaints)):
                continue
            far_likelier = (names[causes[other]] for other in best if chances[other] > OVERSHADOWED * chances[place])
            if not any(map(names[causes[place]].adds_nothing_to, far_likelier)):
                best.append(place)
        return best

    def _question(self, texts: Sequence[Annotation], asset: str) -> Question:
        question = as_question(texts, self.analyser)
        assets = [name for kind, name in question.context if kind == "asset"] or list(filter(None, [asset]))
        context = [*question.context, *(("asset", name) for name in assets)]
        context += [more for name in assets for more in self._index.surroundings.get(name, [])]
        context += [("machine", concept) for s in texts[0].spans if s.label == "part" for concept in s.concepts]
        readable = self._familiarity.readable(question.features)
        return Question(readable, question.complaints, question.denied, tuple(dict.fromkeys(context)))
