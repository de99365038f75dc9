"""A question about the past. The grammar is slow to load, so it waits for the first one."""

import re
from collections.abc import Mapping
from typing import Any

from actions.history.memory import last_query
from actions.reply import Reply
from actions.turn import ReplyAction, Response, Turn
from nlu_models.normalise import fold

_MORE = re.compile(r"(?:(?:show )?more|next|the rest|更多|还有[吗呢]?|继续|下一页)(?: please)?")
# These say too little for the router, and mean something only after a history question.
_FOLLOW_UP = re.compile(
    r"(?:list|show|chart|export) (?:them|it|those|these)|(?:the )?whole (?:site|plant)|那?全厂呢?|列出来"
)


class TellHistory(ReplyAction):
    intent = "history"

    def claims(self, text: str, slots: Mapping[str, Any]) -> bool:
        return last_query(slots) is not None and (_says(_MORE, text) or _says(_FOLLOW_UP, text))

    def reply(self, turn: Turn) -> Reply:
        from actions.history.responding import respond, resume

        if not turn.knowledge.case_count():
            return turn.say("empty_site")
        if (last := last_query(turn.slots)) and _says(_MORE, turn.text):
            return resume(turn, last) if last["shown"] else turn.say("history_no_more")
        return respond(turn)

    def answered(self, turn: Turn, response: Response, asked: Mapping[str, Any]) -> Reply:
        from actions.history.responding import resume

        return resume(turn, asked) if response == "yes" else turn.say("history_again")


def _says(pattern: re.Pattern[str], text: str) -> bool:
    return bool(pattern.fullmatch(fold(text).strip(" \n.!?。")))
