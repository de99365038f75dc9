"""What a channel hands in."""

from dataclasses import dataclass, field

from actions.wording import Language


@dataclass(frozen=True, slots=True)
class Message:
    person: str  # "channel:id", vouched for by the channel or a token; also the address of their direct chat
    chat: str  # "channel:id" of the group, or else the same as `person`
    text: str
    language: Language | None = None  # the channel's guess, used until the person shows theirs
    name: str = ""
    window: str = ""  # tells apart one person's conversations in one chat, as REST's sender does
    unreadable: bool = False  # a photo or a file, with no words
    thread: dict[str, str] = field(default_factory=dict)  # the channel's own note of where to answer
    quote: str = ""  # the text of a quoted or forwarded message

    @property
    def conversation(self) -> str:
        return f"{self.person} {self.chat} {self.window}"
