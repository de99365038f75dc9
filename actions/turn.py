"""What all actions share: reading the message from Rasa's tracker, and handing the reply back."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Literal

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from actions.asker import Asker, Role
from actions.desk import Desk, OpenDesk
from actions.knowledge import Knowledge
from actions.mentions import is_identifier
from actions.refusal import needs_role
from actions.reply import Reply
from actions.wording import Language, Wording, wording
from nlu_models.normalise import language

Response = Literal["yes", "no", "unknown"] | int  # a number counts from 1
_BORROWED = ("ok", "no", "yes")


@dataclass(frozen=True, slots=True)
class Turn:
    text: str
    words: Wording  # in the asker's language
    slots: Mapping[str, Any]
    asker: Asker
    now: datetime  # naive, on the site's clock
    desk: Desk
    remember: dict[str, Any] = field(default_factory=dict)  # slots to set

    @property
    def knowledge(self) -> Knowledge:
        return self.desk.knowledge

    def say(self, phrase: str, **values: object) -> Reply:
        return Reply(self.words.say(phrase, **values), self.words.language)

    def expect(self, intent: str, **asked: object) -> None:
        """A yes, no, don't know or number in the next message goes to that intent's `answered`, with `asked`."""
        self.remember["awaiting"] = {"intent": intent, **asked}


class ReplyAction(Action, ABC):
    intent: ClassVar[str]
    needs: ClassVar[Role] = Role.COLLEAGUE
    is_aside: ClassVar[bool] = False  # the bot's open question stays open, and the subject stays the same

    def __init__(self, open_desk: OpenDesk) -> None:
        self._open_desk = open_desk

    def name(self) -> str:
        return f"action_{self.intent}"

    def claims(self, text: str, slots: Mapping[str, Any]) -> bool:
        """Whether the text is surely for this action, as a fixed command is. Asked of every message, so be quick."""
        return False

    def is_quick(self, slots: Mapping[str, Any]) -> bool:
        """Whether it takes a few milliseconds at any size of log, and could be run twice without harm."""
        return False

    @abstractmethod
    def reply(self, turn: Turn) -> Reply: ...

    def answered(self, turn: Turn, response: Response, asked: Mapping[str, Any]) -> Reply:
        """For an action that calls `Turn.expect`."""
        return self.reply(turn)

    def moving_on(self) -> dict[str, Any]:
        """The slots that a turn of this action sets, unless it says otherwise."""
        return {} if self.is_aside else {"awaiting": None, "picked": None, "subject": self.intent}

    # Rasa's executor takes a plain function as well as a coroutine, and the stores block.
    def run(  # type: ignore[override]
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Mapping[str, Any]
    ) -> list[dict[str, Any]]:
        text, metadata = tracker.latest_message.get("text") or "", tracker.latest_message["metadata"]
        asker, now = Asker.from_json(metadata["asker"]), datetime.fromisoformat(metadata["now"])
        spoken = language_of(text, tracker.slots)
        remember = {"language": spoken} | self.moving_on()
        turn = Turn(text, wording(spoken), tracker.slots, asker, now, self._open_desk(asker, now), remember)
        reply = self.reply(turn) if asker.role >= self.needs else refusal(turn, self.needs)
        dispatcher.utter_message(**reply.to_message())
        return [SlotSet(name, value) for name, value in remember.items()]


class QuickAction(ReplyAction):
    def is_quick(self, slots: Mapping[str, Any]) -> bool:
        return True


def refusal(turn: Turn, needed: Role) -> Reply:
    return turn.say(needs_role(needed))


def language_of(text: str, slots: Mapping[str, Any]) -> Language:
    """A message such as "E305", "DEMO-17" or "ok" has no language, and is answered in that of the one before."""
    shown = None if is_identifier(text) or text.strip(" .!").lower() in _BORROWED else language(text)
    return shown or slots.get("language") or "en"
