"""Turns a stored message into letters in the outbox."""

import logging
from collections.abc import Awaitable, Callable

from actions.reply import Reply
from actions.turn import language_of
from actions.wording import Language, wording
from bot.delivery.letter import addressed
from bot.delivery.worker import Worker, log_surprise
from bot.limits import MOST_CHARACTERS
from bot.message import Message
from bot.state.protocol import Entry, Job

log = logging.getLogger(__name__)

Answer = Callable[[Message], Awaitable[Reply]]

MOST_TURNS = 5  # a turn is run again only if its worker died, so this stops a message that kills workers


class Answerer:
    def __init__(self, worker: Worker, answer: Answer, language: Language) -> None:
        self._worker = worker
        self._answer = answer
        self._language = language

    async def handle(self, job: Job) -> None:
        message = Message(**job.body["message"])
        if job.body["tries"] >= MOST_TURNS:
            log.error("Gave up on a message from %r: it was begun %d times, and never ended", job.lane, MOST_TURNS)
            reply = self._apology(message)
        elif await self._worker.insist(self._begin, job, message.conversation):
            reply = await self._reply(message)
        else:
            return
        await self._worker.insist(self._worker.state.queues.finish, job, _letters(message, reply))

    def _begin(self, job: Job, conversation: str) -> bool:
        """A turn that is run again starts from the same slots, so "more" does not skip a page."""
        state = self._worker.state
        slots = job.body["slots"] if job.body["tries"] else state.slots(conversation)
        is_ours = state.queues.amend(job, job.body | {"slots": slots, "tries": job.body["tries"] + 1})
        if is_ours and job.body["tries"]:
            state.save_slots(conversation, slots)
        return is_ours

    async def _reply(self, message: Message) -> Reply:
        try:
            return await self._answer(message)
        except Exception as error:
            log_surprise("Could not answer a message", error)
            return self._apology(message)

    def _apology(self, message: Message) -> Reply:
        language = language_of(message.text[:MOST_CHARACTERS], {"language": message.language or self._language})
        return _saying("failed", language)


def _letters(message: Message, reply: Reply) -> list[Entry]:
    if reply.private and message.chat != message.person:
        notice = _saying("sent_privately", reply.language)
        return [addressed(message.person, reply, {}), addressed(message.chat, notice, message.thread)]
    return [addressed(message.chat, reply, message.thread)]


def _saying(phrase: str, language: Language) -> Reply:
    return Reply(wording(language).say(phrase), language)
