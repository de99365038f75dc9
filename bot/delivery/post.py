"""Messages that nobody asked for just now, such as warnings."""

from dataclasses import asdict, replace

from actions.asker import Rights, Role
from actions.reply import Reply
from actions.wording import wording
from bot.delivery.letter import addressed, service_of
from bot.message import Message
from bot.people import People
from bot.state.protocol import State

_FETCHING = ("web", "terminal")
_MOST_FETCHED = 50


class Post:
    """Safe to call from any thread or process, the command line included. It waits for the store."""

    def __init__(self, state: State, people: People | None = None) -> None:
        """Without `people`, as for a chat that belongs to no person, rights are neither stored nor checked."""
        self._state, self._people = state, people

    def push(self, chat: str, reply: Reply, key: str) -> None:
        """Stored for good when it returns. A second push with the same chat and key, within a week, does nothing.

        A `reply` without rights is stored with the current rights of the person whose direct chat `chat` is.
        """
        if self._people and not reply.rights:
            reply = replace(reply, rights=self._people.asker(Message(chat, chat, "")).rights)
        key = f"push {len(chat)} {chat} {key}"
        if service_of(chat) in _FETCHING:
            self._state.boards.pin(key, f"pushed {chat}", asdict(reply))
        else:
            self._state.queues.add(key, addressed(chat, reply, {}))

    def pushed(self, chat: str, after: int = 0) -> list[tuple[int, Reply]]:
        """For a chat that fetches its pushes, as the page does: the recent ones, under rising numbers.

        Pushes that were composed with rights that the person no longer has are left out.
        """
        notes = self._state.boards.read(f"pushed {chat}", after)
        replies = [(number, Reply(**body)) for number, body in notes[-_MOST_FETCHED:]]
        return [
            (number, reply)
            for number, reply in replies
            if not self._people or self._people.may_receive(chat, reply.rights or _infer_rights(chat, reply))
        ]


def _infer_rights(chat: str, reply: Reply) -> Rights:
    """For a push stored by an earlier version, without rights. It may cite any workshop, and a review shows cost."""
    approve_command = wording(reply.language).say("review_approve", id="")
    is_review = any(button["payload"].startswith(approve_command) for button in reply.buttons)
    return {"person": chat, "role": Role.SUPERVISOR if is_review else Role.COLLEAGUE, "workshops": None}
