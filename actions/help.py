"""Say what this person can ask."""

from actions.asker import Role
from actions.reply import Reply
from actions.turn import QuickAction, Turn

_FOR_ROLE = {Role.SUPERVISOR: "help_supervisor", Role.ADMINISTRATOR: "help_administrator"}


class Help(QuickAction):
    intent = "help"
    is_aside = True

    def reply(self, turn: Turn) -> Reply:
        words, count = turn.words, turn.knowledge.case_count()
        paragraphs = [words.say("help", cases=words.cases(count))]
        paragraphs += [words.say(phrase) for role, phrase in _FOR_ROLE.items() if turn.asker.role >= role]
        return Reply("\n\n".join(paragraphs if count else [*paragraphs, words.say("empty_site")]), words.language)
