"""The conversation is defined once, in files that a Rasa server could run as well."""

from string import Formatter

from rasa_sdk.executor import ActionExecutor

from actions.catalogue import all_actions
from actions.wording import wording
from bot.people import LOCAL
from bot.rasa_files import read_conversation, read_examples
from tests.bot.plant import desks_of


def test_domain_rules_examples_and_actions_agree(site):
    conversation = read_conversation()
    intents = set(conversation.domain["intents"])
    assert intents == set(conversation.rules) == {intent for _, intent in read_examples()}
    names = {action.name() for action in all_actions(desks_of(site).open)}
    assert names == set(conversation.domain["actions"]) == set(conversation.rules.values())


async def test_rasas_own_executor_gives_the_same_reply(site, dialogue):
    executor = ActionExecutor()
    for action in all_actions(desks_of(site).open):
        executor.register_action(action)
    domain = read_conversation().domain
    metadata = {"asker": LOCAL.to_json(), "now": "2026-06-01"}
    tracker = {"sender_id": "ann", "slots": {}, "latest_message": {"text": "pump is noisy", "metadata": metadata}}
    result = await executor.run({"next_action": "action_diagnose", "tracker": tracker, "domain": domain})
    own = dialogue.respond("pump is noisy", {})
    assert [response["text"] for response in result.responses] == [own.reply.text]
    assert dict.fromkeys(domain["slots"]) | {event["name"]: event["value"] for event in result.events} == own.slots
    assert set(own.slots) == set(domain["slots"])


def test_no_slot_is_a_plain_alias_of_another():
    """Rasa takes each slot apart as it reads it, and then cannot train. Write {<<: *name}, not *name."""
    slots = read_conversation().domain["slots"]
    assert [name for name in slots if sum(slots[name] is other for other in slots.values()) > 1] == []


def test_both_languages_have_the_same_phrases_and_blanks():
    def blanks(language):
        return {
            name: {field for _, field, _, _ in Formatter().parse(text) if field and name != "one_case"}
            for name, text in wording(language).phrases.items()
        }

    english, chinese = blanks("en"), blanks("zh")
    assert english.keys() == chinese.keys()
    # One language may do without a blank that the other needs.
    assert [name for name in english if not (english[name] <= chinese[name] or chinese[name] <= english[name])] == []
