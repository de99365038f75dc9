"""Labelled texts, and the part of them that is held back for judging."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nlu_models.errors import UserError
from nlu_models.normalise import fold
from nlu_models.serving.prediction import Entity

HELD_BACK_ONE_IN = 10


@dataclass(frozen=True, slots=True)
class Example:
    """None means "not labelled", so that head learns nothing from the text. No entities at all is `()`."""

    text: str
    entities: tuple[Entity, ...] | None = None
    category: str | None = None

    @property
    def held_back(self) -> bool:
        """Depends on the text alone, so no version's trial model has seen a text that a later version is judged on."""
        return zlib.crc32("".join(fold(self.text).split()).encode()) % HELD_BACK_ONE_IN == 0


def distinct(examples: Iterable[Example]) -> list[Example]:
    """Without repeats, blank texts and texts that have no label of either kind."""
    return [
        example
        for example in dict.fromkeys(examples)
        if example.text.strip() and (example.entities is not None or example.category is not None)
    ]


def check_enough(examples: Sequence[Example]) -> None:
    tagged = [example for example in examples if example.entities is not None]
    classified = [example for example in examples if example.category is not None]
    if tagged and not any(example.entities for example in tagged):
        raise UserError("No text has an entity, so there is nothing to learn. Mark some spans.")
    if len({example.category for example in classified}) == 1:
        raise UserError(f'Every text has the label "{classified[0].category}". A classifier needs two or more.')
    for kind in filter(None, (tagged, classified)) if examples else [[]]:
        if {example.held_back for example in kind} != {True, False}:
            raise UserError(
                f"{len(kind)} different labelled texts are too few: about one in {HELD_BACK_ONE_IN} must be held back "
                "to judge the model. Give 100 or more."
            )
