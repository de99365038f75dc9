"""The helper process itself. It reads its settings and then turns from its server, and ends when that pipe closes."""

import logging
import os
import pickle
import signal
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedReader
from typing import Any, BinaryIO

from bot.dialogue import Dialogue, Outcome
from bot.monitoring.logs import start_log
from bot.opening import open_desks
from bot.settings import Settings
from graph.bulk import settle_collection
from graph.stamps import program

HEAD_BYTES = 4  # before each outcome, for its length


def _received(pipe: BufferedReader) -> Iterator[Any]:
    while pipe.peek():
        yield pickle.load(pipe)


def _help(settings: Settings, turns: Iterator[Any], output: BinaryIO) -> None:
    def send(outcome: Outcome | None) -> None:
        body = pickle.dumps(outcome)
        output.write(len(body).to_bytes(HEAD_BYTES) + body)
        output.flush()

    with open_desks(settings) as desks:
        dialogue = Dialogue(desks)
        # Building a graph is the server's business.
        if not desks.site.load():
            return
        settle_collection()
        send(None)
        for text, slots, asker in turns:
            send(outcome := dialogue.respond_at_once(text, slots, asker))
            if outcome is None and not desks.site.load():  # the log may have changed
                return


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches it too, and the server ends it
    received = _received(os.fdopen(0, "rb"))
    if next(received, None) != program():  # faultbot has been upgraded under the running server
        return
    settings = next(received)
    start_log(settings)
    try:
        with suppress(BrokenPipeError), os.fdopen(os.dup(1), "wb") as output:
            os.dup2(2, 1)  # whatever a library prints must not get into the pipe
            _help(settings, received, output)
    except Exception:
        logging.getLogger("bot.turns").exception("A helper process has stopped")


if __name__ == "__main__":
    main()
