"""The dialogue with a memory: where every channel hands in its messages."""

from dataclasses import dataclass, replace
from functools import partial

from actions.asker import Asker, Role
from actions.learning.record import FIXED_COMMAND
from actions.references import place_in
from actions.reply import Reply
from bot.desks import Desks
from bot.dialogue import Dialogue, Outcome, plain_reply
from bot.memory import memory_in
from bot.message import Message
from bot.state.protocol import Slots
from bot.watch.subscriptions import Subscriptions
from nlu_models.normalise import fold

# These go on with the last subject. With nothing recalled they would get "there is no more", which may be untrue.
_FOLLOWING_ON = ("more", "answer", "tried")
# Where people are limited to workshops, these are never answered in a group.
_NOT_FOR_ALL = ("history", "case", "review")
# These show nothing of the log, or only what the group itself is subscribed to.
_PUBLIC = ("greet", "help", "other", "subscribe", "unsubscribe")
# These refer to a listed cause if the text has a list position.
_POSITIONAL = ("repair", "record", "other")
_RIGHTS = "rights"
_RESTORE_ID = "restore id"
_LEGACY_WORKSHOPS = "seen with"  # what earlier versions stored in place of the rights


@dataclass(frozen=True, slots=True)
class Call:
    """A message, with who sent it and what their conversation remembers."""

    message: Message
    asker: Asker
    slots: Slots
    is_recalled: bool
    is_mixed_company: bool
    is_group_cleared: bool  # the whole group may see the asker's workshops
    restore_id: str
    is_stale: bool  # its slots were dropped, because they date from before the latest restore


class Conversations:
    def __init__(self, desks: Desks) -> None:
        self.dialogue = _dialogue(desks)
        self._desks = desks
        self._memory = memory_in(desks.state)

    def reply(self, message: Message) -> Reply:
        call = self.take(message)
        if isinstance(call, Reply):
            return call
        return self.conclude(call, self.respond(call))[1]

    def respond(self, call: Call) -> Outcome:
        respond = self.dialogue.respond
        if call.message.quote:
            respond = partial(respond, quote=call.message.quote)
        return respond(call.message.text, call.slots, call.asker)

    def take(self, message: Message) -> Call | Reply:
        """A reply where the message can go no further. It changes nothing."""
        recalled = self._memory.recall(message.conversation)
        slots: Slots = {"language": message.language or self._desks.settings.language} | (recalled or {})
        if message.unreadable:
            return plain_reply("unreadable", "", slots)
        try:
            asker = self._desks.people.asker(message)
            is_mixed_company = asker.in_group and self._desks.people.has_limits()
            is_group_cleared = is_mixed_company and self._is_group_cleared(asker)
            restore_id = self._desks.site.get_restore_id()
        except Exception as error:
            return self.dialogue.apology(error, message.text, slots)
        # What is remembered may need a role or a workshop that they have lost.
        workshops = slots.pop(_LEGACY_WORKSHOPS, asker.listed_workshops)
        is_stale = slots.pop(_RESTORE_ID, "") != restore_id and bool(recalled)
        if is_stale or not asker.has_rights(slots.pop(_RIGHTS, None) or {**asker.rights, "workshops": workshops}):
            slots = {"language": slots["language"]}
        return Call(
            message, asker, slots, recalled is not None, is_mixed_company, is_group_cleared, restore_id, is_stale
        )

    def conclude(self, call: Call, outcome: Outcome) -> tuple[str, Reply]:
        """Keeps what the turn remembers. Gives the intent, and the reply."""
        intent, reply, slots = outcome
        if not call.is_recalled and intent in _FOLLOWING_ON:
            return intent, plain_reply("failed_to_recall", call.message.text, slots)
        rights = call.asker.rights
        metadata = {_RIGHTS: rights, _RESTORE_ID: call.restore_id}
        if call.is_stale and _refers_to_earlier_turn(intent, call.message.text):
            self._memory.keep(call.message.conversation, call.slots | metadata)
            return intent, plain_reply("stale_after_restore", call.message.text, slots)
        self._memory.keep(call.message.conversation, slots | metadata)
        is_public = not reply.cards and (slots.get("subject") if intent == "answer" else intent) in _PUBLIC
        if call.is_mixed_company and call.asker.role > Role.OUTSIDER:
            topic = slots.get("subject") if intent in _FOLLOWING_ON else intent
            if topic in _NOT_FOR_ALL or not (is_public or call.is_group_cleared):
                reply = replace(reply, private=True)
        if reply.private and call.asker.in_group:  # its buttons and questions will be answered in the direct chat
            direct_chat = Message(call.asker.person, call.asker.person, "")
            self._memory.keep(direct_chat.conversation, slots | metadata)
        if is_public and not reply.private:
            return intent, reply
        return intent, replace(reply, rights=rights, restore_id=call.restore_id)

    def _is_group_cleared(self, asker: Asker) -> bool:
        """Return whether each of the asker's workshops is subscribed to by the group, or open to all limited people."""
        if asker.workshops is None:
            return False
        limits = [person.workshops for person in self._desks.people.all() if person.workshops is not None]
        subscriptions = Subscriptions(self._desks.site.store.ledger)
        subscribed = {
            each.place.name
            for each in subscriptions.of(asker.chat)
            if each.place.kind == "workshop" and (holder := subscriptions.holder(each)) and holder.sees(each.place.name)
        }
        return asker.workshops <= subscribed | asker.workshops.intersection(*limits)


def _refers_to_earlier_turn(intent: str, text: str) -> bool:
    if intent in _POSITIONAL:
        return bool(place_in(text) or FIXED_COMMAND.fullmatch(fold(text).strip()))
    return intent in _FOLLOWING_ON


def _dialogue(desks: Desks) -> Dialogue:
    if not desks.settings.rasa.url:
        return Dialogue(desks)
    from bot.rasa.dialogue import RasaDialogue  # it loads aiohttp, which `faultbot chat` has no other use for

    return RasaDialogue(desks, desks.settings.rasa.url)
