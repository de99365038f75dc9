"""The process that does a round's arithmetic. A thread would compete with the answers for the interpreter."""

import multiprocessing
import signal
from concurrent.futures import ProcessPoolExecutor

from bot.orphans import end_with_parent


def new_process() -> ProcessPoolExecutor:
    """It starts with its first job."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=_begin)


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches it too, and the server ends it
    end_with_parent()
