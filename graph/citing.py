"""Fetches from the store what backs each cause: its cases, its repairs, and the log's own words for them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from graph.answer import Answer, Held, Repair
from graph.building.phrases import unplaced
from graph.holding import Holding
from graph.model import Evidence, Neighbour, Node
from graph.picking import Choice, Workshops
from graph.shelf import CaseFile, Shelf
from nlu_models.analyser import Analyser
from nlu_models.normalise import language

MOST_REPAIRS = 3
CASES_PER_REPAIR = 3
# What is assumed of a repair before its own record is known, and how many cases that counts as.
USUALLY_HELD, DOUBT = 0.8, 3
_LANGUAGE_SAMPLE = 80
_SPARES_SEPARATORS = re.compile(r"\s*[,，;；、\n]\s*")


class Citer:
    def __init__(self, shelf: Shelf, analyser: Analyser, holding: Holding) -> None:
        self._shelf = shelf
        self._unplaced = lru_cache(20_000)(lambda text: unplaced(analyser.annotate(text)))
        self._held = lru_cache(20_000)(holding.of)

    def cite(self, choices: Sequence[Choice], workshops: Workshops) -> tuple[Answer, ...]:
        evidence = self._shelf.repairs.of(choice.cause for choice in choices)
        examples = [n for found in evidence.values() for mend in self._best_repairs(found) for n in mend.examples[:1]]
        files = self._shelf.files.of([*examples, *(number for choice in choices for number in choice.cases)])
        if workshops is not None:
            files = {number: file for number, file in files.items() if file.stored.case.workshop in workshops}
        seen = _CaseFiles(files, self._unplaced, self._held)
        # Causes and cases can be missing if an import has ended since they were chosen.
        answers = (seen.answer(choice, evidence[choice.cause]) for choice in choices if choice.cause in evidence)
        return tuple(answer for answer in answers if answer.cases)

    def _best_repairs(self, found: Evidence) -> Sequence[Neighbour]:
        def worth(mend: Neighbour) -> float:
            return mend.cases * _trust(self._held(found.cause.key, mend.node.key))

        many = len(found.neighbours) > MOST_REPAIRS
        return sorted(found.neighbours, key=worth, reverse=True)[:MOST_REPAIRS] if many else found.neighbours


def _trust(held: Held | None) -> float:
    """Squared, so that a repair that holds goes before a commoner one that mostly does not."""
    held = held or Held(0, 0, 0)
    return ((held.held + DOUBT * USUALLY_HELD) / (held.judged + held.in_vain + DOUBT)) ** 2


@dataclass(frozen=True, slots=True)
class _CaseFiles:
    files: Mapping[int, CaseFile]
    unplaced: Callable[[str], str]
    held: Callable[[str, str], Held | None]  # by cause and repair

    def answer(self, choice: Choice, evidence: Evidence) -> Answer:
        cited = self._linked(choice.cases, choice.cause)
        mends = [(self._linked(cited, mend.node.key), mend) for mend in self._list_repairs(cited, evidence)]

        def worth(item: tuple[list[int], Neighbour]) -> float:
            near, mend = item
            return (len(near) + mend.cases / evidence.cause.cases) * _trust(self.held(choice.cause, mend.node.key))

        mends.sort(key=worth, reverse=True)
        repairs: dict[str, Repair] = {}
        for near, mend in mends:
            # The repairs of its other cases are of use too, unless the cause is about no part: "worn out".
            numbers = near or (self._readable_examples(mend, cited) if evidence.cause.about else [])
            if numbers and len(repairs) < MOST_REPAIRS:
                repair = self._repair(mend, numbers, choice)
                repairs.setdefault(repair.text, repair)
        return Answer(
            key=choice.cause,
            cause=self._cause_words(cited, evidence.cause) or None,
            probability=choice.probability,
            count=choice.count or evidence.cause.cases,
            cases=tuple(self.files[number].stored for number in cited),
            repairs=tuple(repairs.values()),
        )

    def _list_repairs(self, cited: Sequence[int], evidence: Evidence) -> list[Neighbour]:
        """Return the cause's most frequent repairs, then the other repairs of the cited cases with a count of 0."""
        repairs = {repair.node.key: repair for repair in evidence.neighbours}
        for number in cited:
            if (key := self.files[number].repair_key) and key not in repairs:
                repairs[key] = Neighbour(Node("repair", key, "", 0, ()), 0, ())
        return list(repairs.values())

    def _repair(self, mend: Neighbour, numbers: Sequence[int], choice: Choice) -> Repair:
        numbers = numbers[:CASES_PER_REPAIR]
        cases = tuple(self.files[number].stored for number in numbers)
        spares = [spare for stored in cases for spare in _SPARES_SEPARATORS.split(stored.case.spares) if spare]
        text = self._group_by_wording(numbers, mend.node.key)[0].get_quote()
        named = [self.unplaced(subject.name) for subject in mend.node.about if subject.kind == "part"]
        parts = spares or [name for name in named if name.casefold() in text.casefold()]
        return Repair(
            text,
            None if choice.count else mend.cases or None,
            cases,
            tuple(dict.fromkeys(parts)),
            None if choice.count else self.held(choice.cause, mend.node.key),
        )

    def _readable_examples(self, mend: Neighbour, cited: Sequence[int]) -> list[int]:
        spoken = {self._language(number) for number in cited}
        return [number for number in self._linked(mend.examples, mend.node.key) if self._language(number) in spoken]

    def _language(self, number: int) -> str | None:
        case = self.files[number].stored.case
        return language((case.symptom or case.narrative)[:_LANGUAGE_SAMPLE])

    def _linked(self, numbers: Iterable[int], node: str) -> list[int]:
        return [
            number for number in dict.fromkeys(numbers) if number in self.files and node in self.files[number].words
        ]

    def _cause_words(self, cited: Sequence[int], cause: Node) -> str:
        """Of the names that people gave it, the log's usual one, or else the one with the least detail."""
        named = self._group_by_wording([n for n in cited if self.files[n].stored.case.cause], cause.key)
        plainest = min(
            (group for group in named if group.name),
            key=lambda group: (group.name != cause.name, group.name.isupper(), len(group.name)),
            default=None,
        )
        groups = [plainest] if plainest else self._group_by_wording(cited, cause.key)
        return groups[0].get_title() if groups else ""

    def _group_by_wording(self, numbers: Iterable[int], node: str) -> list[_WordingGroup]:
        """Return the cases' texts for `node`, grouped without positions; the largest non-empty wording is first."""
        texts: dict[str, list[str]] = defaultdict(list)
        for number in numbers:
            text = self.files[number].words[node]
            texts[self.unplaced(text)].append(text)
        groups = (_WordingGroup(*item) for item in texts.items())
        return sorted(groups, key=lambda group: (not group.name, -len(group.texts)))


class _WordingGroup(NamedTuple):
    """Texts of cited cases that differ only in positions, such as "left" and "#2"."""

    name: str  # without the positions
    texts: list[str]

    def get_quote(self) -> str:
        """Return one case's text verbatim, preferring one without a position."""
        return self.name if self.name in self.texts else self.texts[0]

    def get_title(self) -> str:
        """Return the quote, without a leading or trailing position on which the cases disagree."""
        has_several_positions = len({text.casefold() for text in self.texts}) > 1
        is_verbatim = any(self.name in text for text in self.texts)
        return self.name if has_several_positions and is_verbatim else self.get_quote()
