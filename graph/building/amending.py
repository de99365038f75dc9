"""Brings a graph and its index up to date with a few cases, without reading the others."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from graph.building.assembly import Assembly, graph_of
from graph.building.build import examiner_with, with_predictions
from graph.building.indexing import extend_index
from graph.building.placing import place_alone
from graph.building.relisting import relisted
from graph.building.site_words import with_names
from graph.building.timeline import Timeline
from graph.case import StoredCase
from graph.index import Index, Overview, Workings
from graph.learned.models import Models
from graph.model import EXAMPLES, Amendment, Edge, Graph, Link, Node
from graph.store.protocol import Store
from nlu_models.analyser import Analyser

_ALL = 2**31


@dataclass(frozen=True)
class Amended:
    amendment: Amendment
    index: Index
    workings: Workings


class Amender:
    def __init__(self, store: Store, index: Index, workings: Workings, plain: Analyser, models: Models) -> None:
        """The store is read as it was before the change."""
        self._store, self._index, self._workings, self._plain, self._models = store, index, workings, plain, models

    def amend(self, stamp: str, written: Sequence[StoredCase], removed: Sequence[int]) -> Amended:
        known = self._index.overview
        old = self._store.cases([*removed, *(stored.number for stored in written)])
        gone = [stored.number for stored in old]
        directory = relisted(self._store, known.directory, written, old)
        vocabulary = with_names(known.vocabulary, directory, (), self._plain)
        examiner = examiner_with(vocabulary, self._plain, self._models)

        placements = [
            place_alone(examiner.findings(stored), self._workings.precedents).joining(
                *self._read_confirmed_case(stored.case.like)
            )
            for stored in written
        ]
        placements = with_predictions(placements, examiner, self._models)
        assembly, timeline = Assembly(), Timeline(self._workings.timeline, without=gone)
        for placement in placements:
            timeline.add(placement)
            if not placement.found.stored.case.in_vain:
                assembly.add(placement)

        raised = [(s.number, code) for s in old if not s.case.in_vain for code in examiner.findings(s).codes]
        unlinked, shops = self._store.links(gone), {stored.number: stored.case.workshop for stored in old}
        added = assembly.graph(stamp)
        amendment = self._amendment(added, graph_of("", [], unlinked, raised), gone)
        spread = _by_workshop(added.links, {stored.number: stored.case.workshop for stored in written})
        spread.subtract(_by_workshop(unlinked, shops))
        count = known.case_count + _faults(written) - _faults(old)
        overview = Overview(vocabulary, directory, count, timeline.holding(directory.last), known.spread.plus(spread))
        amended = self._workings.amended + len(written) + len(removed)
        workings = Workings(self._workings.precedents, timeline.rows, amended)
        return Amended(amendment, extend_index(self._index, overview, placements, gone), workings)

    def _read_confirmed_case(self, number: int) -> tuple[list[Link], str]:
        """Return the links and the workshop of the case that a recorded repair confirms. `number` is 0 for none."""
        cases = self._store.cases([number]) if number else []
        return (self._store.links([number]), cases[0].case.workshop) if cases else ([], "")

    def _amendment(self, added: Graph, removed: Graph, gone: list[int]) -> Amendment:
        nodes = {node.key: node for node in added.nodes}
        for link in removed.links:
            node = nodes.get(link.node) or Node(link.kind, link.node, "", 0)
            nodes[link.node] = replace(node, cases=node.cases - 1)
        causes = [key for key, node in nodes.items() if node.kind == "cause"]
        repairs = (
            Edge(found.cause.key, each.node.key, each.cases, each.examples)
            for found in self._store.repairs(causes, _ALL)
            for each in found.neighbours
        )
        symptoms = (
            Edge(each.node.key, found.cause.key, each.cases, each.examples)
            for found in self._store.symptoms(causes, _ALL)
            for each in found.neighbours
        )
        codes = Counter(code for _, code in added.raised)
        codes.subtract(code for _, code in removed.raised)
        pointed = (
            Edge(code, cause.key, cases, examples)
            for code in codes
            for cause, cases, examples in self._store.causes_of_code(code, _ALL)
        )
        graph = replace(
            added,
            nodes=list(nodes.values()),
            suggests=_net(symptoms, added.suggests, removed.suggests, gone),
            mended_by=_net(repairs, added.mended_by, removed.mended_by, gone),
        )
        totals = {code: self._store.cases_with_code(code) + more for code, more in codes.items()}
        return Amendment(graph, gone, totals, _net(pointed, added.points_to(), removed.points_to(), gone))


def _net(stored: Iterable[Edge], added: Iterable[Edge], removed: Iterable[Edge], gone: Iterable[int]) -> list[Edge]:
    net, gone = {(edge.source, edge.target): edge for edge in stored}, set(gone)
    for edge in removed:
        if old := net.get((edge.source, edge.target)):
            examples = tuple(number for number in old.examples if number not in gone)
            net[edge.source, edge.target] = replace(old, cases=old.cases - edge.cases, examples=examples)
    for edge in added:
        if old := net.get((edge.source, edge.target)):
            examples = tuple(sorted({*edge.examples, *old.examples}, reverse=True)[:EXAMPLES])
            edge = replace(edge, cases=old.cases + edge.cases, examples=examples)
        net[edge.source, edge.target] = edge
    return [edge for edge in net.values() if edge.cases > 0]


def _by_workshop(links: Iterable[Link], workshop_of: dict[int, str]) -> Counter[tuple[str, str]]:
    return Counter((link.node, workshop_of[link.case]) for link in links if link.kind == "cause")


def _faults(cases: Iterable[StoredCase]) -> int:
    return sum(not stored.case.in_vain for stored in cases)
