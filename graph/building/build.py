"""The steps from cases to a graph and its index."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from graph.building.assembly import Assembly
from graph.building.curating import Curation, anchor, curated
from graph.building.examples import Examples
from graph.building.findings import Examiner, Findings
from graph.building.indexing import build_index, extend_index
from graph.building.placing import Placement, Precedents, fuse_causes, place_alone, place_together, precedents_of
from graph.building.progress import Progress, silent
from graph.building.site_words import learn_vocabulary, with_names
from graph.building.timeline import Timeline
from graph.case import Case, Code, StoredCase
from graph.directory import Directory
from graph.index import Index, Overview, Workings
from graph.learned.categories import predict_missing
from graph.learned.models import NO_MODELS, Models
from graph.learned.roles import RoleAnalyser
from graph.learned.spans import new_terms
from graph.model import Graph, Link
from graph.spread import Spread
from graph.store.chunks import chunks
from nlu_models.analyser import Analyser
from nlu_models.tidy import tidy
from nlu_models.vocabulary import SiteTerm, Vocabulary

# Fusion and the ranker learn from this many cases at most, which bounds memory and the time of an answer.
MOST_STUDIED = 30_000
_CHUNK = 200


@dataclass(frozen=True)
class Built:
    graph: Graph
    index: Index
    workings: Workings


def examiner_with(vocabulary: Vocabulary, plain: Analyser, models: Models) -> Examiner:
    analyser = RoleAnalyser(vocabulary, models.predict_roles) if models.predict_roles else Analyser(vocabulary)
    return Examiner(analyser, plain)


class Builder:
    """Learns the site's words from its cases, and then reads cases with them."""

    def __init__(
        self,
        cases: Iterable[StoredCase],
        codes: Sequence[Code],
        terms: tuple[SiteTerm, ...],
        models: Models = NO_MODELS,
        progress: Progress = silent,
        curations: Sequence[Curation] = (),
    ) -> None:
        """`cases` is gone through several times, and need not fit in memory."""
        self._cases, self._models, self._progress, self._curations = cases, models, progress, curations
        self._count, self._liked = 0, set[int]()
        self._directory = Directory().adding(self._surveyed())
        self._studied = list(self._sample())
        plain = Analyser(Vocabulary(terms=terms))
        studied = [stored.case for stored in self._studied]
        vocabulary = with_names(learn_vocabulary(studied, terms), self._directory, codes, plain)
        if models.predict:
            progress("Finding new terms", 0, 1)
            cells = [tidy(cell) for case in studied for cell in (case.symptom, case.cause, case.repair, case.narrative)]
            # The site's own terms come last, and so win.
            found = new_terms(cells, Analyser(vocabulary), models.predict)
            vocabulary = replace(vocabulary, terms=(*found, *vocabulary.terms))
        self.vocabulary = vocabulary
        self.examiner = examiner_with(vocabulary, plain, models)

    def examine(self, cases: Sequence[StoredCase]) -> list[Findings]:
        return list(self._examined(cases, 0, len(cases)))

    def build(self, stamp: str) -> Built:
        findings = list(self._examined(self._studied, 0, self._count))
        causes = {number: meaning.key for number, meaning in fuse_causes(findings).items()}
        studied = place_together(findings, curated(findings, causes, self._curations))
        precedents = precedents_of(studied)
        studied = with_predictions(studied, self.examiner, self._models)
        assembly, timeline, examples = Assembly(), Timeline(), Examples(studied)
        spread: Counter[tuple[str, str]] = Counter()
        for placement in self._with_the_rest(studied, precedents):
            timeline.add(placement)
            examples.consider(placement)
            if not placement.found.stored.case.in_vain:
                assembly.add(placement)
                spread[placement.node("cause"), placement.found.stored.case.workshop] += 1
        self._progress("Building the graph", 0, 1)
        count = self._count - len(examples.in_vain)
        holding = timeline.holding(self._directory.last)
        overview = Overview(self.vocabulary, self._directory, count, holding, Spread().plus(spread))
        index = build_index(overview, examples.fitted, self._models.ranks_by_topics)
        if examples.in_vain:
            index = extend_index(index, overview, examples.in_vain, ())
        graph = assembly.graph(stamp)
        self._progress("Building the graph", 1, 1)
        return Built(graph, index, Workings(precedents, timeline.rows))

    def _surveyed(self) -> Iterator[Case]:
        for stored in self._cases:
            self._count += 1
            self._liked.add(stored.case.like)
            yield stored.case

    def _sample(self) -> Iterator[StoredCase]:
        """The latest third, the others evenly spread, and those that an administrator's merges point at."""
        first_late = self._count - MOST_STUDIED // 3
        share = (MOST_STUDIED - MOST_STUDIED // 3) / max(first_late, 1)
        anchors = {mark for curation in self._curations for mark in curation.anchors}
        for place, stored in enumerate(self._cases):
            if stored.case.in_vain:
                continue
            if anchors and (mark := anchor(stored.case)) in anchors:
                anchors.remove(mark)
                yield stored
            elif place >= first_late or place * share % 1 < share:
                yield stored

    def _with_the_rest(self, studied: Sequence[Placement], precedents: Precedents) -> Iterator[Placement]:
        """Cases that confirm another come last, when that one has its place."""
        liked: dict[int, tuple[list[Link], str]] = {}
        confirming = []
        for placement in chain(studied, self._rest(studied, precedents)):
            if placement.found.stored.case.like:
                confirming.append(placement)
                continue
            if placement.found.number in self._liked:
                liked[placement.found.number] = placement.links(), placement.found.stored.case.workshop
            yield placement
        for placement in sorted(confirming, key=lambda each: each.found.number):
            placement = placement.joining(*liked.get(placement.found.stored.case.like, ([], "")))
            liked[placement.found.number] = placement.links(), placement.found.stored.case.workshop
            yield placement

    def _rest(self, studied: Sequence[Placement], precedents: Precedents) -> Iterator[Placement]:
        numbers = {each.found.number for each in studied}
        rest = (stored for stored in self._cases if stored.number not in numbers) if len(numbers) < self._count else ()
        for chunk in chunks(self._examined(rest, len(studied), self._count), _CHUNK):
            yield from with_predictions(
                [place_alone(found, precedents) for found in chunk], self.examiner, self._models
            )

    def _examined(self, cases: Iterable[StoredCase], done: int, total: int) -> Iterator[Findings]:
        for chunk in chunks(cases, _CHUNK):
            yield from map(self.examiner.findings, chunk)
            done += len(chunk)
            self._progress("Understanding cases", done, total)


def with_predictions(placements: list[Placement], examiner: Examiner, models: Models) -> list[Placement]:
    if not models.predict:
        return placements
    predicted = predict_missing([each.found.stored for each in placements], examiner, models.predict)
    return [each.predicted(predicted.get(each.found.number)) for each in placements]
