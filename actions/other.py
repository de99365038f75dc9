"""Talk that is not about faults gets a short pointer, never a diagnosis."""

from actions.reply import Reply
from actions.responses import consent_in, is_thanks
from actions.turn import QuickAction, Turn


class Other(QuickAction):
    intent = "other"
    is_aside = True

    def reply(self, turn: Turn) -> Reply:
        return turn.say("welcome" if is_thanks(turn.text) else "noted" if consent_in(turn.text) else "other")
