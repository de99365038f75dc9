"""Weighs what the asker has told since describing the fault, and picks the next question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from graph.building.signs import Sign, check_signs, denied_signs, symptom_signs
from graph.index import Index
from graph.ranking.ranker import Ranking
from graph.ranking.sparse import Flags, Floats, largest
from graph.sign_rates import Rates
from nlu_models.annotation import Annotation
from nlu_models.normalise import language

MOST_QUESTIONS = 3
MOST_RIVALS = 5
# A first cause that is this many times likelier than the second needs no question.
CLEAR_LEAD = 15
# Nor is a cause that is this many times less likely than the first worth a question.
OUT_OF_THE_RACE = 30
# A repair can fail although the cause was the right one, so it keeps this much of the least likely rival's chance.
LEFT_WHEN_TRIED = 0.5


@dataclass(frozen=True, slots=True)
class Told:
    """What the asker has added to the description of a fault."""

    yes: tuple[Sign, ...] = ()
    no: tuple[Sign, ...] = ()
    unknown: tuple[Sign, ...] = ()
    tried: tuple[str, ...] = ()  # causes
    asset: str = ""  # named before, or in other words than the log's
    sound: tuple[str, ...] = ()  # parts that were found in order, or were seen to in vain

    @property
    def asked(self) -> tuple[Sign, ...]:
        return (*self.yes, *self.no, *self.unknown)

    def clearing(self, parts: Sequence[str]) -> Told:
        return replace(self, sound=tuple(dict.fromkeys((*self.sound, *parts))))

    def answering(self, sign: Sign, answer: str) -> Told:
        if answer == "yes":
            return replace(self, yes=(*self.yes, sign))
        return replace(self, no=(*self.no, sign)) if answer == "no" else replace(self, unknown=(*self.unknown, sign))


NOTHING_TOLD = Told()


def narrowed(
    index: Index,
    ranking: Ranking,
    chances: Floats,
    texts: Sequence[Annotation],
    told: Told,
    has_model: bool,
    visible: Flags | None,
) -> tuple[Floats, Sign | None]:
    """`visible` flags the cases whose wording the question may use. None allows all."""
    no = (*told.no, *index.signs.culprits(told.sound))
    if told.yes or no or told.tried:
        out = np.array([index.causes[cause] in told.tried for cause in ranking.causes])
        if told.yes or no:
            rates = Rates(index.signs, index.ranker, ranking.causes, ranking.likeness)
            chances, out = rates.given(chances, told.yes, no), out | rates.ruled_out(no)
        chances = _after_trying(chances, out) if out.any() else chances
    rivals = largest(chances, MOST_RIVALS)
    if len(told.asked) >= MOST_QUESTIONS or len(rivals) < 2 or chances[rivals[0]] > CLEAR_LEAD * chances[rivals[1]]:
        return chances, None
    rivals = rivals[chances[rivals] * OUT_OF_THE_RACE > chances[rivals[0]]]
    tried = (Sign("cause", cause, "") for cause in told.tried)
    known = [*symptom_signs(texts), *check_signs(texts), *denied_signs(texts), *no, *tried, *_reworded(told.asked)]
    spoken = language(texts[0].text)
    rates = Rates(index.signs, index.ranker, ranking.causes[rivals], ranking.likeness)
    place = rates.most_telling(chances[rivals], known, has_model, spoken)
    return chances, None if place is None else index.signs.sign(place, spoken, visible)


def _reworded(asked: Sequence[Sign]) -> Iterator[Sign]:
    """After "is the pressure low?", neither "is it low?" nor "is it the pressure?" sounds like a new question."""
    for sign in asked:
        yield sign
        if sign.kind in ("fault", "check"):
            part, _, failure = sign.concept.rpartition("/")
            yield from (sign._replace(kind="fault"), sign._replace(kind="check"))
            yield from (Sign("part", part, ""), Sign("failure", failure, ""))


def _after_trying(chances: Floats, tried: Flags) -> Floats:
    """The others, and "none of these", share what the tried causes lose."""
    others = np.sort(chances[~tried])[::-1][:3]
    left = LEFT_WHEN_TRIED * np.minimum(chances, others.min(initial=1))
    after: Floats = np.where(tried, np.minimum(left, chances / 10), chances)
    return after / (1 - float((chances - after).sum()))
