"""The fault graph: what is derived from the cases."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

EXAMPLES = 5

Kind = Literal["symptom", "check", "cause", "repair", "prediction"]  # a prediction is a category that no one recorded


@dataclass(frozen=True, slots=True)
class Subject:
    """The part or signal that a node is about."""

    kind: Literal["part", "signal"]
    key: str
    name: str


@dataclass(frozen=True, slots=True)
class Node:
    """All the wordings of one symptom, check, cause or repair."""

    kind: Kind
    key: str  # unique across kinds
    name: str  # the log's commonest wording; empty for a cause known only by its repair
    cases: int
    about: tuple[Subject, ...] = ()


@dataclass(frozen=True, slots=True)
class Link:
    """A case showed, checked, found or was fixed by a node. A case has one link to a node at most."""

    case: int
    kind: Kind
    node: str
    text: str  # the case's own words, position included


@dataclass(frozen=True, slots=True)
class Edge:
    """A symptom suggests a cause, or a cause is mended by a repair."""

    source: str
    target: str
    cases: int
    examples: tuple[int, ...] = ()  # a few of those cases


@dataclass(frozen=True, slots=True)
class Graph:
    stamp: str  # changes with the cases, the vocabulary or the way that the graph is built
    nodes: list[Node]
    links: list[Link]
    suggests: list[Edge]
    mended_by: list[Edge]
    raised: list[tuple[int, str]]  # (case, code)

    def points_to(self) -> list[Edge]:
        """From each code to the causes of the cases that raised it."""
        coded = {case for case, _ in self.raised}
        causes = defaultdict(list)
        for link in self.links:
            if link.kind == "cause" and link.case in coded:
                causes[link.case].append(link.node)
        return edges((code, cause, case) for case, code in sorted(set(self.raised)) for cause in causes[case])


@dataclass(frozen=True, slots=True)
class Amendment:
    """A change to the part of the graph that a few cases touch."""

    # A node's `cases` is added to the stored count, and a node that is left with none goes.
    # The links and raised codes are new. The edges replace all those of the causes among the nodes.
    graph: Graph
    unlinked: list[int]  # cases whose earlier links and raised codes go
    codes: dict[str, int]  # how many cases now raise each code that is touched
    points_to: list[Edge]  # all those of these codes


def edges(uses: Iterable[tuple[str, str, int]]) -> list[Edge]:
    """From (source, target, case), the oldest case first."""
    cases = defaultdict(list)
    for source, target, number in uses:
        cases[source, target].append(number)
    return [Edge(*ends, len(numbers), tuple(numbers[: -EXAMPLES - 1 : -1])) for ends, numbers in cases.items()]


@dataclass(frozen=True, slots=True)
class Neighbour:
    node: Node
    cases: int  # how many cases it shares with the cause
    examples: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Evidence:
    """A cause and its neighbours, most shared cases first, then by key."""

    cause: Node
    neighbours: tuple[Neighbour, ...]
