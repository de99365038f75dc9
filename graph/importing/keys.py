"""What rows and stored cases are looked up by, so that no row is compared with every case."""

from collections.abc import Hashable, Sequence
from datetime import date
from operator import attrgetter

from graph.case import Case
from graph.importing.ids import id_key
from graph.importing.likeness import lead, squeezed
from graph.importing.merging import BLANK, CONTENT
from graph.importing.pairing import Key
from graph.reading.mapping import TEXT_FIELDS

everything: Key = attrgetter(*CONTENT, "other")
place: Key = attrgetter("file", "row")


def filled_fields(cases: Sequence[Case]) -> frozenset[str]:
    """With "lead" in place of the symptom, or else of the narrative."""
    fields = {name for name in CONTENT if any(value not in BLANK for value in map(attrgetter(name), cases))}
    if any(case.other for case in cases):
        fields.add("other")
    if fields & {"symptom", "narrative"}:
        fields.remove("symptom" if "symptom" in fields else "narrative")
        fields.add("lead")
    return frozenset(fields)


def cells(fields: frozenset[str], by_day: bool) -> Key:
    """These fields, which are named as filled_fields names them."""
    special: dict[str, Key] = {
        "id": by_id,
        "lead": lambda case: squeezed(lead(case)),
        "other": lambda case: frozenset(case.other),
    }
    if by_day:
        special |= {"reported": day, "finished": lambda case: case.finished and case.finished.date()}
    texts = [attrgetter(name) for name in fields if name in TEXT_FIELDS]
    rest = [special.get(name) or attrgetter(name) for name in fields if name not in TEXT_FIELDS]
    return lambda case: (*[part(case) for part in rest], *[squeezed(text(case)) for text in texts])


def by_id(case: Case) -> Hashable:
    return id_key(case.id) if case.id else None


def day(case: Case) -> date | None:
    return case.reported.date() if case.reported else None


def opening(case: Case) -> Hashable:
    return squeezed(lead(case).partition("\n")[0]) or None


def day_and_opening(case: Case) -> Hashable:
    return (day(case), opening(case)) if lead(case) else None


def day_and_asset(case: Case) -> Hashable:
    return (day(case), case.asset) if case.reported else None


def wording(case: Case) -> Hashable:
    return get_lines(case) or None


def get_lines(case: Case) -> frozenset[str]:
    """The lines of text, whichever fields they are in."""
    values = [getattr(case, name) for name in CONTENT] + [cell for _, cell in case.other]
    lines = (line for value in values if isinstance(value, str) for line in value.split("\n"))
    return frozenset(line for line in lines if line[:1].isalpha())


def day_and_wording(case: Case) -> Hashable:
    """The day counts whichever way round it was read."""
    return case.reported and (frozenset((case.reported.day, case.reported.month, case.reported.year)), wording(case))
