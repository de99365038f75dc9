"""Tell a person their id, which an administrator needs to give them a role."""

from actions.asker import Role
from actions.reply import Reply
from actions.turn import ReplyAction, Turn


class WhoAmI(ReplyAction):
    intent = "whoami"
    needs = Role.OUTSIDER
    is_aside = True

    def reply(self, turn: Turn) -> Reply:
        asker, words = turn.asker, turn.words
        role = words.say(f"role_{max(asker.role, Role.COLLEAGUE).name.lower()}")
        if asker.workshops:
            role = words.say("role_limited", role=role, workshops=words.say("comma").join(sorted(asker.workshops)))
        return turn.say("whoami", person=asker.person, role=role)
