"""The graph as rows. Counting and ranking happen here, on writing, so that a read costs the same at any size."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from graph.digests import as_number
from graph.model import Amendment, Edge, Evidence, Graph, Kind, Link, Neighbour, Node, Subject
from graph.store.records import Row, lookup_key, storable, to_json

NODE_COLUMNS = ("kind", "key", "name", "cases", "about")

Ranking = Literal["repairs", "symptoms", "causes"]  # of a cause, a cause, and a code


class Ranked(NamedTuple):
    """A node's place among the neighbours of a cause, or the causes of a code. The first place is 0."""

    owner: str
    rank: int
    node: int
    cases: int
    examples: str


class GraphRows:
    """A whole graph, or an amendment's part of one.

    Rows refer to a node by its position. That is a digest of its key, and so is known without asking the store.
    """

    def __init__(self, source: Graph | Amendment) -> None:
        if isinstance(source, Amendment):
            self.graph, self._codes, self._points_to = source.graph, source.codes, source.points_to
        else:
            self.graph, self._points_to = source, source.points_to()
            self._codes = Counter(code for _, code in set(source.raised))
        self._position = cache(as_number)

    def nodes(self) -> Iterator[Row]:
        for node in sorted(self.graph.nodes, key=lambda node: self._position(node.key)):
            about = to_json([(subject.kind, subject.key, subject.name) for subject in node.about])
            key = node.key
            yield self._position(key), lookup_key(key), node.kind, storable(key), storable(node.name), node.cases, about

    def links(self) -> Iterator[Row]:
        for position, link in enumerate(self.graph.links):
            yield link.case, position, link.kind, self._position(link.node), storable(link.text)

    def codes(self) -> Iterator[Row]:
        return ((lookup_key(code), storable(code), cases) for code, cases in sorted(self._codes.items()) if cases > 0)

    def raised(self) -> Iterator[Row]:
        return ((lookup_key(code), case) for case, code in sorted(set(self.graph.raised)))

    def rankings(self) -> dict[Ranking, Iterator[Ranked]]:
        symptoms = (Edge(edge.target, edge.source, edge.cases, edge.examples) for edge in self.graph.suggests)
        return {
            "repairs": self._ranked(self.graph.mended_by),
            "symptoms": self._ranked(symptoms),
            "causes": self._ranked(self._points_to),
        }

    def owners(self) -> dict[Ranking, list[str]]:
        causes = [lookup_key(node.key) for node in self.graph.nodes if node.kind == "cause"]
        return {"repairs": causes, "symptoms": causes, "causes": list(map(lookup_key, self._codes))}

    def _ranked(self, edges: Iterable[Edge]) -> Iterator[Ranked]:
        by_source: dict[str, list[Edge]] = defaultdict(list)
        for edge in edges:
            by_source[edge.source].append(edge)
        for source, group in by_source.items():
            owner = lookup_key(source)
            group.sort(key=lambda edge: (-edge.cases, edge.target))
            for rank, edge in enumerate(group):
                yield Ranked(owner, rank, self._position(edge.target), edge.cases, to_json(edge.examples))


def read_link(row: Row) -> Link:
    return Link(*row)


def read_evidence(rows: Iterable[Row]) -> list[Evidence]:
    """From rows of (place in the question, cause, neighbour), in order. A cause with no neighbour has NULLs for it."""
    found: dict[int, tuple[Node, list[Neighbour]]] = {}
    for row in rows:
        if row[0] not in found:
            found[row[0]] = _node(*row[1:6]), []
        if row[6] is not None:
            found[row[0]][1].append(_neighbour(*row[6:]))
    return [Evidence(cause, tuple(neighbours)) for cause, neighbours in found.values()]


def read_code_cause(row: Row) -> tuple[Node, int, tuple[int, ...]]:
    neighbour = _neighbour(*row)
    return neighbour.node, neighbour.cases, neighbour.examples


# Parsing a row costs more than fetching it. These caches are keyed by the whole row, so they cannot go stale.
@lru_cache(maxsize=8192)
def _node(kind: Kind, key: str, name: str, cases: int, about: str) -> Node:
    return Node(kind, key, name, cases, tuple(Subject(*subject) for subject in json.loads(about)))


@lru_cache(maxsize=8192)
def _neighbour(kind: Kind, key: str, name: str, cases: int, about: str, shared: int, examples: str) -> Neighbour:
    return Neighbour(_node(kind, key, name, cases, about), shared, tuple(json.loads(examples)))
