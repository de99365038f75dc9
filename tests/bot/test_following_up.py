"""A long conversation: parts ruled out in words, other machines in between, going back, and slips of spelling."""

from contextlib import closing

import pytest

from actions.cards import _record
from actions.spelling import respelt
from actions.wording import wording
from bot.dialogue import Dialogue
from graph.answer import Held
from graph.site import Site
from graph.store.sqlite import SqliteStore
from nlu_models.analyser import Analyser
from tests.bot.plant import desks_of
from tests.bot.test_narrowing import Talk
from tests.graph.logs import add, log

COMPRESSOR = {"asset": "AC-01", "asset_name": "Air compressor 1", "model": "A55", "code": "E101"}
LATHE = {"asset": "CK-01", "asset_name": "Lathe 1", "model": "L200"}
CRANE = {"asset": "HC-01", "asset_name": "行车", "model": "LD5"}
CASES = log(
    (8, "compressor overheating", "oil cooler clogged", "cleaned oil cooler", COMPRESSOR),
    (5, "compressor overheating", "thermostatic valve stuck", "replaced thermostatic valve", COMPRESSOR),
    (4, "compressor overheating", "oil level low", "topped up oil", COMPRESSOR),
    (7, "spindle noisy", "spindle bearing worn", "replaced spindle bearing", LATHE),
    (5, "spindle noisy", "drive belt loose", "tightened drive belt", LATHE),
    (7, "电机不转", "接触器触点烧蚀", "更换接触器", CRANE),
    (4, "电机不转", "按钮线断", "更换按钮线", CRANE),
    (6, "电机异响，有振动", "电机轴承磨损", "更换电机轴承", CRANE),
)


@pytest.fixture(scope="module")
def dialogue(tmp_path_factory):
    home = tmp_path_factory.mktemp("plant")
    with closing(SqliteStore(home / "site.db")) as store:
        add(site := Site(store, home), CASES)
        yield Dialogue(desks_of(site))


@pytest.fixture
def talk(dialogue):
    return Talk(dialogue)


@pytest.mark.parametrize("answer", ["no", "don't know"])
def test_no_check_is_asked_twice_in_other_words(talk, answer):
    talk.say("compressor overheating")
    asked = []
    while question := talk.reply.facts.get("question"):
        asked.append(question["about"])
        talk.say(answer)
    assert len(asked) > 1
    assert all(sum(part in about for about in asked) <= 1 for part in ("cooler", "valve", "level"))


def test_a_cause_that_was_looked_for_and_not_found_is_no_longer_first(talk):
    talk.say("spindle noisy")
    about = talk.reply.facts["question"]["about"]
    assert about not in talk.say("no")[0]
    assert [card["flag"] for card in talk.reply.cards if about in card["cause"]] == ["ruled out"]


@pytest.mark.parametrize(
    ("fault", "finding", "part"),
    [
        ("compressor overheating", "the valve is fine", "valve"),
        ("compressor overheating", "it's not the valve", "valve"),
        ("compressor overheating", "cooler ok, oil looks good", "oil"),
        ("compressor overheating", "I freed the valve, still overheating", "valve"),
        ("what is E101", "already checked the valve", "valve"),
        ("电机不转", "接触器是好的", "接触器"),
        ("电机不转", "看过了 按钮线没问题", "按钮线"),
        ("电机不转", "清理了接触器还是不转", "接触器"),
        ("你好", "电机不转，按钮线没问题", "按钮线"),
    ],
)
def test_a_part_found_sound_goes_down_alone_and_is_not_asked_about(talk, fault, finding, part):
    talk.say(fault)
    assert part not in talk.say(finding)[0]
    flagged = [card["cause"] for card in talk.reply.cards if card["flag"]]
    assert flagged and flagged == [card["cause"] for card in talk.reply.cards if part in card["cause"]]
    assert part not in talk.reply.facts.get("question", {}).get("about", "")


def test_what_is_ruled_out_does_not_come_back_when_the_rest_is_too(talk):
    for text in ("spindle noisy", "bearing is fine", "belt is fine too"):
        talk.say(text)
    assert talk.reply.lead.startswith("You have ruled out what the log points to.")


def test_save_with_nothing_to_save_does_not_sound_like_success(talk):
    talk.say("save")
    assert talk.reply.text.startswith("Tell me the repair")


@pytest.mark.parametrize("said", ["no, but it is getting worse and noisy", "no and the spindle is hot"])
def test_an_answer_counts_although_more_follows_it(talk, said):
    talk.say("spindle noisy")
    about = talk.reply.facts["question"]["about"]
    assert about not in talk.say(said)[0]


def test_an_asset_is_not_carried_over_to_a_fault_that_its_kind_never_has(talk):
    talk.say("AC-01 overheating")
    assert talk.say("spindle noisy")[0] == "spindle bearing worn"
    assert "no such fault on AC-01" in talk.reply.lead
    talk.say("fixed 1")
    assert "AC-01" not in talk.reply.text


def test_a_repair_of_another_machines_part_is_not_recorded_on_the_last_asset(talk):
    talk.say("AC-01 overheating")
    talk.say("how do I replace the spindle bearing")
    talk.say("fixed 1")
    assert "Asset: (not given)" in talk.reply.text


@pytest.mark.parametrize(
    "back", ["back to the compressor", "ok back to AC-01", "back to the last problem", "回到空压机"]
)
def test_going_back_finds_the_fault_as_it_was_left(talk, back):
    talk.say("AC-01 compressor overheating")
    left = talk.say("tried 1")
    talk.say("CK-01 spindle noisy")
    assert talk.say(back) == left
    talk.say("fixed 1")
    assert "AC-01 Air compressor 1" in talk.reply.text


def test_going_back_to_what_was_never_discussed_guesses_nothing(talk):
    talk.say("spindle noisy")
    assert talk.say("back to the compressor") == []


def test_a_correction_of_the_asset_leaves_no_trace_of_the_wrong_one(talk):
    for text in ("CK-01 spindle noisy", "fixed 1", "no it was AC-01"):
        talk.say(text)
    assert "Symptom: spindle noisy" in talk.reply.text


def test_a_code_typed_during_a_read_back_is_no_asset(talk):
    for text in ("spindle noisy", "fixed 1"):
        talk.say(text)
    assert talk.say("E101")[0] == "oil cooler clogged"


def test_a_record_that_was_taken_back_says_so(talk):
    for text in ("CK-01 spindle noisy", "fixed 1", "yes"):
        talk.say(text)
    id = talk.reply.facts["case"]
    talk.say("undo")
    talk.say(id)
    assert "was taken back" in talk.reply.text


def test_a_slip_is_put_right_and_said(talk):
    assert "spindle bearing worn" in talk.say("the bearng is noisy")
    assert talk.reply.lead.startswith('I read "bearng" as "bearing".')


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("hydralic bearng", "hydraulic bearing"), ("Convayor vlave", "conveyor valve"), ("value motel hearing", "")],
)
def test_only_slips_are_respelt(typed, meant):
    assert respelt(typed)[0] == (meant or typed)


def test_a_fault_that_returns_is_no_part():
    assert Analyser().annotate("operator to report if it returns").spans == ()


@pytest.mark.parametrize(("held", "said"), [(0, "2次修后均复发"), (1, "2次中1次修后未复发"), (2, "2次修后均未复发")])
def test_a_repairs_record_reads_naturally(held, said):
    assert _record(Held(held, 2, 0), wording("zh")) == said
