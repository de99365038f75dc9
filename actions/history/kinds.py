"""The actions of this topic."""

from actions.history.action import TellHistory
from actions.turn import ReplyAction

KINDS: list[type[ReplyAction]] = [TellHistory]
