"""What a home for short-lived state must do. All of it is safe to call from several threads and processes."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from nlu_models.errors import UserError

Slots = dict[str, Any]  # JSON values, named as in the domain
Body = dict[str, Any]  # JSON

DAY_SECONDS = 24 * 60 * 60
SHIFT_SECONDS = DAY_SECONDS // 2
KEY_SECONDS = 7 * DAY_SECONDS
NOTE_SECONDS = 30 * DAY_SECONDS


class Unavailable(UserError):
    """The state cannot be read or written just now. Any call may raise it, and may be made again."""


@dataclass(frozen=True, slots=True)
class Entry:
    queue: str
    lane: str
    body: Body


@dataclass(frozen=True, slots=True)
class Job(Entry):
    """An entry that a worker has claimed."""

    worker: str
    ticket: str


class Queues(Protocol):
    """Only the first entry of each lane can be claimed, so a lane keeps its order and holds up no other.

    A method that takes a job does nothing, and returns False, once the job is no longer that worker's.
    """

    def add(self, key: str, entry: Entry) -> bool:
        """On disk when it returns. False, and nothing is added, if the key was used in the last KEY_SECONDS."""

    def claim(self, queue: str, worker: str, most: int, stale_seconds: float, keep: Sequence[Job] = ()) -> list[Job]:
        """Renews the claims in `keep`, then makes new ones. A claim that has gone unrenewed so long is taken over."""

    def amend(self, job: Job, body: Body) -> bool: ...

    def postpone(self, job: Job, body: Body, seconds: float) -> bool:
        """Gives up the claim. The entry stays first in its lane."""

    def finish(self, job: Job, following: Sequence[Entry] = ()) -> bool:
        """Removes it and adds the others, in one step."""

    def lengths(self) -> dict[str, int]:
        """Of the queues that are not empty."""

    def listening(self, wake: Callable[[str], None]) -> AbstractContextManager[None]:
        """`wake` is given, on any thread, a queue that has grown. It can miss some, so look now and then too."""


class Boards(Protocol):
    """Lists that are read without being used up. A note stays for NOTE_SECONDS."""

    def pin(self, key: str, board: str, body: Body) -> bool:
        """Keys are as in `Queues.add`."""

    def read(self, board: str, after: int = 0) -> list[tuple[int, Body]]:
        """Under rising numbers, which are never used again."""

    def unpin(self, board: str, number: int) -> None: ...


class Tally(Protocol):
    """When things were last done."""

    def mark(self, name: str, keep_seconds: float) -> None: ...

    def age(self, name: str, nth: int) -> float:
        """Seconds since the nth latest mark, counting from 1. Infinity if there is none."""


class State(Protocol):
    @property
    def queues(self) -> Queues: ...

    @property
    def boards(self) -> Boards: ...

    @property
    def tally(self) -> Tally: ...

    def slots(self, person: str) -> Slots:
        """Empty for a stranger, and for someone who has been silent for a shift."""

    def save_slots(self, person: str, slots: Slots) -> None: ...

    def hold_lease(self, name: str, holder: str, seconds: float) -> bool:
        """Takes the lease, or renews it. False while it is another's."""

    def release_lease(self, name: str, holder: str) -> None: ...

    def check_writable(self) -> None:
        """Make a small test write, and raise UserError if it fails."""

    def concerns(self) -> list[str]:
        """Ways in which it is set up to lose messages, each with its cure."""

    def close(self) -> None: ...

    def __hash__(self) -> int: ...
