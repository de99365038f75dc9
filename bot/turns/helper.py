"""The server's end of a helper: a process that takes quick turns. It keeps nothing, so it can end at any time."""

import asyncio
import logging
import os
import pickle
import sys
import time
from collections import deque
from contextlib import suppress

from actions.asker import Asker
from bot.dialogue import Outcome
from bot.settings import Settings
from bot.state.protocol import Slots
from bot.turns.helping import HEAD_BYTES
from graph.stamps import program

log = logging.getLogger(__name__)

IDLE_SECONDS = 300
STUCK_SECONDS = 3
_SLOW_SECONDS = 0.1


class Helper:
    def __init__(self, settings: Settings) -> None:
        self._input: asyncio.StreamWriter | None = None
        self._asked: deque[asyncio.Future[Outcome | None]] = deque()
        self._heard_at = 0.0
        self._deadline = asyncio.timeout(IDLE_SECONDS)
        self._life = asyncio.create_task(self._live(settings))

    @property
    def is_ready(self) -> bool:
        """Not while it is slow over one turn, as when it loads a new index."""
        is_slow = self._asked and time.monotonic() - self._heard_at > _SLOW_SECONDS
        return self._input is not None and not is_slow and not self._deadline.expired()

    @property
    def has_ended(self) -> bool:
        return self._life.done()

    def waiting(self) -> int:
        return len(self._asked)

    async def respond(self, text: str, slots: Slots, asker: Asker) -> Outcome | None:
        """As `Dialogue.respond_at_once`. Also None if the process ends first."""
        assert self._input
        self._input.write(pickle.dumps((text, slots, asker)))
        outcome = asyncio.Future[Outcome | None]()
        self._asked.append(outcome)
        if len(self._asked) == 1:
            self._renew_deadline()
        return await outcome

    async def close(self) -> None:
        self._life.cancel()
        await asyncio.wait([self._life])

    async def _live(self, settings: Settings) -> None:
        # BLAS would start a thread for each core, and a turn has no use for them.
        pipe, environment = asyncio.subprocess.PIPE, os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        try:
            # -P: the working folder is no place to look for code.
            process = await asyncio.create_subprocess_exec(
                sys.executable, "-P", "-m", "bot.turns.helping", stdin=pipe, stdout=pipe, env=environment
            )
        except OSError as error:
            log.warning("Could not start a helper process: %s", error)
            return
        assert process.stdin and process.stdout
        try:
            with suppress(asyncio.IncompleteReadError, TimeoutError):
                async with self._deadline:
                    process.stdin.write(pickle.dumps(program()) + pickle.dumps(settings))
                    await _read(process.stdout)
                    self._input = process.stdin
                    await self._hand_out(process.stdout)
        finally:
            self._input = None
            while self._asked:
                self._settle(None)
            await _end(process)

    async def _hand_out(self, output: asyncio.StreamReader) -> None:
        while True:
            self._settle(await _read(output))
            self._renew_deadline()

    def _settle(self, outcome: Outcome | None) -> None:
        if not (asked := self._asked.popleft()).cancelled():
            asked.set_result(outcome)

    def _renew_deadline(self) -> None:
        self._heard_at = time.monotonic()
        self._deadline.reschedule(asyncio.get_running_loop().time() + (STUCK_SECONDS if self._asked else IDLE_SECONDS))


async def _read(output: asyncio.StreamReader) -> Outcome | None:
    size = int.from_bytes(await output.readexactly(HEAD_BYTES))
    outcome: Outcome | None = pickle.loads(await output.readexactly(size))
    return outcome


async def _end(process: asyncio.subprocess.Process) -> None:
    """It is given time to write down the questions that it could not answer."""
    assert process.stdin
    process.stdin.close()
    try:
        await asyncio.wait_for(process.wait(), STUCK_SECONDS)
    except TimeoutError, asyncio.CancelledError:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
