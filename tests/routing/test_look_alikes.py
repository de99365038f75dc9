"""Messages that have the words of one intent and mean another."""

import pytest

from actions.asker import Asker, Role
from actions.wording import wording
from bot.dialogue import Dialogue
from bot.opening import open_site
from bot.people import LOCAL
from bot.settings import Settings
from tests.bot.plant import desks_of, import_into, write_plant

MESSAGES = {
    "DUE TO A CABIN ALTITUDE WARNING, THE FLIGHT DESCENDED": "diagnose",
    "正时链条更换 要求报销费用": "diagnose",
    "the pump failed yesterday": "diagnose",
    "这两天水泵一直漏水": "diagnose",
    "changed the belt but it still slips": "diagnose",
    "changed the belt, running fine again": "record",
    "guide me through changing the impeller": "repair",
    "tell me whenever the pump gets a warning": "subscribe",
    "how many more days before the bearing gives out": "forecast",
    "whats fault E305 about": "code",
    "E305 occurrences since january": "history",
    "上个月电费多少": "other",
}


@pytest.fixture(scope="module")
def dialogue(tmp_path_factory):
    folder = tmp_path_factory.mktemp("look_alikes")
    with open_site(Settings(home=folder / "home")) as site:
        import_into(site, write_plant(folder))
        yield Dialogue(desks_of(site))


@pytest.mark.parametrize("text", MESSAGES)
def test_a_look_alike_finds_its_intent(dialogue, text):
    assert dialogue.respond(text, {}).intent == MESSAGES[text]


def after(dialogue, *texts, asker=LOCAL):
    slots = {}
    for text in texts:
        outcome = dialogue.respond(text, slots, asker)
        slots = outcome.slots
    return outcome


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("it's hot", "it is hot"),
        ("its very hot", "it is hot"),
        ("it is overheeting", "it is overheating"),
        ("很烫", "很烫"),
    ],
)
def test_one_more_symptom_joins_the_fault(dialogue, text, added):
    outcome = after(dialogue, "pump noisy", text)
    assert (outcome.intent, outcome.slots["fault"]) == ("diagnose", f"pump noisy\n{added}")


@pytest.mark.parametrize("before", [[], ["conveyor stops"]])
def test_a_misspelt_fault_is_diagnosed(dialogue, before):
    assert "Bearing worn" in after(dialogue, *before, "bearng nosiy").reply.text


@pytest.mark.parametrize("text", ["it's hot today", "it's my birthday", "tell me a joke"])
def test_small_talk_stays_out_of_the_fault(dialogue, text):
    assert after(dialogue, "pump noisy", text).slots["fault"] == "pump noisy"


@pytest.mark.parametrize("text", ["what about P-02", "and p02?", "那P-02呢？"])
def test_the_same_fault_is_asked_of_another_asset(dialogue, text):
    outcome = after(dialogue, "P-01 pump noisy", text)
    assert (outcome.intent, outcome.slots["fault"], outcome.slots["asset"]) == ("diagnose", "pump noisy", "P-02")
    assert [card["cause"] for card in outcome.slots["shown"]][:1] == ["Coupling loose"]  # on P-01 it is the bearing


def test_the_other_asset_may_be_unknown(dialogue):
    outcome = after(dialogue, "P-01 pump noisy", "what about P-77")
    assert outcome.reply.text == wording("en").say("asset_unknown", name="P-77")


def test_a_missing_case_and_a_hidden_one_get_the_same_reply(dialogue):
    limited = Asker("test:bo", "test:bo", Role.TECHNICIAN, frozenset({"Paint"}))
    assert after(dialogue, "WO-9999").reply.text == "The log has no case WO-9999."
    assert after(dialogue, "WO-3", asker=limited).reply.text == "The log has no case WO-3."
    assert [after(dialogue, text).intent for text in ("E999", "P-01")] == ["code", "history"]
