"""BM25 over the cases' texts: what a search box would find, and so what the ranker has to beat."""

import re
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from graph.ranking.sparse import Rows, largest
from nlu_models.normalise import HAN, fold

SATURATION, LENGTH_EFFECT = 1.2, 0.75
_WORD = re.compile(r"[a-z0-9]+")
_CHINESE_RUN = re.compile(f"[{HAN}]+")


class PlainSearch:
    def __init__(self, texts: Mapping[int, str]) -> None:
        self._numbers = list(texts)
        self._places: dict[str, int] = {}
        entries = [
            (self._places.setdefault(term, len(self._places)), case, 1.0)
            for case, text in enumerate(texts.values())
            for term in _terms(text)
        ]
        counts = Rows.empty().plus(entries, len(self._places), len(texts))
        cases_with = np.diff(counts.starts)
        self._rarity = np.log(1 + (len(texts) - cases_with + 0.5) / (cases_with + 0.5))
        lengths = np.bincount(counts.columns, counts.values, len(texts))
        damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * lengths[counts.columns] / lengths.mean())
        self._postings = Rows(counts.starts, counts.columns, counts.values / (counts.values + damping), counts.width)

    def nearest(self, text: str, most: int) -> list[int]:
        terms = np.array(sorted({self._places[term] for term in _terms(text) if term in self._places}), np.int64)
        return [self._numbers[case] for case in largest(self._postings.weighted_sum(terms, self._rarity[terms]), most)]


def _terms(text: str) -> list[str]:
    folded = fold(text)
    return [*_WORD.findall(folded), *(one + two for run in _CHINESE_RUN.findall(folded) for one, two in pairwise(run))]
