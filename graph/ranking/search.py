"""Finds the cases whose text is most like a question's: TF-IDF over an inverted index."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from graph.ranking.sparse import Flags, Floats, Ints, Rows


@dataclass(frozen=True, slots=True)
class Query:
    features: Ints
    weights: Floats


@dataclass(frozen=True)
class Search:
    names: list[str]
    importance: Floats  # of each feature
    postings: Rows  # feature by case

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    def query(self, features: Sequence[str]) -> Query:
        """Features that the log lacks match nothing, but they make the rest of the question count for less."""
        known = np.array([place for place in map(self.places.get, features) if place is not None], np.int64)
        unknown = (len(features) - len(known)) * _importance(1, self.postings.width) ** 2
        weights = self.importance[known]
        return Query(known, weights / math.sqrt(weights @ weights + unknown or 1))

    def having_all(self, features: Sequence[str]) -> Flags:
        found = np.zeros(self.postings.width, np.int64)
        for name in features:
            if name in self.places:
                found[self.postings.columns_of(self.places[name])] += 1
        has_all: Flags = found == len(features)
        return has_all

    def likeness(self, query: Query) -> Floats:
        """Each case's cosine with the query."""
        return self.postings.weighted_sum(query.features, query.weights)

    def plus(self, texts: Sequence[Sequence[str]]) -> Search:
        """With more cases. The known features keep their importance."""
        new = [name for name in dict.fromkeys(chain.from_iterable(texts)) if name not in self.places]
        first, names = self.postings.width, [*self.names, *new]
        importance = np.append(self.importance, np.full(len(new), _importance(1, first), np.float32))
        queries = map(Search(names, importance, self.postings).query, texts)
        entries = [
            (feature, case, weight)
            for case, query in enumerate(queries, first)
            for feature, weight in zip(query.features.tolist(), query.weights.tolist(), strict=True)
        ]
        return Search(names, importance, self.postings.plus(entries, len(names), first + len(texts)))


def index_texts(texts: Sequence[Sequence[str]]) -> tuple[Search, Any]:
    """The search, and the case by feature matrix that it was made from."""
    from scipy import sparse  # slow to load, and answering has no use for it

    uses = Counter(chain.from_iterable(texts))
    places = {name: place for place, name in enumerate(uses)}
    importance = np.array([_importance(count, len(texts)) for count in uses.values()], np.float32)
    columns = np.fromiter(map(places.__getitem__, chain.from_iterable(texts)), np.int32)
    starts = np.cumsum([0, *map(len, texts)])
    matrix = sparse.csr_array((importance[columns], columns, starts), (len(texts), len(uses)))
    matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(starts))
    return Search(list(uses), importance, Rows.of(matrix.T)), matrix


def _importance(uses: int, cases: int) -> float:
    """Flatter than the usual IDF, since ridge regression finds out for itself which features matter."""
    return float((1 + math.log((1 + cases) / (1 + uses))) ** 0.7)
