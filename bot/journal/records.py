"""What becomes of each case that is told in chat.

The ledger decides, in one atomic step, and `_settle` then makes the store agree. Every step can be repeated, so a
message that is handled twice, by two workers or after a crash, counts once.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from hashlib import sha256

from actions.learning.items import Record, Status, case_json, json_case, record_id
from actions.wording import Language
from graph.case import Case
from graph.labels import normalise_label
from graph.recording import find_record, record, withdraw
from graph.site import Site
from graph.store.ledger import Entry
from nlu_models.normalise import fold

SAME_REPAIR_WITHIN = timedelta(hours=12)
_REMEMBERED = 50  # of each person's records, to tell a repeat


class Records:
    def __init__(self, site: Site, now: datetime) -> None:
        self._site, self._ledger, self._now = site, site.store.ledger, now

    def get(self, id: str) -> Record | None:
        entry = self._ledger.get("record", id)
        return _record(entry) if entry else None

    def is_superseded(self, id: str) -> bool:
        """Return whether an import of format 2 or earlier replaced the record, which only its undo reverses."""
        entry = self._ledger.get("record", id)
        is_saved = entry and entry["status"] == entry["settled"] == "saved"
        return bool(is_saved) and not find_record(self._site.store, id)

    def last_of(self, person: str) -> Record | None:
        told = self._ledger.get("recorder", person)
        return self.get(next(reversed(told))) if told else None

    def repeated(self, case: Case, person: str, after_id: str) -> Record | None:
        id = self._same(case, self._ledger.get("recorder", person), after_id)
        entry = self._ledger.get("record", id) if id else None
        return _record(entry, is_news=False) if entry and entry["settled"] else None

    def waiting(self) -> list[Record]:
        records = [found for id in self._ledger.all("waiting record") if (found := self._settle(id))]
        waiting = (found for found in records if found.status == "waiting")
        return sorted(waiting, key=lambda found: (len(found.case.id), found.case.id))

    def add(self, case: Case, person: str, needs_approval: bool, language: Language, after_id: str) -> Record:
        id = self._id_for(case, person, after_id)
        entry: Entry = {"case": case_json(replace(case, id=id)), "person": person, "time": self._now.isoformat()}
        entry |= {"status": "waiting" if needs_approval else "saved", "settled": ""}
        entry |= {"language": language, "needed_approval": needs_approval}
        kept = self._ledger.update("record", id, lambda old: old or entry) or entry
        return self._settle(id) or _record(kept)

    def move(self, id: str, allowed: tuple[Status, ...], status: Status) -> Record | None:
        self._ledger.update(
            "record", id, lambda old: old | {"status": status} if old and old["status"] in allowed else old
        )
        return self._settle(id)

    def _id_for(self, case: Case, person: str, after_id: str) -> str:
        if id := self._same(case, self._ledger.get("recorder", person), after_id):
            return id
        id = record_id(self._ledger.next_number("record"))
        while self._site.store.cases_labelled(id):  # an imported log may use such ids too
            id = record_id(self._ledger.next_number("record"))
        gist = [_gist(case), case.reported and case.reported.isoformat()]

        def claim(told: Entry | None) -> Entry | None:
            if self._same(case, told, after_id):
                return told
            return dict([*(told or {}).items(), (id, gist)][-_REMEMBERED:])

        return self._same(case, self._ledger.update("recorder", person, claim), after_id) or id

    def _same(self, case: Case, told: Entry | None, after_id: str) -> str | None:
        gist = _gist(case)
        for id, (earlier, reported) in reversed((told or {}).items()):
            if id == after_id:
                break
            if earlier == gist and _are_close(case.reported, reported and datetime.fromisoformat(reported)):
                found = self.get(id)
                if not found or found.status in ("waiting", "saved"):
                    return id
        return None

    def _update_workshop(self, case: Case) -> Case:
        """Return `case` in its asset's workshop if an import renamed its own while it awaited approval."""
        directory = self._site.advisor().directory
        assets = directory.with_ids([case.asset_id])
        if not assets or normalise_label(case.workshop) in map(normalise_label, directory.workshops):
            return case
        return replace(case, workshop=assets[0].workshop)

    def _settle(self, id: str) -> Record | None:
        is_news = False
        while (entry := self._ledger.get("record", id)) and entry["settled"] != entry["status"]:
            is_news, status = True, entry["status"]
            if status == "waiting":
                self._ledger.put("waiting record", id, {})
            elif status == "saved":
                record(self._site, self._update_workshop(json_case(entry["case"])), self._now)
            else:
                withdraw(self._site, id)
            # If the status has changed meanwhile, the loop goes round again.
            self._mark_settled(id, status)
        if entry and entry["status"] != "waiting":
            self._ledger.delete("waiting record", id)
        return _record(entry, is_news) if entry else None

    def _mark_settled(self, id: str, status: Status) -> None:
        self._ledger.update("record", id, lambda old: old and old | {"settled": status})


def _record(entry: Entry, is_news: bool = True) -> Record:
    time = datetime.fromisoformat(entry["time"])
    return Record(
        json_case(entry["case"]),
        entry["person"],
        time,
        entry["status"],
        entry["language"],
        entry["needed_approval"],
        is_news,
    )


def _gist(case: Case) -> str:
    words = fold("|".join([case.asset_id, case.symptom, case.cause, case.repair, str(case.in_vain)]))
    return sha256("".join(words.split()).encode()).hexdigest()[:16]


def _are_close(one: datetime | None, other: datetime | None) -> bool:
    return abs(one - other) < SAME_REPAIR_WITHIN if one and other else one == other
