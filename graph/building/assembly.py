"""Puts placed cases together as one graph."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from sys import intern

from graph.building.placing import Placement
from graph.model import Graph, Kind, Link, Node, Subject, edges


class Assembly:
    """It keeps little of each case, so that a million fit in memory."""

    def __init__(self) -> None:
        self._links: list[Link] = []
        self._raised: list[tuple[int, str]] = []
        self._names: dict[tuple[Kind, str], Counter[str]] = defaultdict(Counter)
        self._about: dict[tuple[str, str], tuple[Subject, ...]] = {}

    def add(self, placement: Placement) -> None:
        found = placement.found
        phrases = {each.node: each.phrase for each in reversed(placement.placed)}
        for link in placement.links():
            node, phrase = intern(link.node), phrases[link.node]
            self._links.append(Link(link.case, link.kind, node, intern(link.text)))
            self._names[link.kind, node][phrase.name] += 1
            self._about.setdefault((node, phrase.name), phrase.about)
        self._raised += [(found.number, intern(code)) for code in found.codes]

    def graph(self, stamp: str) -> Graph:
        return graph_of(stamp, list(self._nodes()), self._links, self._raised)

    def _nodes(self) -> Iterator[Node]:
        for (kind, key), names in self._names.items():
            _, usual = max(((count, name) for name, count in names.items()), key=_plainness)
            yield Node(kind, key, usual, names.total(), self._about[key, usual])


def graph_of(stamp: str, nodes: list[Node], links: Sequence[Link], raised: list[tuple[int, str]]) -> Graph:
    links = sorted(links, key=attrgetter("case"))
    suggests = edges((symptom, cause, case) for cause, symptom, case in _beside_causes(links, "symptom"))
    return Graph(stamp, nodes, links, suggests, edges(_beside_causes(links, "repair")), raised)


def _beside_causes(links: Sequence[Link], kind: Kind) -> Iterator[tuple[str, str, int]]:
    for case, grouped in groupby(links, attrgetter("case")):
        own = list(grouped)
        for cause in (link.node for link in own if link.kind == "cause"):
            yield from ((cause, link.node, case) for link in own if link.kind == kind)


def _plainness(named: tuple[int, str]) -> tuple[bool, int, int]:
    count, name = named
    return bool(name), count, -len(name)
