"""The signs of the ranker's cases, and how well each tells causes apart."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from graph.building.signs import CHECKS, FINDINGS, Sign, SignKind, clears
from graph.ranking.ranker import Ranker
from graph.ranking.sparse import Flags, Floats, Ints, Rows, flags, largest
from nlu_models.normalise import language

MOST_CASES = 400
# How many cases it takes before a cause's own rate of a sign is trusted as much as that of all the causes.
DOUBT = 0.3
# People miss a sign, or see one that is not there.
SLIP = 0.03
LEAST_BITS = 0.03
# What a bit is worth when it takes a check to get it.
WORTH_OF_CHECKING = 0.85
# A log that has this share of its signs in the asker's language is asked from in that language alone.
SPOKEN_ENOUGH = 0.25
_DIGITS = 6


@dataclass(frozen=True)
class Signs:
    known: list[tuple[SignKind, str]]
    words: list[dict[str, str]]  # for each, by language: the shortest wording
    of_cases: Rows  # case by sign; each value is 1 + the index in `wordings` of that case's own wording
    wordings: list[str] = field(default_factory=list)

    @cached_property
    def places(self) -> dict[tuple[SignKind, str], int]:
        return {sign: place for place, sign in enumerate(self.known)}

    @cached_property
    def worth(self) -> Floats:
        return np.array([WORTH_OF_CHECKING if kind in CHECKS else 1.0 for kind, _ in self.known])

    @cached_property
    def are_models(self) -> Flags:
        return np.array([kind == "model" for kind, _ in self.known], bool)

    @cached_property
    def are_findings(self) -> Flags:
        return np.array([kind in FINDINGS for kind, _ in self.known], bool)

    @cached_property
    def askable(self) -> dict[str | None, Flags]:
        """In each language that the log has enough of."""
        worded = {spoken: np.array([spoken in words for words in self.words], bool) for spoken in ("en", "zh")}
        enough = SPOKEN_ENOUGH * (~self.are_models).sum()
        return {
            spoken: has | self.are_models for spoken, has in worded.items() if has[~self.are_models].sum() >= enough
        }

    def culprits(self, parts: Collection[str]) -> list[Sign]:
        known = (concept for kind, concept in self.known if kind == "culprit") if parts else ()
        return [Sign("culprit", concept, "") for concept in known if any(clears(part, concept) for part in parts)]

    def sign(self, place: int, spoken: str | None, visible: Flags | None = None) -> Sign:
        """With `visible`, which must flag a case that has the sign, the wording comes from a flagged case."""
        words = self.words[place]
        if visible is not None:
            entries = np.flatnonzero(self.of_cases.columns == place)
            entries = entries[visible[self.of_cases.starts.searchsorted(entries, "right") - 1]]
            wordings = [self.wordings[int(value) - 1] for value in np.unique(self.of_cases.values[entries])]
            words = {language(text) or "en": text for text in sorted(wordings, key=_plainness, reverse=True)}
        return Sign(*self.known[place], words.get(spoken or "") or next(iter(words.values())))

    def plus(self, of_cases: Sequence[Sequence[Sign]]) -> Signs:
        places, words = dict(self.places), list(self.words)
        wording_values = {text: value for value, text in enumerate(self.wordings, 1)}
        case_wordings: dict[tuple[int, int], str] = {}
        for case, signs in enumerate(of_cases, self.of_cases.height):
            for sign in signs:
                place = places.setdefault((sign.kind, sign.concept), len(places))
                if place == len(words):
                    words.append({})
                spoken = language(sign.words) or "en"
                if spoken not in words[place] or _plainness(sign.words) < _plainness(words[place][spoken]):
                    words[place] = words[place] | {spoken: sign.words}
                case_wordings[case, place] = min(
                    case_wordings.get((case, place), sign.words), sign.words, key=_plainness
                )
        entries = [
            (case, place, wording_values.setdefault(text, len(wording_values) + 1))
            for (case, place), text in sorted(case_wordings.items())
        ]
        height = self.of_cases.height + len(of_cases)
        return Signs(list(places), words, self.of_cases.plus(entries, height, len(places)), list(wording_values))


class Rates:
    """How often each cause shows each sign, among its cases that are like the question."""

    def __init__(self, signs: Signs, ranker: Ranker, causes: Ints, likeness: Floats) -> None:
        cases, counts = ranker.cases_of_all(causes)
        alike = likeness.take(cases)
        kept = largest(alike, MOST_CASES) if len(cases) > MOST_CASES else alike.nonzero()[0]
        cases, rows, weights = cases[kept], np.arange(len(causes)).repeat(counts)[kept], alike[kept] ** 2
        best = np.zeros(len(causes))
        np.maximum.at(best, rows, weights)
        weights /= best[rows]
        entries, lengths = signs.of_cases.entries_of(cases)
        self._signs = signs
        places = signs.of_cases.columns.take(entries)
        self._places = flags(places, len(signs.known)).nonzero()[0]
        column_of = np.empty(len(signs.known), np.intp)
        column_of[self._places] = np.arange(len(self._places))
        self._columns, self._lengths = column_of.take(places), lengths  # of each case's signs, case after case
        cells = (rows * len(self._places)).repeat(lengths) + self._columns
        shown = np.bincount(cells, weights.repeat(lengths), len(causes) * len(self._places)).reshape(len(causes), -1)
        totals = np.bincount(rows, weights, len(causes))[:, None]
        usual = shown.sum(axis=0) / (totals.sum() or 1)
        self._are_findings = signs.are_findings[self._places]
        doubt = np.where(self._are_findings, DOUBT / 100, DOUBT)
        self._rates: Floats = SLIP + (1 - 2 * SLIP) * (shown + doubt * usual) / (totals + doubt)

    def given(self, chances: Floats, yes: Collection[Sign], no: Collection[Sign]) -> Floats:
        """By Bayes' rule. What a no takes from a cause goes to the others and to "none of these" alike."""
        confirmed = chances * self._rates[:, self._among(yes)].prod(axis=1)
        if any(sign.kind == "cause" for sign in yes):  # it was seen, so "none of these" falls too
            confirmed /= confirmed.sum() + max(1 - float(chances.sum()), SLIP) * SLIP ** len(yes)
        else:
            confirmed *= chances.sum() / (confirmed.sum() or 1)
        after: Floats = confirmed * (1 - self._rates[:, self._among(no)]).prod(axis=1)
        after /= 1 - (confirmed - after).sum()
        return after

    def ruled_out(self, no: Collection[Sign]) -> Flags:
        """The causes of which most cases are a finding that was looked for and not made."""
        denied = self._among(no) & self._are_findings
        shares: Floats = (self._rates[:, denied] - SLIP).sum(axis=1)
        return shares > 0.5

    def most_telling(self, chances: Floats, known: Collection[Sign], has_model: bool, spoken: str | None) -> int | None:
        """The sign whose answer is expected to say the most about the cause."""
        shares = chances / chances.sum()
        yes = shares @ self._rates
        gains = (_entropy(yes) - shares @ _entropy(self._rates)) * self._signs.worth[self._places]
        if spoken in self._signs.askable:
            gains *= self._signs.askable[spoken][self._places]
        if has_model:
            gains[self._signs.are_models[self._places]] = 0
        gains[self._with_same_checks(self._among(known))] = 0
        if (most := gains.max(initial=0)) < LEAST_BITS:
            return None
        # Between two causes, a sign of either tells as much. Ask for the likelier's, whatever the rounding.
        return int(self._places[(yes.round(_DIGITS) * (gains > most - 10**-_DIGITS)).argmax()])

    def _with_same_checks(self, known: Flags) -> Flags:
        """ "Is the bearing worn?" and "is it the bearing?" are one check, if most of either's cases have both."""
        same, columns = known.copy(), self._columns
        for column in (known & self._are_findings).nonzero()[0]:
            cases, counts = np.arange(len(self._lengths)).repeat(self._lengths), np.bincount(columns)
            beside = flags(cases[columns == column], len(self._lengths))[cases]
            shared = np.bincount(columns[beside], minlength=len(same))
            same |= (2 * shared > np.minimum(counts, counts[column])) & self._are_findings
        return same

    def _among(self, signs: Collection[Sign]) -> Flags:
        places = self._signs.places
        return flags([places[sign[:2]] for sign in signs if sign[:2] in places], len(places))[self._places]


def _plainness(words: str) -> tuple[bool, int]:
    """The shortest, but 响 alone reads badly beside 异响."""
    return len(words) < 2, len(words)


def _entropy(yes: Floats) -> Floats:
    bits: Floats = -yes * np.log2(yes) - (1 - yes) * np.log2(1 - yes)
    return bits
