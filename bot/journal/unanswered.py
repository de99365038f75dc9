"""The questions that got no answer."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import lru_cache

from actions.learning.items import Question
from bot.failure_log import FailureLog
from graph.store.ledger import Entry, Ledger
from graph.wording import content_words
from nlu_models.annotation import Annotation

MOST_QUESTIONS = 300
MOST_CHARACTERS = 200
_PAUSE_SECONDS = 0.25  # between writes, each of which costs more than an answer
_ENTRY = "unanswered", "all"  # one entry, so that counting a question and dropping the oldest are one step


class Unanswered:
    """Written by a thread of its own, so that no answer waits for the disk."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._unwritten: list[tuple[str, str]] = []
        self._lock = threading.Lock()
        self._writer = ThreadPoolExecutor(1, "unanswered")
        self._next_write = 0.0
        self._failures = FailureLog()

    def note(self, text: str, now: datetime) -> None:
        with self._lock:
            if len(self._unwritten) < MOST_QUESTIONS:
                self._unwritten.append((" ".join(text.split())[:MOST_CHARACTERS], now.isoformat()))
                if len(self._unwritten) == 1:
                    self._writer.submit(self._write)

    def grouped(self, annotate: Callable[[str], Annotation]) -> list[Question]:
        """Questions with the same faults, or else the same words, are one. The most asked come first."""
        groups: dict[frozenset[object], list[Question]] = {}
        for text, (count, last) in (self._writer.submit(self._ledger.get, *_ENTRY).result() or {}).items():
            groups.setdefault(_meaning(annotate(text)), []).append(Question(text, count, datetime.fromisoformat(last)))
        questions = (
            Question(max(same, key=lambda one: one.count).text, sum(one.count for one in same), same[-1].last)
            for same in groups.values()
        )
        return sorted(questions, key=lambda asked: (asked.count, asked.last), reverse=True)

    def clear(self) -> None:
        self._writer.submit(self._ledger.delete, *_ENTRY).result()

    def flush(self) -> None:
        """Waits until all that was noted is written."""
        self._writer.submit(lambda: None).result()

    def _write(self) -> None:
        time.sleep(max(0, self._next_write - time.monotonic()))
        self._next_write = time.monotonic() + _PAUSE_SECONDS
        with self._lock:
            noted, self._unwritten = self._unwritten, []

        def counted(old: Entry | None) -> Entry:
            asked = dict(old or {})
            for text, when in noted:
                asked[text] = [asked.pop(text, [0])[0] + 1, when]
            return dict(list(asked.items())[-MOST_QUESTIONS:])

        try:
            self._ledger.update(*_ENTRY, counted)
        except Exception as error:
            self._failures.note("Could not note an unanswered question", error)


def _meaning(said: Annotation) -> frozenset[object]:
    faults = {
        (fault.part.concepts, fault.failure.concepts) for fault in said.faults if fault.part and not fault.negated
    }
    return frozenset(faults or content_words(said.words))


@lru_cache(8)
def unanswered_in(ledger: Ledger) -> Unanswered:
    return Unanswered(ledger)
