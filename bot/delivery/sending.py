"""Sends a letter's parts in order, at the service's pace, and tries again where that may help."""

import asyncio
import json
import logging
import random
from collections.abc import Callable
from dataclasses import asdict, replace

from actions.asker import Rights
from actions.reply import Reply
from bot.delivery.failures import Failures
from bot.delivery.letter import Letter
from bot.delivery.service import Part, Refused, Retry, Service
from bot.delivery.worker import Worker, log_surprise
from bot.state.protocol import Job

log = logging.getLogger(__name__)

MayReceive = Callable[[str, Rights], bool]  # by chat and the rights that a reply was composed with

_SEND_SECONDS = 120
_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 0.5, 60
# A letter is given up only when it is past both.
FEWEST_TRIES, PATIENCE_SECONDS = 8, 60 * 60


class Sender:
    def __init__(self, worker: Worker, service: Service, may_send: Callable[[], bool], may_receive: MayReceive) -> None:
        self._worker = worker
        self._service = service
        self._may_send = may_send
        self._may_receive = may_receive
        self._queues = worker.state.queues
        self._failures = Failures(worker.state)

    async def handle(self, job: Job) -> float | None:
        letter, insist = Letter(**job.body), self._worker.insist
        try:
            if not await self._is_permitted(job.lane, letter):
                log.info(
                    "Dropped a message to %r: its person no longer has the rights that it was composed with", job.lane
                )
                await insist(self._queues.finish, job)
                return None
            if letter.parts is None:
                letter = replace(letter, parts=self._render(letter))
            if not letter.parts:
                await insist(self._queues.finish, job)
            # Stored before any is sent, so that a repeat is the very same part, which WeCom can recognise.
            elif not await insist(self._queues.amend, job, asdict(letter)):
                return None
            while letter.parts:
                wait = await insist(self._wait_for, job.lane)
                if wait or not self._may_send():
                    return await self._postpone(job, letter, wait)
                await self._send(job.lane, letter.parts[0])
                letter = replace(letter, parts=letter.parts[1:], tries=0, reason="")
                if not await insist(self._record, job, letter):
                    break
        except (Retry, Refused) as error:
            await insist(self._count, job.lane)  # it may have arrived for all that
            letter = replace(letter, tries=letter.tries + 1, reason=str(error))
            if isinstance(error, Retry) and (letter.tries < FEWEST_TRIES or letter.age < PATIENCE_SECONDS):
                return await self._postpone(job, letter, _backoff(letter.tries, error.after_seconds))
            await insist(self._failures.record, job, letter)
        return None

    async def _is_permitted(self, chat: str, letter: Letter) -> bool:
        if not (rights := letter.reply.get("rights")):
            return True
        try:
            return await asyncio.to_thread(self._may_receive, chat, rights)
        except Exception as error:
            raise Retry(f"The recipient's rights could not be read ({type(error).__name__}).") from None

    def _render(self, letter: Letter) -> list[Part]:
        try:
            parts = self._service.render(Reply(**letter.reply), letter.thread)
            json.dumps(parts)  # what cannot be stored would block its chat for ever
            return parts
        except Exception as error:
            log_surprise(f"Could not render a reply for {self._service.name}", error)
            raise Refused(f"The reply could not be rendered ({type(error).__name__}). The log says where.") from None

    async def _send(self, chat: str, part: Part) -> None:
        try:
            async with asyncio.timeout(_SEND_SECONDS):
                await self._service.send(chat, part)
        except Retry, Refused:
            raise
        except Exception as error:
            log_surprise(f"Could not send through {self._service.name}", error)
            raise Retry(f"Sending failed ({type(error).__name__}). The log says where.") from None

    def _record(self, job: Job, rest: Letter) -> bool:
        """A kill between the send and the end of this repeats the part."""
        self._count(job.lane)
        return self._queues.amend(job, asdict(rest)) if rest.parts else self._queues.finish(job)

    def _count(self, chat: str) -> None:
        """After the send, so that the service's own count is never ahead of ours."""
        if rates := self._service.rates:
            self._worker.state.tally.mark(chat, max(rate.seconds for rate in rates))

    def _wait_for(self, chat: str) -> float:
        tally = self._worker.state.tally
        return max([0.0, *(rate.seconds - tally.age(chat, rate.parts) for rate in self._service.rates)])

    async def _postpone(self, job: Job, letter: Letter, seconds: float) -> float:
        await self._worker.insist(self._queues.postpone, job, asdict(letter), seconds)
        return seconds


def _backoff(tries: int, asked_seconds: float | None) -> float:
    doubled = min(_FIRST_WAIT_SECONDS * 2.0 ** min(tries - 1, 16), _LONGEST_WAIT_SECONDS)
    # Spread, so that chats which failed together do not all come back together.
    return max(doubled * random.uniform(0.75, 1), min(asked_seconds or 0, PATIENCE_SECONDS))
