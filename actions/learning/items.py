"""What a site's journal holds."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from actions.wording import Language
from graph.case import Case

Status = Literal["waiting", "saved", "undone", "rejected"]


@dataclass(frozen=True, slots=True)
class SafetyNote:
    number: int
    asset: str  # its id; empty for a part on any asset
    part: str  # as it was typed; empty for the whole asset
    text: str
    by: str


@dataclass(frozen=True, slots=True)
class Record:
    """A case that was told in chat, and what became of it."""

    case: Case
    person: str
    time: datetime
    status: Status
    language: Language  # the person's
    needed_approval: bool
    is_news: bool = True  # False where the call that gave it found it so already
    order_label: str = ""  # the case into which it is merged, if the asker may see that


class CasePair(NamedTuple):
    """A repair recorded in chat, and a work order or another record that may be the same job."""

    record: Case
    order: Case


@dataclass(frozen=True, slots=True)
class Question:
    """Unanswered questions that say the same thing."""

    text: str  # its commonest wording
    count: int
    last: datetime


def record_id(number: int) -> str:
    return f"CHAT-{number}"


def case_json(case: Case) -> dict[str, Any]:
    times = {"reported": case.reported and case.reported.isoformat(), "finished": None}
    return asdict(case) | times | {"other": [list(pair) for pair in case.other]}


def json_case(values: Mapping[str, Any]) -> Case:
    reported = values["reported"] and datetime.fromisoformat(values["reported"])
    return Case(**{**values, "reported": reported, "other": tuple(map(tuple, values["other"]))})
