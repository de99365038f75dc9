"""For work that makes millions of objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collection() -> Iterator[None]:
    """Cases hold no cycles, and looking for some among millions takes a third of the time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def settle_collection() -> None:
    """For a server that has loaded: all that stays, and a message makes many objects but hardly a cycle."""
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
