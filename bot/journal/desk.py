"""Fulfils actions.learning.protocol.Journal, for one turn. Every right over the journal is checked here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from actions.asker import Role
from actions.learning.items import CasePair, Question, Record, SafetyNote
from actions.refusal import Refused, needs_role
from actions.wording import Language
from bot.journal.notes import applying, notes_in
from bot.journal.notices import ask_for_review, tell_verdict
from bot.journal.records import Records
from bot.journal.unanswered import unanswered_in
from graph import curation, recording
from graph.building.curating import Curation
from graph.case import Case
from graph.directory import Asset
from graph.duplicates import DuplicatePair
from graph.record_merges import split_records
from nlu_models.errors import UserError

if TYPE_CHECKING:
    from bot.desks import SiteDesk

MOST_WAITING = 20  # of one colleague's records
LONGEST_NOTE = 300


class SiteJournal:
    def __init__(self, desk: SiteDesk) -> None:
        self._desk, self._asker, self._site = desk, desk.asker, desk.desks.site
        self._records, self._notes = Records(self._site, desk.now), notes_in(self._site.store.ledger)
        self._signature = f"{desk.asker.name} ({desk.asker.person})" if desk.asker.name else desk.asker.person

    def completed(self, case: Case) -> Case:
        workshops = self._asker.workshops
        if not (asset := self._assets.get(case.asset)):
            if workshops is not None and (case.asset or len(workshops) != 1):
                raise Refused("asset_unknown", name=case.asset)
            asset = Asset(case.asset, "", "", next(iter(workshops or [""])))
        id = "" if asset.id == asset.name else asset.id  # a log that has only names
        known = replace(case, asset=id, asset_name=asset.name, model=asset.model, workshop=asset.workshop)
        return replace(known, recorded_by=self._signature)

    def repeated(self, case: Case, after_id: str = "") -> Record | None:
        return self._records.repeated(self.completed(case), self._asker.person, after_id)

    def find_same_job(self, case: Case) -> Case | None:
        records = recording.find_repeated_records(self._site.store, self._sign_case(case))
        return next((self._asker.shown(each) for each in reversed(records) if self._asker.sees(each.workshop)), None)

    def save(self, case: Case, language: Language, after_id: str = "") -> Record:
        self._may_change(Role.COLLEAGUE)
        person, waits, desks = self._asker.person, self._asker.needs_approval, self._desk.desks
        if (
            waits
            and not self.repeated(case, after_id)
            and sum(one.person == person for one in self._records.waiting()) >= MOST_WAITING
        ):
            raise Refused("record_too_many", count=MOST_WAITING)
        record = self._records.add(self._sign_case(case), person, waits, language, after_id)
        if record.status == "waiting":
            ask_for_review(record, desks.people, desks.post, desks.settings.language)
        return self._add_order_label(record)

    def record(self, id: str | None) -> Record:
        found = self._records.get(id) if id else self._records.last_of(self._asker.person)
        if not found or not self._can_see_record(found):
            raise Refused("undo_unknown", id=id) if id else Refused("undo_nothing")
        if found.person != self._asker.person and self._asker.role < Role.SUPERVISOR:
            raise Refused("undo_not_yours", id=id)
        if self._records.is_superseded(found.case.id):
            raise Refused("case_superseded", id=found.case.id)
        return self._add_order_label(found)

    def undo(self, id: str) -> Record:
        self._may_change(Role.COLLEAGUE)
        found = self.record(id)
        return self._records.move(id, ("waiting", "saved"), "undone") or found

    def waiting(self) -> list[Record]:
        self._may_see(Role.SUPERVISOR)
        return [self._shown(record) for record in self._records.waiting() if self._asker.sees(record.case.workshop)]

    def review(self, id: str, approve: bool, reason: str = "") -> Record:
        self._may_change(Role.SUPERVISOR)
        found = self._records.get(id)
        if not found or not self._asker.sees(found.case.workshop):
            raise Refused("review_unknown", id=id)
        record = self._records.move(id, ("waiting",), "saved" if approve else "rejected") or found
        if record.needed_approval and record.status == ("saved" if approve else "rejected"):
            desks = self._desk.desks
            tell_verdict(record, self._asker.name or self._asker.person, reason, desks.people, desks.post)
        return record

    def list_duplicates(self) -> list[CasePair]:
        self._may_see(Role.SUPERVISOR)
        pairs = recording.list_possible_duplicates(self._site.store)
        return [shown for pair in pairs if (shown := self._show_pair(pair))]

    def resolve_duplicate(self, record_id: str, order_label: str, is_same_job: bool) -> CasePair:
        self._may_change(Role.SUPERVISOR)
        pair = recording.find_pair(self._site.store, record_id, order_label)
        shown = self._show_pair(pair) if pair else None
        if not shown or not recording.resolve_pair(self._site, record_id, order_label, is_same_job):
            raise Refused("duplicates_unknown", id=record_id)
        return shown

    def note_unanswered(self, text: str) -> None:
        if self._asker.writes:
            unanswered_in(self._site.store.ledger).note(text, self._desk.now)

    def unanswered(self) -> list[Question]:
        self._may_see(Role.ADMINISTRATOR, whole_site=True)
        return unanswered_in(self._site.store.ledger).grouped(self._desk.knowledge.annotate)

    def clear_unanswered(self) -> None:
        self._may_change(Role.ADMINISTRATOR, whole_site=True)
        unanswered_in(self._site.store.ledger).clear()

    def safety_notes(self, asset: str | None, texts: Sequence[str]) -> list[str]:
        if not (notes := self._notes.recent()):
            return []
        known = self._assets.get(asset or "")
        named = [*texts, known.name] if known else texts  # a note on "boiler" is on every boiler
        found = applying(notes, known.id if known else None, named, self._desk.knowledge.annotate)
        return list(dict.fromkeys(note.text for note in found if self._can_see_note(note)))

    def notes(self) -> list[SafetyNote]:
        self._may_see(Role.COLLEAGUE)
        return list(filter(self._can_see_note, self._notes.all()))

    def add_note(self, asset: str, part: str, text: str) -> SafetyNote:
        self._may_change(Role.ADMINISTRATOR, whole_site=asset not in self._assets)
        if len(part) + len(text) > LONGEST_NOTE:
            raise Refused("note_too_long", limit=LONGEST_NOTE)
        return self._notes.add(asset, part, " ".join(text.split()), self._signature)

    def remove_note(self, number: int) -> SafetyNote:
        self._may_change(Role.ADMINISTRATOR)
        if not (note := next((note for note in self.notes() if note.number == number), None)):
            raise Refused("note_unknown", number=number)
        self._may_change(Role.ADMINISTRATOR, whole_site=not note.asset)
        self._notes.remove(number)
        return note

    def wordings(self, cause: str) -> list[tuple[str, int]]:
        self._may_see(Role.ADMINISTRATOR, whole_site=True)
        return curation.wordings(self._site, cause)

    def merge(self, causes: Sequence[str]) -> Curation:
        return self._curate(lambda: curation.merge(self._site, causes, self._signature))

    def split(self, cause: str, wording: str) -> Curation:
        return self._curate(lambda: curation.split(self._site, cause, wording, self._signature))

    def curations(self) -> Sequence[Curation]:
        self._may_see(Role.ADMINISTRATOR, whole_site=True)
        return curation.curations(self._site)

    def forget(self, number: int) -> Curation:
        self._may_change(Role.ADMINISTRATOR, whole_site=True)
        if not (found := next((one for one in self.curations() if one.number == number), None)):
            raise Refused("curation_unknown", number=number)
        curation.forget(self._site, number)
        return found

    def _curate(self, change: Callable[[], Curation]) -> Curation:
        self._may_change(Role.ADMINISTRATOR, whole_site=True)
        try:
            return change()
        except UserError as error:
            raise Refused("curation_failed", reason=error) from error

    @cached_property
    def _assets(self) -> dict[str, Asset]:
        return self._desk.knowledge.list_current_assets()

    def _sign_case(self, case: Case) -> Case:
        return replace(self.completed(case), recorded_by=f"{self._signature}, {self._desk.now:%Y-%m-%d %H:%M}")

    def _can_see_record(self, record: Record) -> bool:
        """The ledger has the workshop as it was recorded, and the store has it under its current name."""
        if self._asker.sees(record.case.workshop):
            return True
        holder = recording.find_record(self._site.store, record.case.id)
        stored = [each.case for each in split_records(holder) if each.case.id == record.case.id] if holder else []
        return any(self._asker.sees(case.workshop) for case in stored)

    def _can_see_note(self, note: SafetyNote) -> bool:
        if note.asset:
            return self._asker.workshops is None or note.asset in self._assets
        return not self._desk.knowledge.is_about_other_workshop(note.part)

    def _show_pair(self, pair: DuplicatePair) -> CasePair | None:
        """Return `pair` as the asker may see it, or None if either case is outside their workshops."""
        cases = pair.record.case, pair.order.case
        is_visible = all(self._asker.sees(case.workshop) for case in cases)
        return CasePair(*map(self._asker.shown, cases)) if is_visible else None

    def _add_order_label(self, record: Record) -> Record:
        holder = recording.find_record(self._site.store, record.case.id)
        is_visible = holder and holder.case.label != record.case.id and self._asker.sees(holder.case.workshop)
        return replace(record, order_label=holder.case.label) if holder and is_visible else record

    def _shown(self, record: Record) -> Record:
        return replace(record, case=self._asker.shown(record.case))

    def _may_see(self, role: Role, whole_site: bool = False) -> None:
        if self._asker.role < role:
            raise Refused(needs_role(role))
        if whole_site and self._asker.workshops is not None:
            raise Refused("journal_whole_site")

    def _may_change(self, role: Role, whole_site: bool = False) -> None:
        self._may_see(role, whole_site)
        if not self._asker.writes:
            raise Refused("journal_read_only")
