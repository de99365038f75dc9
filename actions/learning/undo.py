"""Take back a record: the asker's last, or the one named."""

import re
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from actions.learning import drafts
from actions.learning.base import JournalAction, ask_first
from actions.learning.describing import RECORD_ID, ids_in, summary
from actions.mentions import identifiers
from actions.quoting import quote
from actions.reply import Reply
from actions.turn import Turn
from nlu_models.normalise import fold

# A record older than this is not what a bare "undo" is likely to mean.
_RECENT = timedelta(hours=1)
_COMMAND = re.compile(rf"(?:undo|撤销|撤回) ?({RECORD_ID})?")
_NAMED = re.compile(r"chat[- ]?\d{1,9}")


class Undo(JournalAction):
    intent = "undo"

    def claims(self, text: str, slots: Mapping[str, Any]) -> bool:
        return bool(_COMMAND.fullmatch(fold(text).strip()))

    def act(self, turn: Turn) -> Reply:
        said = fold(turn.text).strip()
        command = _COMMAND.fullmatch(said)
        if named := ids_in((command and command[1]) or " ".join(_NAMED.findall(said))):
            return Reply("\n".join(_undo(turn, id).text for id in named[:10]), turn.words.language)
        if others := identifiers(turn.text):
            return turn.say("undo_unknown", id=quote(others[0], 40))
        if drafts.stage_of(turn.slots) in ("unfinished", "read back") and turn.slots.get("subject") in (
            "record",
            "tried",
        ):
            turn.remember["draft"] = None
            return turn.say("record_discarded")
        # Even if it is undone already: the same message handled twice must not take the one before it too.
        last = turn.desk.journal.record(None)
        if last.status in ("saved", "waiting") and turn.now - last.time > _RECENT:
            return ask_first(
                turn, "undo", turn.words.say("undo_confirm", record=summary(last, turn.words)), id=last.case.id
            )
        return _undo(turn, last.case.id)

    def confirmed(self, turn: Turn, asked: Mapping[str, Any]) -> Reply:
        return _undo(turn, asked["id"])


def _undo(turn: Turn, id: str) -> Reply:
    record = turn.desk.journal.undo(id)
    if not record.is_news:
        return turn.say(f"record_{record.status}_already", id=id)
    # So that it can be corrected and saved again.
    if drafts.stage_of(turn.slots) == "saved":
        draft, after_id = drafts.draft_in(turn.slots), drafts.get_after_id(turn.slots)
        if not turn.desk.journal.repeated(draft, after_id):
            drafts.keep(turn, draft, "read back", after_id)
    return turn.say("undo_done", record=summary(record, turn.words))
