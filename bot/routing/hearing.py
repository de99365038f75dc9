"""One message, with what the site makes of it. Each look is taken only if a decision needs it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from actions.knowledge import Knowledge
from bot.routing.reading import TECHNICAL, Reading
from graph.assets import Mention
from nlu_models.annotation import Annotation


@dataclass(frozen=True)
class Heard:
    text: str
    reading: Reading
    knowledge: Knowledge

    def has(self, *classes: str) -> bool:
        """Any of them."""
        return not self.reading.classes.isdisjoint(classes)

    @cached_property
    def annotation(self) -> Annotation:
        return self.knowledge.annotate(self.text)

    @cached_property
    def mentions(self) -> list[Mention]:
        return self.knowledge.assets_in(self.text)

    @cached_property
    def to_history(self) -> Literal["question", "known words", "strange words"]:
        """What the history grammar makes of it. That is slow, and slow to load."""
        from actions.history.reading.recognising import recognised

        return recognised(self.text, self.knowledge)

    @property
    def describes_fault(self) -> bool:
        return any(fault.part for fault in self.annotation.faults)

    @property
    def names_equipment(self) -> bool:
        return any(span.label in ("part", "failure", "code", "asset", "model") for span in self.annotation.spans)

    @property
    def is_technical(self) -> bool:
        return self.has(*TECHNICAL) or bool(self.mentions)

    @property
    def is_like_a_case(self) -> bool:
        """As slow as a diagnosis, so it is asked last."""
        return bool(self.knowledge.diagnose(self.text).answers)
