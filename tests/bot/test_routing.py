from pathlib import Path

import pytest

from actions.catalogue import all_actions
from bot.dialogue import Dialogue
from bot.knowledge import SiteKnowledge
from bot.people import LOCAL
from bot.rasa_files import read_examples
from bot.routing.lessons import learned
from bot.routing.router import Router
from tests.bot.plant import desks_of, import_into

# None of these is among the examples.
MESSAGES = {
    "diagnose": [
        "REPLACE L/H HOSE",
        "R/H #4 INTAKE",
        "CASE CRACKED NEAR #2",
        "fault code 1234 shown, replaced the sensor, still trips",
        "E305 conveyor stops",
        "hello, the pump is leaking",
        "help, no power at the saw",
        "more smoke than usual",
        "why does the spindle get hot?",
        "loom drops weft threads",
        "你好，主轴异响",
        "液压站压力低是什么原因",
        "更换电瓶后依旧无法启动，厂家不处理",
        "织布机断纬",
        "电梯怎么不关门了",
        "维修方法不当导致漏油",
        "灌装流程卡住不动",
        "what could cause the belt to slip",
        "escalator steps for unit 2 are noisy",
    ],
    "repair": [
        "How do I replace the impeller?",
        "how to fix a noisy pump",
        "碟簧怎么换",
        "如何清洗溢流阀",
        "walk me through changing the mast chain",
        "steps to replace a door roller",
        "导靴咋换",
        "换轴承需要什么工具",
    ],
    "code": ["E305", "E 305", "ｅ３０５", "what is E999?", "what does alarm 77 mean", "E305是啥意思", "故障代码 E410"],
    "case": ["WO-3", "wo-3", "what is WO-3", "show me case WO-999", "工单 WO-3", "WO 1101"],
    "more": ["More!", "any other cause?", "还有其他的吗"],
    "greet": ["Hi!", "hey there", "您好！"],
    "help": ["?", "HELP", "what can you help with", "你能干什么"],
    "other": ["", "👍", "thank you", "what's the weather today", "讲个笑话吧", "最近压力好大"],
    "history": ["vm1", "P-02怎么样", "histroy of p01", "how many times was the pump noisy in Q1"],
    "answer": ["Yes!", "没有啊", "dunno", "不太清楚", "2"],
}


@pytest.fixture(scope="module")
def router():
    return Router(learned())


@pytest.mark.parametrize(("intent", "text"), [(intent, text) for intent in MESSAGES for text in MESSAGES[intent]])
def test_a_message_finds_its_intent(dialogue, intent, text):
    assert dialogue.respond(text, {}).intent == intent


def test_every_example_finds_its_own_intent(site, router):
    actions, knowledge = all_actions(desks_of(site).open), SiteKnowledge(site, LOCAL)

    def intent_of(text):
        claimed = (action.intent for action in actions if action.claims(text, {}))
        return next(claimed, None) or router.intent(text, {}, knowledge)

    assert [(text, intent_of(text)) for text, intent in read_examples() if intent_of(text) != intent] == []


@pytest.mark.parametrize(
    ("subject", "text", "intent"),
    [
        ("history", "那上个月呢", "history"),
        ("history", "那电气故障呢", "history"),
        ("history", "what about leaks?", "history"),
        ("history", "2025", "history"),
        ("forecast", "and VM-02?", "forecast"),
        ("forecast", "明天呢", "forecast"),
        ("forecast", "vm2", "forecast"),
        ("forecast", "and how many faults did it have", "history"),
        ("history", "now the pump is leaking", "diagnose"),
        ("history", "那轴承怎么换呢", "repair"),
        ("history", "E305", "code"),
        ("history", "你呢", "other"),
        ("diagnose", "and it is hot", "diagnose"),
    ],
)
def test_a_follow_up_stays_on_the_subject(site, router, subject, text, intent):
    assert router.intent(text, {"subject": subject}, SiteKnowledge(site, LOCAL)) == intent


def test_held_back_messages_find_their_intents(site, router):
    lines = (Path(__file__).parents[1] / "routing/held_back.tsv").read_text("utf-8").splitlines()[1:]
    messages = [line.split("\t") for line in lines]
    assert not {text for _, text in messages} & {text for text, _ in read_examples()}
    missed = [text for intent, text in messages if router.intent(text, {}, SiteKnowledge(site, LOCAL)) != intent]
    assert len(missed) <= 0.05 * len(messages), missed


def test_a_typed_intent_is_plain_text(dialogue):
    outcome = dialogue.respond('/repair{"language": "zh", "unshown": [1]}', {})
    assert outcome.intent == "diagnose"
    assert (outcome.slots["language"], outcome.slots["unshown"]) == ("en", [])


def test_a_bare_code_is_known_from_the_text_of_the_log(empty_site, tmp_path):
    (tmp_path / "log.csv").write_text("Problem,Action\nAlarm F07 conveyor stopped,Cleaned the photo eye\n")
    import_into(empty_site, [tmp_path / "log.csv"])
    dialogue = Dialogue(desks_of(empty_site))
    assert [dialogue.respond(text, {}).intent for text in ("F07", "F08")] == ["code", "diagnose"]


def test_a_code_without_a_digit_is_known_from_its_table(empty_site, tmp_path):
    (tmp_path / "codes.csv").write_text("Fault code,Meaning\nOC,Overcurrent\nHI,Input high\n")
    import_into(empty_site, [tmp_path / "codes.csv"])
    dialogue = Dialogue(desks_of(empty_site))
    for text in ("OC", "OC是什么意思", "what does OC mean?"):
        assert "Overcurrent" in dialogue.respond(text, {}).reply.text
    assert [dialogue.respond(text, {}).intent for text in ("hi", "OC and the motor is hot")] == ["greet", "diagnose"]
