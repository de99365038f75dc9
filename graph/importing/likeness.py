"""How much a stored case and a row say the same."""

from dataclasses import dataclass, field
from datetime import datetime

from rapidfuzz import fuzz

from graph.case import Case, has_clock
from graph.importing.merging import CONTENT, Layout, aligned, is_rougher, without_moved
from graph.reading.mapping import TEXT_FIELDS

# What a field adds when it agrees, and when it conflicts. When, where and what was seen make the case;
# the rest is filled in and corrected later.
_WEIGHTS = {
    "reported": (2, -3),
    "asset": (1, -2),
    "workshop": (0, -2),
    "lead": (2, -2),
    "check": (1, 0),
    "cause": (1, -1),
    "repair": (1, -1),
    "narrative": (1, -1),
    "cost": (1, 0),
}
_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")
_TEXTS = ("lead", *TEXT_FIELDS)
_SETTING = ("reported", "asset", "workshop")


@dataclass(slots=True)
class Likeness:
    """Of the fields that both fill, leaving out the id. The lead is the symptom, or else the narrative."""

    score: int = 0
    same: set[str] = field(default_factory=set)
    reworded: set[str] = field(default_factory=set)
    conflicts: set[str] = field(default_factory=set)

    @property
    def shares_text(self) -> bool:
        return not (self.same | self.reworded).isdisjoint(_TEXTS)

    @property
    def same_setting(self) -> bool:
        return self.conflicts.isdisjoint(_SETTING)

    @property
    def same_story(self) -> bool:
        return self.shares_text and self.same_setting and (self.conflicts | self.reworded).isdisjoint(_TEXTS)

    @property
    def only_completed(self) -> bool:
        return self.same_story and not self.conflicts


def compare(old: Case, new: Case, layout: Layout) -> Likeness:
    new = aligned(old, new, layout)
    kept = without_moved(old, new, layout)
    likeness = Likeness()
    if any(getattr(kept, name) != getattr(old, name) for name in TEXT_FIELDS):
        likeness.same.add("lead")
        likeness.score += _WEIGHTS["lead"][0]
    before, now = _facts(kept), _facts(new)
    for name in before.keys() & now.keys():
        first, second = before[name], now[name]
        gain, loss = _WEIGHTS.get(name, (0, 0))
        if _agree(first, second, layout):
            likeness.same.add(name)
            likeness.score += gain + (name == "reported" and first == second and has_clock(first))
        elif name in _TEXTS and _reworded(str(first), str(second)):
            likeness.reworded.add(name)
            likeness.score += name == "lead"
        else:
            likeness.conflicts.add(name)
            likeness.score += loss
    return likeness


def lead(case: Case) -> str:
    return case.symptom or case.narrative


def squeezed(text: str) -> str:
    """Saving a file again changes spaces, line breaks and quotation marks."""
    return "".join((text if text.isascii() else text.translate(_STRAIGHT)).split()).casefold()


def _facts(case: Case) -> dict[str, object]:
    facts = {name: getattr(case, name) for name in CONTENT if name != "id"}
    facts["lead"] = facts.pop("symptom") or facts.pop("narrative")
    facts |= {f"other {header}": cell for header, cell in case.other}
    return {name: value for name, value in facts.items() if value}  # a cost of 0 is one not yet booked


def _agree(first: object, second: object, layout: Layout) -> bool:
    if first == second:
        return True
    if isinstance(first, datetime) and isinstance(second, datetime):
        swapped = layout.corrected and first.day <= 12 and first.replace(month=first.day, day=first.month) == second
        return swapped or is_rougher(first, second) or is_rougher(second, first)
    if isinstance(first, float) and isinstance(second, float):
        return abs(first - second) < 0.0051
    fewer, more = sorted((set(str(each).split("\n")) for each in (first, second)), key=len)
    return fewer <= more or squeezed(str(first)) == squeezed(str(second))


def _reworded(first: str, second: str) -> bool:
    shorter, longer = sorted((squeezed(first)[:2000], squeezed(second)[:2000]), key=len)
    return shorter.rstrip(".。") in longer or fuzz.ratio(shorter, longer) >= 85
