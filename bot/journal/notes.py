"""Safety notes. They name an asset's id or a part's own words, so no rebuild of the graph touches them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import lru_cache
from time import monotonic

from actions.learning.items import SafetyNote
from graph.store.ledger import Ledger
from nlu_models.annotation import Annotation
from nlu_models.normalise import fold

# Every answer asks for the notes, and on Neo4j each read is a round trip. Another worker's note is this late at most.
FRESH_SECONDS = 1.0
_KIND = "safety note"


class Notes:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._read: tuple[float, list[SafetyNote]] | None = None

    def all(self) -> list[SafetyNote]:
        started = monotonic()
        notes = sorted((SafetyNote(**entry) for entry in self._ledger.all(_KIND).values()), key=lambda n: n.number)
        self._read = started, notes
        return notes

    def recent(self) -> list[SafetyNote]:
        read = self._read
        return read[1] if read and monotonic() - read[0] < FRESH_SECONDS else self.all()

    def add(self, asset: str, part: str, text: str, by: str) -> SafetyNote:
        for note in self.all():
            if (note.asset, note.part, note.text) == (asset, part, text):
                return note
        note = SafetyNote(self._ledger.next_number(_KIND), asset, part, text, by)
        self._ledger.put(_KIND, str(note.number), asdict(note))
        self.all()
        return note

    def remove(self, number: int) -> None:
        self._ledger.delete(_KIND, str(number))
        self.all()


@lru_cache(8)
def notes_in(ledger: Ledger) -> Notes:
    return Notes(ledger)


def applying(
    notes: Sequence[SafetyNote], asset: str | None, texts: Sequence[str], annotate: Callable[[str], Annotation]
) -> list[SafetyNote]:
    @lru_cache(None)
    def parts(text: str) -> frozenset[str]:
        """Word by word, so that a note on "valve" or 主轴 also meets 溢流阀 and "spindle bearing"."""
        spans = (span for span in annotate(text).spans if span.label == "part")
        return frozenset(word for span in spans for concept in span.concepts for word in concept.split())

    def is_named(part: str) -> bool:
        as_typed = re.compile(
            rf"(?<![a-z]){re.escape(fold(part))}(?:e?s)?(?![a-z])" if part.isascii() else re.escape(fold(part))
        )
        return any(as_typed.search(fold(text)) or (parts(part) and parts(part) <= parts(text)) for text in texts)

    return [note for note in notes if note.asset in ("", asset) and (not note.part or is_named(note.part))]
