"""Conversations, as "say this, expect that". In what is expected, … stands for anything."""

import re

import pytest

from actions.quoting import quote
from bot.dialogue import Dialogue
from bot.limits import MOST_CHARACTERS
from bot.opening import open_site
from bot.settings import Settings
from tests.bot.plant import HEADER, LONG_REPAIR, desks_of, direct, import_into, write_plant, write_table
from tests.neo4j_server import DATABASE, PASSWORD, USER

TRANSCRIPTS = {
    "three causes, then more": [
        (
            "the pump is noisy",
            "…\n\n1. Bearing worn (…%, 8 cases)\nRepair: Replaced bearing (×8…)\nParts: 6205 bearing\n"
            'Cases: WO-…\n\n2. …\n\n3. …\n\nType "more" for 2 more.…',
        ),
        ("more", "Further causes:\n\n4. …\n\n5. …"),
        ("more", "There is nothing more to show.…"),
    ],
    "a case in between does not lose the list": [
        ("pump is noisy", "…1. …"),
        ("WO-1", "Case WO-1\nReported: 2026-01-02\nAsset: P-01\nSymptom: Pump noisy\n…log.csv, row 2"),
        ("more", "Further causes:…"),
    ],
    "a refusal offers no guess, nor the list before it": [
        ("pump is noisy", "…1. …"),
        ("harp strings out of tune", "Nothing in the log is similar to that, so I will not guess.…wrong."),
        ("more", "There is nothing more to show.…"),
    ],
    "the language is remembered, and the log is quoted as it is": [
        ("主轴异响", "可能的原因：\n\n1. 拉刀碟簧断裂（…%，5 条工单）\n处理：更换碟簧（…5…"),
        ("E305", "E305：Drive overload\n\n维修记录中有 4 条工单报过此代码…1. Belt slipping（4 条工单）…"),
        ("hello", "Hello. …(34 cases).…"),
        ("E305", "E305: Drive overload\n\nRaised in 4 cases…"),
    ],
    "repairs": [
        ("how do I replace the impeller?", "How it was repaired before:\n\n1. Impeller cracked (4 cases)\n…"),
        ("how do I fix a worn bearing?", "How it was repaired before:\n\n1. Bearing worn (8 cases)\n…"),
        ("how do I fix the conveyor that stops?", "…1. Belt slipping (…%…Repair: Adjusted belt…"),
        ("how do I replace the harp strings?", "The log has no repair like that…"),
    ],
    "codes match exactly": [
        ("what is E306", "E306 is in neither the code tables nor the log.…"),
        ("what is E410", "E410: Guard open\n\nNo case in the log raised it."),
        ("E305 and the conveyor stops", "E305: Drive overload\n…1. Belt slipping (…%…"),
        ("look up a fault code", "Which code?…"),
    ],
    "cases": [
        ("工单wo-24", "工单 WO-24\n…现象：主轴异响\n…"),
        ("show case WO-999", "The log has no case WO-999."),
        ("show a case", "Which case?…"),
    ],
    "small talk": [
        ("帮助", "我根据维修记录（34 条工单）回答。…"),
        ("tell me a joke", "I can only help with equipment:…"),
    ],
    "pointing at a cause": [
        ("how do I fix the second one", "Which one do you mean?…"),
        ("2", "I have no question open.…"),
        ("pump is noisy", "…2. Impeller cracked…"),
        ("how do I fix the second one", "How this was repaired before:\n\n2. Impeller cracked…: Replaced impeller"),
        ("3", "How this was repaired before:\n\n3. …"),
        ("9", "Please type a number from 1 to 3."),
        ("第一个怎么修", "这个原因以往的修法：\n\n1. Bearing worn…"),
        ("ok", "好的。"),
        ("thanks", "You are welcome."),
        ("more", "Further causes:\n\n4. …"),
    ],
    "that is the cause just opened": [
        ("pump is noisy", "…2. Impeller cracked…"),
        ("2", "…2. Impeller cracked…"),
        ("that fixed it", "…Cause: Impeller cracked…"),
        ("no", "Not saved.…"),
    ],
    "following up on history": [
        ("how many faults did P-01 have in January 2026?", "Faults: 12\n…"),
        ("and p2?", "Faults: 7\n…P-02…"),
        ("那二月呢", "故障次数：0\n…P-02…"),
        ("the pump is noisy", "…1. …"),
    ],
    "the limit on length": [
        ("pump noisy".ljust(MOST_CHARACTERS), "…1. …"),
        ("主轴异响" * MOST_CHARACTERS, "消息太长，最多 4,000 个字符。…"),
    ],
}


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_transcript(conversations, name):
    hold(conversations, "ann", TRANSCRIPTS[name])


