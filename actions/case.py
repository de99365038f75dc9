"""A case is asked for by its id: show it in the log's own words."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from actions.knowledge import Knowledge
from actions.learning.describing import details, summary
from actions.learning.items import record_id
from actions.mentions import identifiers, named_cases
from actions.quoting import quote
from actions.refusal import Refused
from actions.reply import Reply
from actions.turn import ReplyAction, Turn
from actions.wording import Wording
from graph.case import StoredCase, as_written
from nlu_models.normalise import fold

MOST_SHOWN = 3
_RECORDED = re.compile(r"chat-(\d{1,9})")


class ShowCase(ReplyAction):
    intent = "case"
    is_aside = True

    def claims(self, text: str, slots: Mapping[str, Any]) -> bool:
        return bool(_RECORDED.fullmatch(fold(text).strip()))

    def reply(self, turn: Turn) -> Reply:
        words, cases = turn.words, named_cases(turn.text, turn.knowledge)
        if not cases:
            if record := _uncounted_record(turn):
                return record
            if not (turn.knowledge.case_count() or turn.asker.workshops):
                return turn.say("empty_site")
            labels = identifiers(turn.text)
            return turn.say("case_unknown", label=quote(labels[0], 60)) if labels else turn.say("which_case")
        found = [(stored.case.label, case_fields(stored, words, turn.knowledge)) for stored in cases]
        paragraphs = [_paragraph(label, fields, words) for label, fields in found[:MOST_SHOWN]]
        if len(cases) > MOST_SHOWN:
            paragraphs.append(words.say("case_others", cases=words.cases(len(cases) - MOST_SHOWN)))
        facts = {"cases": [{"id": label, "fields": fields} for label, fields in found]}
        return Reply("\n\n".join(paragraphs), words.language, facts=facts)


def _uncounted_record(turn: Turn) -> Reply | None:
    """One that waits, or was taken back, is in no log. Its writer and the supervisors may still ask about it."""
    if not (named := _RECORDED.search(fold(turn.text))):
        return None
    try:
        record = turn.desk.journal.record(record_id(int(named[1])))
    except Refused as refusal:
        return turn.say(refusal.phrase, **refusal.values) if refusal.phrase == "case_superseded" else None
    if record.order_label:
        reply = turn.say("record_merged", id=record.case.id, order=record.order_label)
        return replace(reply, text=f"{reply.text}\n{details(turn.asker.shown(record.case), turn.words)}")
    return turn.say(f"case_{record.status}", record=summary(record, turn.words))


def case_fields(stored: StoredCase, words: Wording, knowledge: Knowledge) -> list[tuple[str, str]]:
    """(name, text) of all that the case records."""
    case = as_written(stored.case)
    predicted = None if case.category else knowledge.predicted_category(stored.number)
    known = {
        "reported": f"{case.reported:%Y-%m-%d %H:%M}".removesuffix(" 00:00") if case.reported else "",
        "finished": f"{case.finished:%Y-%m-%d %H:%M}".removesuffix(" 00:00") if case.finished else "",
        "workshop": case.workshop,
        "asset": f"{case.asset} {case.asset_name}".strip(),
        "model": case.model,
        "work_type": case.work_type,
        "code": case.code,
        "category": words.say("predicted", category=predicted) if predicted else case.category,
        "symptom": case.symptom,
        "check": case.check,
        "cause": case.cause,
        "repair": case.repair,
        "narrative": case.narrative,
        "spares": case.spares,
        "downtime": "" if case.downtime_hours is None else words.say("hours", hours=_figure(case.downtime_hours)),
        "cost": "" if case.cost is None else _figure(case.cost),
    }
    names = {"repair": "record_in_vain"} if case.in_vain else {}
    fields = [(words.say(names.get(name, f"field_{name}")), text) for name, text in known.items()]
    fields.append((words.say("record_by"), case.recorded_by))
    source = words.say("source", file=PurePath(case.file).name, row=case.row) if case.file else ""
    return [(name, text) for name, text in (*fields, *case.other, (words.say("field_source"), source)) if text]


def _paragraph(label: str, fields: list[tuple[str, str]], words: Wording) -> str:
    lines = [words.say("field", name=quote(name, 40), text=quote(text, 600)) for name, text in fields]
    return "\n".join([words.say("case_heading", label=quote(label, 120)), *lines])


def _figure(number: float) -> str:
    return f"{number:,.2f}".rstrip("0").rstrip(".")
