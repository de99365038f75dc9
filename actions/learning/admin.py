"""What administrators teach: hands the message to unanswered questions, safety notes, or merges and splits."""

from collections.abc import Mapping
from typing import Any

from actions.asker import Role
from actions.learning import curating, safety, unanswered
from actions.learning.base import JournalAction
from actions.reply import Reply
from actions.turn import Turn, refusal
from nlu_models.normalise import fold

# Notes first: their text may hold any other topic's words.
_TOPICS = (safety, curating, unanswered)


class Admin(JournalAction):
    intent = "admin"

    def claims(self, text: str, slots: Mapping[str, Any]) -> bool:
        said = fold(text).strip()
        return any(topic.COMMAND.match(said) for topic in _TOPICS)

    def act(self, turn: Turn) -> Reply:
        said = fold(turn.text)
        for topic in _TOPICS:
            if topic.SUBJECT.search(said):
                reply: Reply = topic.reply(turn)
                return reply
        return turn.say("admin_help") if turn.asker.role >= Role.ADMINISTRATOR else refusal(turn, Role.ADMINISTRATOR)

    def confirmed(self, turn: Turn, asked: Mapping[str, Any]) -> Reply:
        return curating.merge(turn, asked["merge"])
