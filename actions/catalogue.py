"""Every action that the domain names."""

from actions.answer import Answer
from actions.case import ShowCase
from actions.code import ExplainCode
from actions.desk import OpenDesk
from actions.diagnose import Diagnose
from actions.greet import Greet
from actions.help import Help
from actions.history.kinds import KINDS as HISTORY
from actions.learning.kinds import KINDS as LEARNING
from actions.more import More
from actions.other import Other
from actions.repair import Repair
from actions.turn import ReplyAction
from actions.warnings.kinds import KINDS as WARNINGS
from actions.whoami import WhoAmI

KINDS: list[type[ReplyAction]] = [
    Diagnose,
    Repair,
    ExplainCode,
    ShowCase,
    More,
    Greet,
    Help,
    Other,
    WhoAmI,
    *WARNINGS,
    *LEARNING,
    *HISTORY,
]


def all_actions(open_desk: OpenDesk) -> list[ReplyAction]:
    actions = [kind(open_desk) for kind in KINDS]
    return [Answer(open_desk, actions), *actions]
