"""One turn of the conversation, in-process: find the intent, run its rule's action, keep the slots that it sets."""

from contextlib import suppress
from contextvars import ContextVar
from datetime import datetime
from typing import Any, NamedTuple

from rasa_sdk import Tracker
from rasa_sdk.executor import CollectingDispatcher

from actions.asker import Asker
from actions.catalogue import all_actions
from actions.desk import Desk
from actions.reply import Reply
from actions.turn import language_of
from actions.wording import wording
from bot.desks import Desks, SiteDesk
from bot.failure_log import FailureLog
from bot.limits import MOST_CHARACTERS
from bot.people import LOCAL
from bot.rasa_files import read_conversation
from bot.readings.store import ReadingsUnavailableError
from bot.routing.lessons import lessons_in
from bot.routing.quotes import NEW_SUBJECT, route_quote
from bot.routing.router import Router
from bot.slot_migration import migrate_cause_keys
from bot.state.protocol import Slots
from nlu_models.errors import UserError

Json = dict[str, Any]

_LONGEST_QUICK = 500  # characters
# The router and the action share a desk, and so one look at the store. Rasa's interface has no place to pass it.
_DESK: ContextVar[Desk] = ContextVar("desk")


class Outcome(NamedTuple):
    intent: str
    reply: Reply
    slots: Slots


class Dialogue:
    """Safe to call from several threads."""

    def __init__(self, desks: Desks) -> None:
        conversation = read_conversation()
        actions = {action.name(): action for action in all_actions(lambda asker, now: _DESK.get())}
        action_for = {intent: actions[name] for intent, name in conversation.rules.items()}
        # An answer to the bot's own question has the first claim on a message.
        self._action_for = {"answer": action_for["answer"]} | action_for
        self._router = Router(lessons_in(desks.site.home))
        self._domain = conversation.domain
        self._desks = desks
        self._failures = FailureLog()

    def respond(
        self, text: str, slots: Slots, asker: Asker = LOCAL, now: datetime | None = None, quote: str = ""
    ) -> Outcome:
        slots, desk = self._filled(slots), self._desks.open(asker, now or self._desks.now())
        if len(text) > MOST_CHARACTERS:
            return Outcome("other", plain_reply("too_long", text, slots), slots)
        intent = "other"
        try:
            slots = migrate_cause_keys(slots, desk)
            intent, is_command = self._intent(text, slots, desk)
            if quote and not is_command and (routed := route_quote(text, quote, slots, self._router, desk.knowledge)):
                if len(routed[1]) > MOST_CHARACTERS:
                    return Outcome("other", plain_reply("too_long", routed[1], slots), slots)
                # As a command, so that Rasa cannot give the quote another intent.
                (intent, text), is_command, slots = routed, True, slots | NEW_SUBJECT
            return self._outcome(intent, is_command, text, slots, desk)
        except Exception as error:
            return Outcome(intent, self.apology(error, text, slots), slots)

    def respond_at_once(self, text: str, slots: Slots, asker: Asker) -> Outcome | None:
        """None for a turn that could take time, or that fails. It is then for `respond`, and nothing has changed."""
        with suppress(Exception):
            if len(text) <= _LONGEST_QUICK and (advisor := self._desks.site.at_hand()):
                slots, desk = self._filled(slots), SiteDesk(self._desks, asker, self._desks.now(), advisor)
                slots = migrate_cause_keys(slots, desk)
                intent, is_command = self._intent(text, slots, desk)
                if self._action_for[intent].is_quick(slots):
                    return self._outcome(intent, is_command, text, slots, desk)
        return None

    def apology(self, error: Exception, text: str, slots: Slots) -> Reply:
        self._failures.note("Could not answer a message", error)
        if isinstance(error, ReadingsUnavailableError):
            return plain_reply("failed_readings", text, slots)
        return plain_reply("failed_away" if isinstance(error, UserError) else "failed", text, slots)

    def _filled(self, slots: Slots) -> Slots:
        language = slots.get("language") or self._desks.settings.language
        return dict.fromkeys(self._domain["slots"]) | slots | {"language": language}

    def _intent(self, text: str, slots: Slots, desk: Desk) -> tuple[str, bool]:
        """And whether the text is a fixed command."""
        claimed = next((name for name, action in self._action_for.items() if action.claims(text, slots)), None)
        return claimed or self._router.intent(text, slots, desk.knowledge), claimed is not None

    def _outcome(self, intent: str, is_command: bool, text: str, slots: Slots, desk: SiteDesk) -> Outcome:
        metadata = {"asker": desk.asker.to_json(), "now": desk.now.isoformat()}
        message = {"text": text, "intent": {"name": intent}, "entities": [], "metadata": metadata}
        opened = _DESK.set(desk)
        try:
            reply, events = self._act(message, slots, is_command)
        finally:
            _DESK.reset(opened)
        changed = {event["name"]: event["value"] for event in events if event["event"] == "slot"}
        return Outcome(intent, reply, slots | changed)

    def _act(self, message: Json, slots: Slots, is_command: bool) -> tuple[Reply, list[Json]]:
        tracker = Tracker("", slots, message, [], False, None, {}, "action_listen")
        dispatcher = CollectingDispatcher()
        events = self._action_for[message["intent"]["name"]].run(dispatcher, tracker, self._domain)
        return Reply.from_message(dispatcher.messages[0]), events


def plain_reply(phrase: str, text: str, slots: Slots) -> Reply:
    words = wording(language_of(text[:MOST_CHARACTERS], slots))
    return Reply(words.say(phrase, limit=MOST_CHARACTERS), words.language)