def hold(conversations, person, transcript):
    for said, expected in transcript:
        reply = conversations.reply(direct(person, said)).text
        assert re.fullmatch(".*".join(map(re.escape, expected.split("…"))), reply, re.DOTALL), f"{said[:50]}\n{reply}"


def test_people_do_not_share_a_conversation(conversations):
    conversations.reply(direct("ann", "pump is noisy"))
    assert conversations.reply(direct("bo", "more")).cards == []
    assert len(conversations.reply(direct("ann", "more")).cards) == 2


def test_a_button_does_what_typing_its_payload_does(conversations):
    button = conversations.reply(direct("ann", "pump is noisy")).buttons[-1]
    assert conversations.reply(direct("ann", button["payload"])).text.startswith("Further causes:")


def test_a_long_quote_is_clipped_in_the_text_but_not_in_the_facts(dialogue):
    reply = dialogue.respond("curtain torn", {}).reply
    whole = reply.facts["answers"][0]["repairs"][0]["text"]
    assert len(whole) > 100
    assert whole in LONG_REPAIR
    assert whole not in reply.text
    assert whole[:40] in reply.text


@pytest.mark.parametrize(
    ("text", "clipped"),
    [
        ("fits\nwell", "fits well"),
        ("replaced no. 12345", "replaced no.…"),
        ("更换主轴轴承并重新调整", "更换主轴轴承并重…"),
    ],
)
def test_clipping_keeps_words_whole(text, clipped):
    assert quote(text, 16) == clipped


def test_an_answer_says_when_no_cause_stands_out(empty_site, tmp_path):
    parts = ["Bearing", "Belt", "Chain", "Gear", "Coupling", "Shaft", "Roller", "Spring"] * 3
    rows = [(f"W{n}", "", "", "", "Mixer noisy", f"{part} worn", "", "") for n, part in enumerate(parts)]
    import_into(empty_site, [write_table(tmp_path / "log.csv", [HEADER, *rows])])
    assert Dialogue(desks_of(empty_site)).respond("mixer noisy", {}).reply.text.startswith("I am not sure")


@pytest.mark.parametrize("text", ["pump is noisy", "怎么换轴承", "what is E305", "case WO-1", "hello", "help"])
def test_an_empty_site_says_how_to_import(empty_site, text):
    assert "faultbot import" in Dialogue(desks_of(empty_site)).respond(text, {}).reply.text


def test_a_failure_gets_a_plain_reply_and_is_logged(tmp_path, monkeypatch, caplog):
    def fail():
        raise OSError("disk on fire")

    with open_site(Settings(home=tmp_path)) as site:
        monkeypatch.setattr(site.store, "stamp", fail)
        reply = Dialogue(desks_of(site)).respond("主轴异响", {}).reply
    assert reply.text.startswith("系统出错")
    assert "disk on fire" in caplog.text


def test_with_neo4j_set_the_replies_are_the_same(dialogue, neo4j_uri, tmp_path):
    neo4j = {"uri": neo4j_uri, "user": USER, "password": PASSWORD, "database": DATABASE}
    texts = ["pump is noisy", "主轴异响", "what is E305", "wo-3", "how do I replace the impeller?"]
    with open_site(Settings(home=tmp_path, neo4j=neo4j)) as site:
        import_into(site, write_plant(tmp_path))
        on_neo4j = Dialogue(desks_of(site))
        assert [on_neo4j.respond(text, {}) for text in texts] == [dialogue.respond(text, {}) for text in texts]
    assert not (tmp_path / "faultbot.db").exists()


def test_the_failed_part_is_in_the_answer_and_the_case_stays_as_written(empty_site, tmp_path):
    rows = "W1,bed will not raise,actuator,broken,replaced\nW2,monitor loses signal,cable,broken,replaced\n"
    (tmp_path / "log.csv").write_text("Work order,Problem,Failed part,Cause,Action\n" + rows)
    import_into(empty_site, [tmp_path / "log.csv"])
    dialogue = Dialogue(desks_of(empty_site))
    best = dialogue.respond("bed will not raise", {}).reply.facts["answers"][0]
    assert (best["cause"], best["repairs"][0]["text"]) == ("actuator broken", "replaced actuator")
    assert "Cause: broken\nRepair: replaced\nFailed part: actuator\nSource" in dialogue.respond("W1", {}).reply.text
