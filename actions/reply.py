"""What the bot says, in a form that every channel can render."""

from dataclasses import dataclass, field
from typing import Any, Self, TypedDict

from actions.asker import Rights
from actions.wording import Language


class Button(TypedDict):
    title: str
    payload: str  # sent back as if typed, so whatever a button does can be typed too


class CaseLink(TypedDict):
    label: str
    number: int  # labels can repeat between logs


class RepairLine(TypedDict):
    text: str
    count: int | None
    case: int  # the number of a case that it mended
    held: str  # its record, in words; empty where the log cannot tell


class Card(TypedDict):
    """One cause, with its evidence."""

    rank: int
    key: str  # an opaque id of the cause
    cause: str | None
    probability: float | None
    count: int
    repairs: list[RepairLine]
    parts: list[str]
    cases: list[CaseLink]
    notes: list[str]  # on safety, in words; shown before the repairs
    flag: str  # such as "tried"


class Attachment(TypedDict):
    """A chart or a spreadsheet, described. It is drawn only when a channel sends it."""

    kind: str  # the module of actions.charts whose `draw` makes it
    name: str  # of the file, in ASCII: it ends in .png or .xlsx
    data: dict[str, Any]  # the drawer's arguments, as JSON


@dataclass(frozen=True, slots=True)
class Reply:
    text: str  # all of it, for a channel that shows only text
    language: Language
    lead: str = ""  # a channel that draws cards shows the lead, the cards and the closing in place of the text
    cards: list[Card] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)  # for programs: the other keys of `ask --json`
    attachments: list[Attachment] = field(default_factory=list)
    closing: str = ""
    private: bool = False  # asked for in a group, it goes to the asker's direct chat
    # Those that it was composed with. It is not delivered or fetched once its person has fewer.
    rights: Rights | None = field(default=None, compare=False)
    restore_id: str = field(default="", compare=False)  # Site.get_restore_id() when its cards were composed

    def to_message(self) -> dict[str, Any]:
        """The arguments of Rasa's `utter_message`."""
        custom = {name: getattr(self, name) for name in self.__slots__ if name not in ("text", "buttons")}
        return {"text": self.text, "buttons": self.buttons, "json_message": custom}

    @classmethod
    def from_message(cls, message: dict[str, Any]) -> Self:
        return cls(text=message["text"], buttons=message["buttons"], **message["custom"])
