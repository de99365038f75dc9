"""The actions of this topic."""

from actions.learning.admin import Admin
from actions.learning.record import RecordRepair
from actions.learning.review import Review
from actions.learning.tried import Tried
from actions.learning.undo import Undo
from actions.turn import ReplyAction

KINDS: list[type[ReplyAction]] = [Tried, Undo, Review, Admin, RecordRepair]
