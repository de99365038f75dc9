"""Which node each wording of a case joins."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from graph.building.findings import Findings
from graph.building.fusion import Use, fuse
from graph.building.phrases import Meaning, Phrase
from graph.model import Kind, Link

Precedents = dict[str, str]  # the node that fusion chose for a wording, where that is not simply its own


class Placed(NamedTuple):
    phrase: Phrase
    node: str

    @property
    def kind(self) -> Kind:
        return self.phrase.meaning.kind


@dataclass(frozen=True, slots=True)
class Placement:
    found: Findings
    placed: tuple[Placed, ...]

    def first(self, kind: Kind) -> Placed | None:
        return next((each for each in self.placed if each.kind == kind), None)

    def node(self, kind: Kind) -> str:
        """Empty where the case has none of that kind."""
        return first.node if (first := self.first(kind)) else ""

    def links(self) -> list[Link]:
        once: dict[str, Link] = {}
        for each in self.placed:
            once.setdefault(each.node, Link(self.found.number, each.kind, each.node, each.phrase.text))
        return list(once.values())

    def joining(self, links: Iterable[Link], workshop: str) -> Placement:
        """With the cause and the repair of another case, unless that has since become one about other parts.

        The text of `links` is copied only if their `workshop` is this case's, whose readers may not see any other.
        """
        theirs: dict[Kind, Link] = {link.kind: link for link in links if link.kind in ("cause", "repair")}
        own = [] if self.found.cause_is_symptom else [each for each in self.placed if each.kind in theirs]
        heads = [each.phrase.meaning.head for each in own if each.phrase.meaning.head]
        is_quoted = any(_same_words(each.phrase, theirs[each.kind]) for each in own)
        if heads and not is_quoted and not any(head in link.node for head in heads for link in theirs.values()):
            return self
        case = self.found.stored.case
        own_text = {"cause": case.cause, "repair": case.repair}
        joined = (
            Placed(_plain(kind, link.text if workshop == case.workshop else own_text[kind]), link.node)
            for kind, link in theirs.items()
        )
        return replace(self, placed=(*(each for each in self.placed if each.kind not in theirs), *joined))

    def predicted(self, category: str | None) -> Placement:
        if not category:
            return self
        phrase = replace(_plain("prediction", category), name=category)
        return replace(self, placed=(*self.placed, Placed(phrase, phrase.meaning.key)))

    @property
    def category(self) -> str:
        predicted = self.first("prediction")
        return predicted.phrase.text if predicted else self.found.stored.case.category


def fuse_causes(findings: Sequence[Findings]) -> dict[int, Meaning]:
    """Each case's cause, by case number. Causes are told apart by their repairs and symptoms."""
    caused = [(found, found.cause) for found in findings if found.cause]
    uses = []
    for found, cause in caused:
        neighbours = {term for symptom in found.symptoms for term in symptom.meaning.terms}
        neighbours.update(f"machine {machine}" for machine in found.machines)
        # A cause that was read off its repair cannot be confirmed by that repair.
        implied = found.repair and found.repair.meaning.terms == cause.meaning.terms
        repair = frozenset() if implied else found.remedy
        uses.append(Use(cause.meaning, frozenset(neighbours), repair, not found.cause_has_column))
    return {found.number: meaning for (found, _), meaning in zip(caused, fuse(uses), strict=True)}


def place_together(findings: Sequence[Findings], causes: Mapping[int, str]) -> list[Placement]:
    """Fuses the symptoms, checks and repairs, which are told apart by their causes."""
    placed = {found.number: [Placed(found.cause, causes[found.number])] if found.cause else [] for found in findings}
    for kind in ("symptom", "check", "repair"):
        phrases = [(f.number, phrase) for f in findings for phrase in _others(f) if phrase.meaning.kind == kind]
        uses = [Use(p.meaning, frozenset([causes[number]] if number in causes else [])) for number, p in phrases]
        for (number, phrase), node in zip(phrases, fuse(uses), strict=True):
            placed[number].append(Placed(phrase, node.key))
    return [Placement(found, tuple(placed[found.number])) for found in findings]


def place_alone(found: Findings, precedents: Precedents) -> Placement:
    """Each wording goes where it went before, and a new one has a node of its own."""

    def placed(phrase: Phrase, cause: str) -> Placed:
        return Placed(phrase, _by_precedent(_lookups(found, phrase, cause), precedents))

    causes = [placed(found.cause, "")] if found.cause else []
    cause = causes[0].node if causes else ""
    return Placement(found, (*causes, *(placed(phrase, cause) for phrase in _others(found))))


def precedents_of(placements: Iterable[Placement]) -> Precedents:
    nodes: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for placement in placements:
        cause = placement.node("cause")
        for each in placement.placed:
            lookups = _lookups(placement.found, each.phrase, cause)
            for length in range(1, len(lookups) + 1):
                nodes[lookups[:length]][each.node] += 1
    precedents: Precedents = {}
    for lookups, counts in nodes.items():  # the broader ones come first
        if (node := max(counts, key=counts.__getitem__)) != _by_precedent(lookups, precedents):
            precedents[lookups[-1]] = node
    return precedents


def _by_precedent(lookups: Sequence[str], precedents: Precedents) -> str:
    return next((precedents[lookup] for lookup in reversed(lookups) if lookup in precedents), lookups[0])


def _lookups(found: Findings, phrase: Phrase, cause: str) -> tuple[str, ...]:
    """From broad to narrow. A bare "bearing worn" may be the spindle's on one machine and the motor's on the next."""
    key = phrase.meaning.key
    if phrase.meaning.kind != "cause":
        return key, f"{key}|{cause}"
    named = f"{key}|{phrase.name}"
    repaired = f"{named}|{found.repair.meaning.key if found.repair else ''}"
    return key, named, repaired, f"{repaired}|{found.machines[-1:]}"


def _others(found: Findings) -> Iterator[Phrase]:
    yield from (*found.symptoms, *found.checks)
    if found.repair:
        yield found.repair


def _same_words(phrase: Phrase, link: Link) -> bool:
    return bool(phrase.name) and phrase.name.casefold() in link.text.casefold()


def _plain(kind: Kind, text: str) -> Phrase:
    return Phrase(Meaning(kind, frozenset([text])), text, "")
