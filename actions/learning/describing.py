"""Records in words."""

import re

from actions.learning.items import Record, record_id
from actions.quoting import quote
from actions.reply import Button
from actions.wording import Wording
from graph.case import Case

RECORD_ID = r"(?:chat[- ]?|#)?\d{1,9}"


def ids_in(text: str) -> list[str]:
    """For a text that holds only ids, each of which may be just its number."""
    return list(dict.fromkeys(record_id(int(number)) for number in re.findall(r"\d+", text)))


def details(case: Case, words: Wording) -> str:
    """Every field that will be saved, whole. The main ones are listed even if empty, so that a gap is seen."""
    missing = words.say("record_not_given")
    fields = {
        "field_asset": f"{case.asset} {case.asset_name}".strip() or missing,
        "record_when": f"{case.reported:%Y-%m-%d %H:%M}".removesuffix(" 00:00") if case.reported else missing,
        "field_symptom": case.symptom or missing,
        "field_check": case.check,
        "field_cause": "" if case.in_vain and not case.cause else case.cause or missing,
        "record_in_vain" if case.in_vain else "field_repair": case.repair or missing,
        "field_spares": case.spares,
        "field_downtime": _duration(case.downtime_hours, words),
        "field_cost": "" if case.cost is None else f"{case.cost:,.2f}".removesuffix(".00"),
        "record_by": case.recorded_by,
    }
    lines = (
        words.say("field", name=words.say(name), text=" ".join(text.split())) for name, text in fields.items() if text
    )
    return "\n".join(lines)


def summary(record: Record, words: Wording) -> str:
    case = record.case
    repair = words.say("record_in_vain_brief", repair=case.repair) if case.in_vain else case.repair
    told = [quote(text, 60) for text in (case.asset_id, case.symptom, case.cause, repair) if text]
    return words.say("record_summary", id=case.id, text=words.say("record_between").join(told))


def for_review(record: Record, words: Wording) -> str:
    return f"{record.case.id}\n{details(record.case, words)}"


def review_buttons(record: Record, words: Wording) -> list[Button]:
    commands = (words.say(phrase, id=record.case.id) for phrase in ("review_approve", "review_reject"))
    return [Button(title=command, payload=command) for command in commands]


def _duration(hours: float | None, words: Wording) -> str:
    if hours is None:
        return ""
    minutes = round(hours * 60)
    return (
        words.say("record_minutes", minutes=minutes)
        if minutes < 60 or minutes % 15
        else words.say("hours", hours=f"{hours:g}")
    )
