"""What a worker holds in memory to answer quickly. It is rebuilt from the store whenever it is missing."""

from dataclasses import dataclass
from functools import cached_property

from graph.directory import Directory
from graph.holding import Holding
from graph.ranking.question import Context
from graph.ranking.ranker import Ranker
from graph.ranking.sparse import Flags, Floats, Ints
from graph.ranking.topics import Topics
from graph.sign_rates import Signs
from graph.spread import Spread
from nlu_models.vocabulary import Vocabulary


@dataclass(frozen=True)
class Overview:
    """What is known from all the cases."""

    vocabulary: Vocabulary
    directory: Directory
    case_count: int
    holding: Holding
    spread: Spread


@dataclass(frozen=True)
class Exhibits:
    """For each of the ranker's cases."""

    numbers: Ints
    clarity: Floats  # how well it stands for its cause: it is typical of it, and has one repair
    chinese: Flags
    workshops: Ints  # graph.digests.as_number of the name


@dataclass(frozen=True)
class Index:
    overview: Overview
    ranker: Ranker
    exhibits: Exhibits
    signs: Signs
    causes: list[str]  # the node of each of the ranker's causes
    categories: list[str]  # the commonest among each cause's cases; empty where they have none
    surroundings: dict[str, list[Context]]  # each asset's model and kind of machine
    topics: Topics | None = None  # where training found it the better ranker

    @cached_property
    def places(self) -> dict[str, int]:
        """Of each cause's node."""
        return {key: place for place, key in enumerate(self.causes)}


@dataclass(frozen=True)
class Workings:
    """What it takes to amend a graph and its index. Answering needs none of it."""

    precedents: dict[str, str]
    timeline: Ints
    amended: int = 0  # cases since the last whole build
