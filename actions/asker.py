"""Who is asking, and what they may see and do. Every right is decided here."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Self, TypedDict

from actions.learning.telling.costs import mask_sums
from graph.case import Case
from graph.labels import normalise_label

_FREE_TEXT_FIELDS = ("symptom", "check", "cause", "repair", "narrative", "spares")


class Role(IntEnum):
    OUTSIDER = 0  # has no role, at a site that limits people to workshops
    COLLEAGUE = 1  # has no role
    TECHNICIAN = 2
    SUPERVISOR = 3
    ADMINISTRATOR = 4


def is_workshop_visible(workshop: str, workshops: frozenset[str] | None) -> bool:
    """Spellings that the log treats as one label, such as Paint and PAINT, are one workshop. None allows all."""
    return workshops is None or workshop in workshops or normalise_label(workshop) in map(normalise_label, workshops)


class Rights(TypedDict):
    """A person's rights when something was composed for them. It is stored with replies and conversations."""

    person: str
    role: int
    workshops: list[str] | None


@dataclass(frozen=True, slots=True)
class Asker:
    person: str  # "channel:id", which is also the address of their direct chat
    chat: str  # where they asked
    role: Role
    workshops: frozenset[str] | None = None  # None for all
    name: str = ""
    writes: bool = True  # False where nothing may be changed, as in `faultbot ask`

    @property
    def in_group(self) -> bool:
        return self.chat != self.person

    @property
    def sees_cost(self) -> bool:
        return self.role >= Role.SUPERVISOR

    @property
    def sees_totals(self) -> bool:
        """Figures that are not about particular assets."""
        return self.role >= Role.SUPERVISOR

    @property
    def needs_approval(self) -> bool:
        return self.role < Role.TECHNICIAN

    @property
    def listed_workshops(self) -> list[str] | None:
        """As they are stored and sent."""
        return None if self.workshops is None else sorted(self.workshops)

    @property
    def rights(self) -> Rights:
        return {"person": self.person, "role": int(self.role), "workshops": self.listed_workshops}

    def has_rights(self, rights: Rights) -> bool:
        """Return whether this asker may see all that could be seen with `rights`."""
        if self.role < rights["role"]:
            return False
        return self.workshops is None if rights["workshops"] is None else all(map(self.sees, rights["workshops"]))

    def sees(self, workshop: str) -> bool:
        return is_workshop_visible(workshop, self.workshops)

    def can_see_cost_here(self, in_private: bool = False) -> bool:
        """Return whether the reply may hold cost. `in_private` means that it goes to the asker's direct chat."""
        return self.sees_cost and (in_private or not self.in_group)

    def shown(self, case: Case, in_private: bool = False) -> Case:
        """Without its cost, unless they may see that here. `in_private`: the reply goes to their direct chat."""
        if self.can_see_cost_here(in_private):
            return case
        # A column that we have no field for may be a second cost, and a repair as it was told holds its sums.
        texts: dict[str, Any] = {name: mask_sums(getattr(case, name)) for name in _FREE_TEXT_FIELDS}
        return replace(case, cost=None, other=(), **texts)

    def to_json(self) -> list[Any]:
        return [self.person, self.chat, int(self.role), self.listed_workshops, self.name, self.writes]

    @classmethod
    def from_json(cls, values: list[Any]) -> Self:
        person, chat, role, workshops, name, writes = values
        return cls(person, chat, Role(role), None if workshops is None else frozenset(workshops), name, writes)
