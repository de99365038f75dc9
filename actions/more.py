"""Show the causes that did not fit the last reply."""

from actions.listing import listing
from actions.reply import Reply
from actions.turn import QuickAction, Turn


class More(QuickAction):
    intent = "more"
    is_aside = True

    def reply(self, turn: Turn) -> Reply:
        unshown = turn.slots.get("unshown")
        turn.remember["picked"] = None
        return listing(turn, turn.words.say("further"), unshown, {}) if unshown else turn.say("nothing_more")
