"""Letters that could not be sent, kept for an administrator."""

import logging
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace

from bot.delivery.letter import OUTGOING, Letter
from bot.state.protocol import DAY_SECONDS, Job, State

log = logging.getLogger(__name__)

_BOARD = "failures"


@dataclass(frozen=True, slots=True)
class Failure:
    number: int
    chat: str
    letter: Letter


class Failures:
    def __init__(self, state: State) -> None:
        self._state = state

    def record(self, job: Job, letter: Letter) -> None:
        if self._state.boards.pin(f"failed {letter.id}", _BOARD, {"chat": job.lane, "letter": asdict(letter)}):
            log.warning("Could not send to %r, and `faultbot outbox` lists it: %s", job.lane, letter.reason)
        self._state.queues.finish(job)

    def all(self) -> list[Failure]:
        notes = self._state.boards.read(_BOARD)
        return [Failure(number, body["chat"], Letter(**body["letter"])) for number, body in notes]

    def resend(self, failure: Failure) -> None:
        """It joins the end of its chat's lane, without the parts that were sent."""
        old = failure.letter
        self._state.queues.add(f"resent {old.id}", Letter(old.reply, old.thread, old.parts).to(failure.chat))
        self.drop(failure)

    def drop(self, failure: Failure) -> None:
        self._state.boards.unpin(_BOARD, failure.number)

    def collect_strays(self, services: Collection[str], worker: str, stale_seconds: float) -> None:
        """Letters for a service that this worker lacks. Another may have it, so they are left for a day."""
        queues = self._state.queues
        for queue in queues.lengths():
            service = queue.removeprefix(OUTGOING)
            if service == queue or service in services:
                continue
            young: list[Job] = []
            while jobs := queues.claim(queue, worker, 100, stale_seconds, young):
                for job in jobs:
                    letter = Letter(**job.body)
                    if letter.age < DAY_SECONDS:
                        young.append(job)
                    else:
                        self.record(job, replace(letter, reason=f"No running server has {service} in its settings."))
            for job in young:
                queues.postpone(job, job.body, 0)
