"""Rights that depend on more than one message, or on who else is listening."""

from actions.asker import Role
from bot.conversations import Conversations
from bot.message import Message


def test_losing_a_workshop_ends_what_the_conversation_held_of_it(plant):
    conversations = Conversations(plant.desks)
    assert conversations.reply(Message("web:bo", "web:bo", "pump noisy")).cards
    plant.hire("bo", Role.TECHNICIAN, "Machining")
    for text in ("more", "how do I fix the first one"):
        assert not conversations.reply(Message("web:bo", "web:bo", text)).cards


def test_where_people_have_limits_figures_and_cases_asked_for_in_a_group_go_to_the_asker(plant):
    conversations = Conversations(plant.desks)

    def private():
        texts = ("top 5 assets by faults", "WO-1", "review", "pump noisy")
        return [conversations.reply(Message("web:sue", "web:group", text)).private for text in texts]

    assert private() == [False] * 4
    plant.hire("bo", Role.TECHNICIAN, "Machining")
    assert private() == [True] * 4


def test_a_diagnosis_stays_in_a_group_that_may_see_the_askers_workshops(plant):
    conversations = Conversations(plant.desks)

    def is_private(name, text="spindle noisy"):
        return conversations.reply(Message(f"web:{name}", "web:group", text)).private

    plant.hire("bo", Role.TECHNICIAN, "Machining")
    assert not is_private("bo")
    plant.hire("uma", Role.TECHNICIAN, "Utilities")
    assert is_private("bo") and not is_private("bo", "help")
    assert not is_private("sue", "subscribe to Machining")
    assert not is_private("bo") and is_private("uma") and is_private("sue")
    plant.hire("sue", Role.TECHNICIAN)  # the subscription ends with her role
    assert is_private("bo")


def test_an_answer_that_was_sent_privately_is_followed_up_in_the_direct_chat(plant):
    conversations = Conversations(plant.desks)
    plant.hire("bo", Role.TECHNICIAN, "Machining")
    first = conversations.reply(Message("web:sue", "web:group", "pump noisy"))
    second = conversations.reply(Message("web:sue", "web:sue", "how do I fix the first one"))
    assert first.private and second.cards[0]["key"] == first.cards[0]["key"]
