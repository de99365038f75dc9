"""An administrator lists, or clears, the questions that got no answer."""

import re

from actions.choices import button
from actions.quoting import quote
from actions.reply import Reply
from actions.turn import Turn
from nlu_models.normalise import fold

MOST_LISTED = 20

COMMAND = re.compile(r"(?:clear )?unanswered(?: questions)?$|(?:清空)?未回答的问题$")
SUBJECT = re.compile(r"answer|question|\bask|答|提问|问题")
_CLEAR = re.compile(r"\W*(?:please )?(?:clear|delete|empty|reset)\b|请?(?:清[空除理掉]|删[除掉])")


def reply(turn: Turn) -> Reply:
    words, journal = turn.words, turn.desk.journal
    if _CLEAR.match(fold(turn.text)):
        journal.clear_unanswered()
        return turn.say("unanswered_cleared")
    questions = journal.unanswered()
    if not questions:
        return turn.say("unanswered_none")
    lines = [words.say("unanswered_lead", count=len(questions))]
    lines += [
        words.say("unanswered_line", text=quote(asked.text, 100), count=asked.count, last=f"{asked.last:%Y-%m-%d}")
        for asked in questions[:MOST_LISTED]
    ]
    if len(questions) > MOST_LISTED:
        lines.append(words.say("unanswered_others", count=len(questions) - MOST_LISTED))
    lines.append(words.say("unanswered_how"))
    table = {"columns": ["question", "times"], "rows": [[asked.text, asked.count] for asked in questions]}
    # People asked these in their own chats.
    buttons = [button(turn, "unanswered_clear")]
    return Reply("\n".join(lines), words.language, buttons=buttons, facts={"table": table}, private=True)
