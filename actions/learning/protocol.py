"""What learning needs from a site. A call that is beyond the asker's rights raises `Refused`."""

from collections.abc import Sequence
from typing import Protocol

from actions.learning.items import CasePair, Question, Record, SafetyNote
from actions.wording import Language
from graph.building.curating import Curation
from graph.case import Case


class Journal(Protocol):
    def completed(self, case: Case) -> Case:
        """As it would be saved: signed, and with what the log knows of its asset."""

    def repeated(self, case: Case, after_id: str = "") -> Record | None:
        """Return the asker's latest standing record of the same repair, among those made after record `after_id`."""

    def find_same_job(self, case: Case) -> Case | None:
        """Return anybody's latest saved record in the asker's workshops that may be the same job as `case`."""

    def save(self, case: Case, language: Language, after_id: str = "") -> Record:
        """Save `case`, unless `repeated` finds it. A colleague's waits for approval, with a reply in `language`."""

    def record(self, id: str | None) -> Record:
        """One that the asker may undo; with no id, their last."""

    def undo(self, id: str) -> Record: ...

    def waiting(self) -> list[Record]:
        """Oldest first."""

    def review(self, id: str, approve: bool, reason: str = "") -> Record: ...

    def list_duplicates(self) -> list[CasePair]:
        """Return the unresolved pairs in the asker's workshops, the latest recorded repair first."""

    def resolve_duplicate(self, record_id: str, order_label: str, is_same_job: bool) -> CasePair: ...

    def note_unanswered(self, text: str) -> None:
        """Never fails, and never waits."""

    def unanswered(self) -> list[Question]:
        """The most asked first."""

    def clear_unanswered(self) -> None: ...

    def safety_notes(self, asset: str | None, texts: Sequence[str]) -> list[str]:
        """Those on the asset with this id, and on any part that the texts name."""

    def notes(self) -> list[SafetyNote]: ...

    def add_note(self, asset: str, part: str, text: str) -> SafetyNote: ...

    def remove_note(self, number: int) -> SafetyNote: ...

    def wordings(self, cause: str) -> list[tuple[str, int]]:
        """How the cases of the cause with this key word it, and how many do so."""

    def merge(self, causes: Sequence[str]) -> Curation: ...

    def split(self, cause: str, wording: str) -> Curation: ...

    def curations(self) -> Sequence[Curation]: ...

    def forget(self, number: int) -> Curation: ...
