"""What was composed, queued or remembered for a person is withheld once they lose the rights to it."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from actions.asker import Role
from actions.reply import Reply
from bot.conversations import Conversations
from bot.delivery.courier import Courier
from bot.delivery.letter import addressed
from bot.message import Message
from bot.people import Person
from graph.case import Case
from tests.bot.plant import import_into, write_plant
from tests.bot.two_shops import write_two_shops
from tests.delivery.rig import Chats, echo, settled

pytestmark = pytest.mark.parametrize("open_store", ["sqlite"], indirect=True)  # only the ledger is read

PRESS, BOTH = frozenset({"Press"}), frozenset({"Press", "Paint"})
# (role, workshops) of a supervisor of BOTH after a change, and whether earlier content is still theirs
CHANGES = [
    (Role.SUPERVISOR, BOTH, True),
    (Role.ADMINISTRATOR, None, True),
    (Role.SUPERVISOR, PRESS, False),
    (Role.TECHNICIAN, BOTH, False),
]


async def deliver_outbox(desks):
    chats = Chats()
    async with Courier(desks.state, [chats], echo, "en", desks.people.may_receive).running():
        await settled(desks.state)
    return chats.said


async def test_pushes_replies_and_cards_follow_the_current_rights(desks, tmp_path):
    import_into(desks.site, write_two_shops(tmp_path))
    conversations = Conversations(desks)
    for number, (role, workshops, is_kept) in enumerate(CHANGES):
        page, chat = f"web:{number}", f"test:{number}"
        for person in (page, chat):
            desks.people.set(Person(person, Role.SUPERVISOR, BOTH))
            desks.post.push(person, Reply("Booth is warming", "en"), "warming")
        reply = conversations.reply(Message(chat, chat, "nozzle drips"))
        desks.state.queues.add(f"reply {number}", addressed(chat, reply, {}))
        for person in (page, chat):
            desks.people.set(Person(person, role, workshops))
        delivered = "\n".join((await deliver_outbox(desks))[chat])
        assert bool(desks.post.pushed(page)) == is_kept
        assert ("Booth is warming" in delivered, "Seal cracked" in delivered) == (is_kept, is_kept)
        assert bool(conversations.reply(Message(chat, chat, "how do I fix the first one")).cards) == is_kept


async def test_a_groups_push_needs_the_rights_of_whoever_subscribed_it(desks):
    def push_to_group(text):
        rights = desks.people.asker(Message("test:sue", "test:group", "")).rights
        desks.post.push("test:group", Reply(text, "en", rights=rights), text)

    desks.people.set(Person("test:sue", Role.SUPERVISOR))
    push_to_group("composed before anybody had a limit")
    desks.people.set(Person("test:ann", Role.TECHNICIAN, PRESS))
    assert not await deliver_outbox(desks)
    desks.people.set(Person("test:sue", Role.SUPERVISOR, PRESS))
    push_to_group("vouched for")
    assert await deliver_outbox(desks) == {"test:group": ["vouched for"]}
    push_to_group("no longer vouched for")
    desks.people.remove("test:sue")
    assert not await deliver_outbox(desks)


def test_a_record_in_a_lost_workshop_is_not_shown_to_its_author(desks, tmp_path):
    import_into(desks.site, write_two_shops(tmp_path))
    author, supervisor = Person("web:cal", Role.COLLEAGUE, BOTH), Person("web:sue", Role.SUPERVISOR)
    for person in (author, supervisor):
        desks.people.set(person)
    asker = desks.people.asker(Message(author.id, author.id, ""))
    desks.open(asker, desks.now()).journal.save(Case(asset="B-01", repair="Replaced seal"), "en")
    desks.people.set(replace(author, workshops=PRESS))
    conversations = Conversations(desks)
    assert "Replaced seal" in conversations.reply(Message(supervisor.id, supervisor.id, "reject CHAT-1")).text
    assert "B-01" not in conversations.reply(Message(author.id, author.id, "CHAT-1")).text
    assert desks.post.pushed(author.id) == []


@pytest.mark.parametrize(
    ("role", "workshops", "expected"),
    [
        (Role.SUPERVISOR, None, ["warning", "review"]),
        (Role.TECHNICIAN, None, ["warning"]),
        (Role.SUPERVISOR, PRESS, []),
    ],
)
def test_pushes_stored_without_rights_are_for_those_who_may_see_whatever_they_hold(desks, role, workshops, expected):
    review = Reply("review", "zh", buttons=[{"title": "批准 CHAT-1", "payload": "批准 CHAT-1"}])
    for reply in (Reply("warning", "en"), review):
        body = {name: value for name, value in asdict(reply).items() if name != "rights"}
        desks.state.boards.pin(reply.text, "pushed web:ann", body)
    desks.people.set(Person("web:ann", role, workshops))
    assert [reply.text for _, reply in desks.post.pushed("web:ann")] == expected


def test_a_conversation_stored_with_node_keys_goes_on(desks, tmp_path):
    """The slots are those of "pump noisy" and "tried 1", as stored before card keys were opaque."""
    import_into(desks.site, write_plant(tmp_path))
    slots = json.loads(Path(__file__).with_name("released_conversation.json").read_text("utf-8"))
    conversations = Conversations(desks)

    def continue_with(*texts):
        desks.state.save_slots(Message("web:ann", "web:ann", "").conversation, slots)
        return [conversations.reply(Message("web:ann", "web:ann", text)) for text in texts][-1].cards

    assert [(card["key"], card["cause"]) for card in continue_with("more")] == [
        ("c18", "Shaft bent"),
        ("c1", "Bearing worn"),
    ]
    assert [(card["cause"], card["flag"]) for card in continue_with("no", "more")] == [
        ("Bearing worn", "tried"),
        ("Impeller cracked", "ruled out"),
    ]
    assert desks.open(desks.people.asker(Message("web:ann", "web:ann", "")), desks.now()).knowledge.evidence(
        slots["shown"][0]["key"], 4
    )
