"""How the code, asset, model and kind of machine make each cause more or less likely."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graph.ranking.question import Context
from graph.ranking.sparse import Flags, Floats, Ints, Rows

KINDS = ("code", "asset", "model", "machine")
# How many cases it takes before a context is trusted as much as the log as a whole.
DOUBT = 4


@dataclass(frozen=True)
class Contexts:
    known: list[Context]
    cases: Rows  # context by case

    @cached_property
    def places(self) -> dict[Context, int]:
        return {context: place for place, context in enumerate(self.known)}

    def cases_in(self, context: Context) -> Ints:
        return self.cases.columns_of(self.places[context]) if context in self.places else self.cases.columns[:0]

    def lifts(self, contexts: Iterable[Context], cause_of: Ints, counted: Flags, cases: Floats) -> Floats:
        """For each of KINDS, the log of how much commoner each cause is there than among all the counted cases."""
        lifts = np.zeros((len(KINDS), len(cases)))
        for context in contexts:
            if len(found := self.cases_in(context)):
                there = np.bincount(cause_of[found], counted[found], len(cases))
                usual_share = np.maximum(cases, 1) / max(float(cases.sum()), 1)
                lifts[KINDS.index(context[0])] += np.log((there / usual_share + DOUBT) / (there.sum() + DOUBT))
        return lifts

    def plus(self, of_cases: Sequence[Sequence[Context]]) -> Contexts:
        places, first = dict(self.places), self.cases.width
        entries = [
            (places.setdefault(context, len(places)), case, 1.0)
            for case, contexts in enumerate(of_cases, first)
            for context in contexts
        ]
        return Contexts(list(places), self.cases.plus(entries, len(places), first + len(of_cases)))
