"""The actions of this topic."""

from actions.turn import ReplyAction
from actions.warnings.forecast import Forecast
from actions.warnings.subscribing import Subscribe, Unsubscribe
from actions.warnings.warnings import Warnings

KINDS: list[type[ReplyAction]] = [Warnings, Forecast, Subscribe, Unsubscribe]
