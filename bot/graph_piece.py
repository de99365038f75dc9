"""A cause with its commonest symptoms and repairs, for drawing."""

from collections.abc import Sequence
from typing import TypedDict

from actions.wording import Language
from bot.knowledge import SiteKnowledge
from graph.model import Link, Neighbour
from graph.store.protocol import Store
from nlu_models.normalise import language

MOST_NEIGHBOURS = 4  # on each side of the cause; more do not fit a phone


class Box(TypedDict):
    name: str
    count: int


class GraphPiece(TypedDict):
    cause: Box
    symptoms: list[Box]
    repairs: list[Box]


def graph_piece(knowledge: SiteKnowledge, store: Store, key: str, spoken: Language) -> GraphPiece | None:
    """The store is read only for the wording of cases that the knowledge gave."""
    if not (evidence := knowledge.evidence(key, MOST_NEIGHBOURS)):
        return None
    symptoms, repairs = evidence
    cause, above, below = symptoms.cause, symptoms.neighbours, repairs.neighbours
    links = store.links(sorted({number for neighbour in above + below for number in neighbour.examples}))

    def build_box(neighbour: Neighbour) -> Box:
        return {"name": knowledge.mask_costs(_choose_name(neighbour, links, spoken)), "count": neighbour.cases}

    return {
        "cause": build_box(Neighbour(cause, cause.cases, ())),
        "symptoms": list(map(build_box, above)),
        "repairs": list(map(build_box, below)),
    }


def _choose_name(neighbour: Neighbour, links: Sequence[Link], spoken: Language) -> str:
    """Prefers these cases' own words: a node's name may come from another machine, or another language."""
    node = neighbour.node
    own = sorted(
        (link.text for link in links if link.node == node.key), key=lambda text: (text != node.name, len(text))
    )
    wordings = [*own, node.name] if node.name else [""]
    return next((text for text in wordings if language(text) == spoken), wordings[0])
