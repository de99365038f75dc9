"""Yes, no and numbers reach the action that asked."""

from datetime import datetime

import pytest

from actions.answer import Answer
from actions.asker import Asker, Role
from actions.assets import asset_meant
from actions.references import LAST, card_meant, place_in
from actions.reply import Reply
from actions.responses import consent_in, verdict_in
from actions.turn import ReplyAction, Turn
from actions.wording import wording
from bot.dialogue import Dialogue
from bot.opening import open_site
from bot.people import LOCAL
from bot.settings import Settings
from tests.bot.plant import desks_of, import_into, write_table

NOW = datetime(2026, 6, 1)
LOG = [
    ("Asset", "Asset name", "Workshop", "Symptom", "Cause", "Repair"),
    ("CK-01", "1号车床", "North", "Lathe noisy", "Bearing worn", "Replaced bearing"),
    ("CK-02", "2号车床", "South", "Lathe noisy", "Belt loose", "Tightened belt"),
    ("12", "Saw", "South", "Blade wanders", "Guide worn", "Replaced guide"),
    ("13", "Saw", "South", "Blade wanders", "Guide worn", "Replaced guide"),
]


class Which(ReplyAction):
    intent = "which"
    needs = Role.TECHNICIAN

    def reply(self, turn):
        meant = asset_meant(turn, self.intent)
        return meant if isinstance(meant, Reply) else Reply(meant.id if meant else "none", "en")

    def answered(self, turn, response, asked):
        return Reply(f"{response} to {asked['about']}", "en")


@pytest.fixture(scope="module")
def desks(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with open_site(Settings(home=home)) as site:
        import_into(site, [write_table(home / "log.csv", LOG)])
        yield desks_of(site)


@pytest.fixture
def slots():
    return {}


@pytest.fixture
def say(desks, slots):
    which = Which(desks.open)
    answer = Answer(desks.open, [which])

    def say(text, asker=LOCAL):
        turn = Turn(text, wording("en"), dict(slots), asker, NOW, desks.open(asker, NOW))
        reply = (answer if answer.claims(text, slots) else which).reply(turn)
        slots.update(turn.remember)
        return reply.text

    return say


@pytest.mark.parametrize(
    ("verdict", "texts"),
    [
        ("yes", ["Y", "yesss", "yes, it is", "是的", "對", "嗯嗯", "有一点", "好像有"]),
        ("no", ["n", "Nope.", "no it doesn't", "没有啊", "不是的", "否"]),
        ("unknown", ["idk", "I don’t know", "not sure yet", "不知道", "还没查", "我不太清楚"]),
        (None, ["no power", "yesterday", "没有油", "有异响", "是轴承", "nn" * 15, "ok", ""]),
    ],
)
def test_a_verdict_is_the_whole_message(verdict, texts):
    assert [verdict_in(text) for text in texts] == [verdict] * len(texts)


def test_consent():
    assert [consent_in(text) for text in ("OK", "好的", "👍", "算了", "don't save", "好热")] == [
        *["yes"] * 3,
        *["no"] * 2,
        None,
    ]


@pytest.mark.parametrize(
    ("place", "texts"),
    [
        (2, ["the second one", "第2个", "２", "2 fixed it", "第二个修好了", "tried #2", "the 2nd didn't help"]),
        (LAST, ["the last", "最后一个"]),
        (None, ["2号泵", "took 2 hours", "last week", "第二天又坏了", "VM-02", "一个半小时", "the second pump"]),
    ],
)
def test_a_place_in_the_list(place, texts):
    assert [place_in(text) for text in texts] == [place] * len(texts)


def test_a_cause_is_picked_by_its_words_in_either_language(desks):
    slots = Dialogue(desks).respond("lathe noisy", {}).slots

    def meant(text):
        card = card_meant(Turn(text, wording("en"), slots, LOCAL, NOW, desks.open(LOCAL, NOW)))
        return card and card["cause"]

    texts = ["it was the belt", "是轴承的问题", "that fixed it", "number 9", "the pump"]
    assert [meant(text) for text in texts] == ["Belt loose", "Bearing worn", None, None, None]


def test_an_answer_reaches_the_asker_once(say, slots):
    slots["awaiting"] = {"intent": "which", "about": "oil"}
    assert say("不知道") == "unknown to oil"
    assert say("yes").startswith("I have no question open")


def test_an_answer_needs_the_right_that_the_question_did(say, slots):
    slots["awaiting"] = {"intent": "which", "about": "oil"}
    assert say("yes", Asker("test:bo", "test:bo", Role.COLLEAGUE)) == wording("en").say("needs_technician")


@pytest.mark.parametrize("choice", ["2", "第二个", "the last one", "ck02"])
def test_several_assets_are_offered_and_the_choice_is_remembered(say, choice):
    assert say("about the lathe") == "Which one? Type its number.\n1. CK-01 1号车床\n2. CK-02 2号车床"
    assert say("5") == say("yes") == "Please type a number from 1 to 2."
    assert say(choice) == say("about it") == say("about the lathe") == "CK-02"


def test_an_asset_whose_id_is_a_number_can_be_chosen(say):
    say("the saw")
    assert say("2") == "13"


def test_an_unknown_asset_is_not_taken_for_the_remembered_one(say):
    assert [say(text) for text in ("anything", "ck1")] == ["none", "CK-01"]
    assert say("CK-09").startswith("The log has no asset CK-09.")


def test_another_workshops_asset_looks_like_none(say):
    northerner = Asker("test:bo", "test:bo", Role.TECHNICIAN, frozenset({"North"}))
    assert say("CK-02", northerner).startswith("The log has no asset CK-02.")
    assert say("the lathe", northerner) == "CK-01"
