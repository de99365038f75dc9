"""What the actions of this topic share."""

from abc import abstractmethod

from actions.refusal import Refused
from actions.reply import Reply
from actions.turn import ReplyAction, Turn


class WatchAction(ReplyAction):
    @abstractmethod
    def act(self, turn: Turn) -> Reply: ...

    def reply(self, turn: Turn) -> Reply:
        try:
            return self.act(turn)
        except Refused as refusal:
            return turn.say(refusal.phrase, **refusal.values)
