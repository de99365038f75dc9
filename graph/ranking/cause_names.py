"""What a cause is called, and whether a question says the same."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from graph.ranking.question import Complaint
from nlu_models.annotation import FAULTY, NO_FAULT

Source = Literal["column", "prose", "symptom"]
# These say that a part was bad, but not how.
_ANY_FAILURE = (frozenset([FAULTY]), frozenset(["replace"]), frozenset(["repair"]))


@dataclass(frozen=True, slots=True)
class CauseName:
    head: str  # the kind of part: "valve"
    terms: frozenset[str]  # the head and all that qualifies it
    action: frozenset[str]  # the failure, or the repair where the log gives no failure
    source: Source  # the best that any of its cases has
    remedy: str  # the verb and the kind of part of its usual repair; empty without one

    def is_stated_by(self, complaint: Complaint) -> bool:
        same_part = complaint.head in self.terms or not (self.terms - {self.head}).isdisjoint(complaint.part)
        return same_part and (self.action in _ANY_FAILURE or not self.action.isdisjoint(complaint.failure))

    def is_ruled_out_by(self, denied: Complaint) -> bool:
        same_failure = denied.failure in _ANY_FAILURE or self.action in _ANY_FAILURE or self.action == denied.failure
        return denied.head == self.head and denied.part <= self.terms and same_failure

    def only_repeats(self, complaint: Complaint) -> bool:
        """Its cases say what the asker said, and nothing of what was found or done."""
        return self.source == "symptom" and (self.head == complaint.head or self.is_stated_by(complaint))

    def restates(self, complaint: Complaint) -> bool:
        """Return whether its cases give only a symptom, with the part and the failure of `complaint`."""
        return self.source == "symptom" and self.head == complaint.head and self.is_stated_by(complaint)

    def adds_nothing_to(self, other: CauseName) -> bool:
        return self.source == "prose" and bool(self.remedy) and (self.head, self.remedy) == (other.head, other.remedy)

    def holds_for(self, recorded: CauseName, complaints: Iterable[Complaint]) -> bool:
        """Whether this is true of a case, although another cause was recorded for it.

        A log words one cause in more ways than fusion dares to join, and a column has room for one of several faults.
        """
        if self.source == "column" and any(map(self.is_stated_by, complaints)):
            return True
        if self.action == recorded.action == {NO_FAULT}:  # neither case found a cause, whether or not it says so
            return True
        if self.remedy and self.remedy == recorded.remedy and not self.terms.isdisjoint(recorded.terms):
            return True
        is_vague = self.source != "column" and self.action in _ANY_FAILURE
        return (
            bool(self.head) and self.head == recorded.head and (is_vague or not self.action.isdisjoint(recorded.action))
        )
