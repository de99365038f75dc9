"""What an id says about which case a row is."""

import re
from collections.abc import Iterable

from graph.case import Case


def id_key(id: str) -> str:
    """Spreadsheets drop leading zeros."""
    return (id.lstrip("0") or "0") if id.isdecimal() else id.casefold()


def same_id(first: str, second: str) -> bool:
    return id_key(first) == id_key(second)


def outranks(first: str, second: str) -> bool:
    """Whether the first is a work order's number, and the second could be a row's."""
    return bool(first) and second.isdecimal() and len(second) < 6 and (len(first) >= 6 or not first.isdecimal())


def counts_from_one(cases: Iterable[Case]) -> bool:
    return any(case.id.isdecimal() and id_key(case.id) in ("0", "1", "2") for case in cases)


def is_distinctive(id: str) -> bool:
    """Another log is likely to have a WO-17, but not a WO2501-0017."""
    return len(re.sub(r"\D", "", id).lstrip("0")) >= 4
