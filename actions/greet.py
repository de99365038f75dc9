"""Say hello, and what to do next."""

from actions.reply import Reply
from actions.turn import QuickAction, Turn


class Greet(QuickAction):
    intent = "greet"
    is_aside = True

    def reply(self, turn: Turn) -> Reply:
        count = turn.knowledge.case_count()
        return turn.say("greet", cases=turn.words.cases(count)) if count else turn.say("empty_site")
