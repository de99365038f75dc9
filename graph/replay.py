"""Asks a site's later cases as questions, knowing only the earlier ones."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from graph.building.build import Builder
from graph.building.findings import Findings
from graph.building.indexing import cause_name, is_fair_question
from graph.building.placing import fuse_causes
from graph.building.progress import Progress, silent
from graph.case import StoredCase
from graph.choosing import MOST_ANSWERS, Chooser
from graph.learned.models import Models
from graph.plain_search import PlainSearch
from graph.ranking.sparse import Floats
from nlu_models.errors import UserError
from nlu_models.vocabulary import SiteTerm

# The latest. It bounds time and memory, whatever the size of the log.
MOST_CASES = 20_000
LATER_SHARE = 0.2
LEAST_QUESTIONS, MOST_QUESTIONS = 5, 2000


@dataclass(frozen=True, slots=True)
class Outcomes:
    """For each question that was asked."""

    places: Floats  # of the first right answer, from 1; infinite where there was none
    claims: Floats  # the first answer's probability; 0 where there was none
    categories: list[str | None]


class Replay:
    """What counts as right is settled once, by the rules, so that every way of answering is judged alike."""

    def __init__(self, cases: Iterable[StoredCase], terms: tuple[SiteTerm, ...], progress: Progress = silent) -> None:
        solved = (stored for stored in cases if not stored.case.in_vain)
        ordered = heapq.nlargest(MOST_CASES, solved, lambda s: (s.case.reported or datetime.min, s.number))[::-1]
        cut = len(ordered) - int(len(ordered) * LATER_SHARE)
        self.earlier = ordered[:cut]
        self._terms, self._progress = terms, progress
        self.by_rules = Builder(self.earlier, [], terms, progress=progress)
        findings = self.by_rules.examine(ordered)
        later = [place for place in range(cut, len(ordered)) if is_fair_question(findings[place])]
        if len(later) < LEAST_QUESTIONS:
            raise UserError(
                f"Only {len(later)} of the latest cases give both a symptom and a cause or repair, "
                f"and {LEAST_QUESTIONS} are needed to judge answers by. Import more of the log."
            )
        later = later[:: -(-len(later) // MOST_QUESTIONS)]
        self.asked = [ordered[place] for place in later]
        self._asked_findings = [findings[place] for place in later]
        self._causes = fuse_causes(findings)
        cases_of = defaultdict(list)
        for found in reversed(findings):
            cases_of[self._causes.get(found.number)].append(found)
        self._names = {cause: cause_name(cause, found) for cause, found in cases_of.items() if cause}

    def with_models(self, models: Models) -> Outcomes:
        index = Builder(self.earlier, [], self._terms, models, self._progress).build("").index
        chooser = Chooser(index, models)
        places, claims, categories = [], [], []
        for done, (stored, found) in enumerate(zip(self.asked, self._asked_findings, strict=True), 1):
            verdict = chooser.likely_causes(self._as_asked(stored))
            places.append(self._first_right(found, [choice.cases[0] for choice in verdict.choices]))
            claims.append(verdict.choices[0].probability if verdict.choices else 0)
            categories.append(verdict.category)
            self._progress("Asking", done, len(self.asked))
        return Outcomes(np.array(places), np.array(claims, float), categories)

    def by_plain_search(self) -> Floats:
        search = PlainSearch({stored.number: self._as_asked(stored) for stored in self.earlier})
        nearest = (search.nearest(self._as_asked(stored), MOST_ANSWERS) for stored in self.asked)
        return np.array(list(map(self._first_right, self._asked_findings, nearest, strict=True)))

    def _as_asked(self, stored: StoredCase) -> str:
        described = (said.text for said in self.by_rules.examiner.described(stored.case))
        return ", ".join(filter(None, [stored.case.asset, stored.case.code, *described]))

    def _first_right(self, asked: Findings, cited: Sequence[int]) -> float:
        """An answer is right when the cause of the case that it cites first holds for the case that was asked."""
        recorded, complaints = self._causes[asked.number], asked.question.complaints
        for place, cause in enumerate(map(self._causes.get, cited), 1):
            if cause == recorded or (cause and self._names[cause].holds_for(self._names[recorded], complaints)):
                return place
        return np.inf
