"""Who has which role. Everyone else in the organisation is a colleague."""

import hashlib
import re
import secrets
import time
from dataclasses import dataclass

from actions.asker import Asker, Rights, Role, is_workshop_visible
from bot.message import Message
from graph.store.ledger import Entry, Ledger
from nlu_models.errors import UserError

TERMINAL = "terminal:local"
OWNER = "web:owner"  # whoever has the server's own token or, where it has none, is on its machine
LOCAL = Asker(TERMINAL, TERMINAL, Role.ADMINISTRATOR)
_CHANNELS = ("slack", "wecom-robot", "wecom-app", "web")


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    role: Role
    workshops: frozenset[str] | None = None
    name: str = ""


class People:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def asker(self, message: Message) -> Asker:
        if message.person in (TERMINAL, OWNER):
            return Asker(message.person, message.chat, Role.ADMINISTRATOR, name=message.name)
        person = self.person(message.person)
        return Asker(person.id, message.chat, person.role, person.workshops, person.name or message.name)

    def person(self, id: str) -> Person:
        if id in (TERMINAL, OWNER):
            return Person(id, Role.ADMINISTRATOR)
        entry = self._ledger.get("person", id)
        person = _person(id, **entry) if entry else Person(id, Role.COLLEAGUE)
        # Being listed, as for a token, gives a colleague no more than any other has.
        is_shut_out = person.role == Role.COLLEAGUE and person.workshops is None and self.has_limits()
        return Person(id, Role.OUTSIDER, frozenset(), person.name) if is_shut_out else person

    def has_limits(self) -> bool:
        """Whether anybody is limited to workshops. It is kept apart, as every stranger's message asks."""
        entry = self._ledger.get("people", "limits")
        return bool(entry and entry["any"])

    def may_receive(self, chat: str, rights: Rights) -> bool:
        """Return whether a reply that was composed with `rights` may still be shown in `chat`."""
        asker = self.asker(Message(rights["person"], chat, ""))
        if asker.in_group and rights["workshops"] is None and self.has_limits():
            return False
        return asker.has_rights(rights)

    def all(self) -> list[Person]:
        return [_person(id, **entry) for id, entry in self._ledger.all("person").items()]

    def in_charge_of(self, workshop: str) -> list[str]:
        """The ids of its supervisors; failing those, of its administrators; failing those, of the page's owner."""
        near = [one for one in self.all() if is_workshop_visible(workshop, one.workshops)]
        supervisors, administrators = (
            [one.id for one in near if one.role == role] for role in (Role.SUPERVISOR, Role.ADMINISTRATOR)
        )
        return supervisors or administrators or [OWNER]

    def set(self, person: Person) -> None:
        workshops = None if person.workshops is None else sorted(person.workshops)
        if workshops is not None:
            self._note_limits(coming=True)  # first, so that a crash leaves strangers shut out
        self._ledger.put("person", person.id, {"role": person.role.name, "workshops": workshops, "name": person.name})
        self._note_limits()

    def remove(self, id: str) -> None:
        self._revoke_tokens(id)
        self._ledger.delete("person", id)
        self._note_limits()

    def new_token(self, id: str) -> str:
        """For the page and REST. It replaces the person's last one, and only its hash is kept."""
        self._revoke_tokens(id)
        token = secrets.token_urlsafe(24)
        self._ledger.put("token", _hashed(token), {"person": id})
        self._note_limits()
        return token

    def holder_of(self, token: str) -> str | None:
        entry = self._ledger.get("token", _hashed(token))
        return entry["person"] if entry else None

    def token_holders(self) -> frozenset[str]:
        return frozenset(entry["person"] for entry in self._ledger.all("token").values())

    def _note_limits(self, coming: bool = False) -> None:
        def noted(old: Entry | None) -> Entry:
            # The count makes each write a change, so a writer who looked too early has to look again.
            is_any = coming or any(person.workshops is not None for person in self.all())
            # A restore compares `changed_at`, to keep the later state of roles and tokens.
            changed_at = max(time.time(), (old or {}).get("changed_at", 0))
            return {"any": is_any, "count": old["count"] + 1 if old else 1, "changed_at": changed_at}

        self._ledger.update("people", "limits", noted)

    def _revoke_tokens(self, id: str) -> None:
        for key, entry in self._ledger.all("token").items():
            if entry["person"] == id:
                self._ledger.delete("token", key)


def full_id(typed: str) -> str:
    """From what an administrator types. A bare name is somebody who uses only the page or REST."""
    typed = typed.strip().replace("：", ":")
    if re.fullmatch(r"[UW](?=.*\d)[0-9A-Z]{8,}", typed):
        raise UserError(f"That looks like a Slack id. Write slack:{typed}, or else web:{typed}.")
    channel, name = typed.split(":", 1) if ":" in typed else ("web", typed)
    channel, name = channel.strip().lower(), name.strip()
    id = f"{channel}:{name.upper() if channel == 'slack' else name}"
    if id in (OWNER, TERMINAL):
        raise UserError(f"{id} is built in, and has every right.")
    if channel not in _CHANNELS or not name or not name.isprintable():
        starts = ", ".join(f"{channel}:" for channel in _CHANNELS)
        raise UserError(f'{typed!r} is not an id. Ids start with {starts}. A person gets theirs by typing "my id".')
    return id


def _person(id: str, role: str, workshops: list[str] | None, name: str) -> Person:
    return Person(id, Role[role], None if workshops is None else frozenset(workshops), name)


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
