"""What the actions that change the journal share."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

from actions.choices import button
from actions.refusal import Refused
from actions.reply import Reply
from actions.turn import ReplyAction, Response, Turn


class JournalAction(ReplyAction):
    """Tells the asker why, when the journal refuses."""

    @abstractmethod
    def act(self, turn: Turn) -> Reply: ...

    def confirmed(self, turn: Turn, asked: Mapping[str, Any]) -> Reply:
        return self.act(turn)

    def declined(self, turn: Turn, asked: Mapping[str, Any]) -> Reply:
        return turn.say("journal_unchanged")

    def reply(self, turn: Turn) -> Reply:
        try:
            return self.act(turn)
        except Refused as refusal:
            return turn.say(refusal.phrase, **refusal.values)

    def answered(self, turn: Turn, response: Response, asked: Mapping[str, Any]) -> Reply:
        if response not in ("yes", "no"):
            turn.remember["awaiting"] = dict(asked)
            return turn.say("record_needed" if asked.get("wants") else "journal_yes_or_no")
        try:
            return self.confirmed(turn, asked) if response == "yes" else self.declined(turn, asked)
        except Refused as refusal:
            return turn.say(refusal.phrase, **refusal.values)


def ask_first(turn: Turn, intent: str, question: str, **asked: object) -> Reply:
    turn.expect(intent, **asked)
    return Reply(question, turn.words.language, buttons=[button(turn, "journal_yes"), button(turn, "journal_no")])
