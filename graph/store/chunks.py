"""Writing a long stream a piece at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice


def chunks[T](items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
