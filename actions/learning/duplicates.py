"""A supervisor lists recorded repairs that may repeat another case, and says whether each pair is one job."""

import re
from dataclasses import replace

from actions.learning.describing import details
from actions.learning.items import record_id
from actions.quoting import quote
from actions.reply import Button, Reply
from actions.turn import Turn
from actions.wording import Wording
from graph.case import Case

PAGE_SIZE = 3
_MAX_TEXT_LENGTH = 200

# Matches the whole of a folded message.
COMMAND = re.compile(
    r"(?:possible )?duplicates|疑似重复"
    r"|(?:(?P<same>same job|同一次维修)|different jobs|不同的维修) ?chat-(?P<number>\d{1,9}) (?P<order>.{1,200})"
)


def run_command(turn: Turn, command: re.Match[str]) -> Reply:
    if not command["number"]:
        return list_pairs(turn)
    is_same_job = bool(command["same"])
    pair = turn.desk.journal.resolve_duplicate(record_id(int(command["number"])), command["order"], is_same_job)
    phrase = "duplicates_merged" if is_same_job else "duplicates_separated"
    return turn.say(phrase, id=pair.record.id, order=pair.order.label)


def list_pairs(turn: Turn) -> Reply:
    words, pairs = turn.words, turn.desk.journal.list_duplicates()
    if not pairs:
        return turn.say("duplicates_none")
    paragraphs = [words.say("duplicates_lead", count=len(pairs))]
    buttons: list[Button] = []
    for record, order in pairs[:PAGE_SIZE]:
        same, different = (
            words.say(phrase, id=record.id, order=order.label) for phrase in ("duplicates_same", "duplicates_different")
        )
        hint = words.say("duplicates_how", same=same, different=different)
        paragraphs += [_describe_case(record, words), f"{_describe_case(order, words)}\n{hint}"]
        buttons += (Button(title=command, payload=command) for command in (same, different))
    return Reply("\n\n".join(paragraphs), words.language, buttons=buttons)


def _describe_case(case: Case, words: Wording) -> str:
    symptom, check, cause, repair = (
        quote(text, _MAX_TEXT_LENGTH) for text in (case.symptom, case.check, case.cause, case.repair or case.narrative)
    )
    return f"{case.label}\n{details(replace(case, symptom=symptom, check=check, cause=cause, repair=repair), words)}"
