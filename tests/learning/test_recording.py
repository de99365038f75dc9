"""From "that fixed it", or a repair told in plain words, to a case."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest

from actions.asker import Role
from bot.dialogue import Dialogue
from bot.journal import records
from graph.site import Site
from tests.bot.plant import desks_of, import_into, write_table
from tests.learning.conftest import HEADER

CHUCK = "yesterday CK-02 chuck wouldn't clamp, seal was worn, replaced it, 45 min"
NOISY = ("P-01 is noisy", "…1. Bearing worn…2. Impeller cracked…")


def test_that_fixed_it_counts_in_the_next_answer_until_undone(plant_on_each_store):
    plant = plant_on_each_store
    plant.talk(
        "ann",
        NOISY,
        ("that fixed it", "Good. Which one fixed it?…\n1. Bearing worn\n2. Impeller cracked\n3. …"),
        (
            "2",
            "I will record this:\nAsset: P-01 Water pump 1\nWhen: 2026-06-10 15:30\nSymptom: P-01 is noisy\n"
            "Cause: Impeller cracked\nRepair: Replaced impeller\nRecorded by: Ann (web:ann)\nSave it?…",
        ),
    )
    assert plant.recorded() == []
    plant.talk("ann", ("yes", "Saved as CHAT-1.…"), ("chat-1", "Case CHAT-1\n…Repair: Replaced impeller…"))
    [case] = plant.recorded()
    assert plant.site.store.cases([case.like])[0].case.repair == "Replaced impeller"
    assert (case.workshop, case.recorded_by) == ("Utilities", "Ann (web:ann), 2026-06-10 15:30")
    plant.talk("bo", ("pump noisy", "…Impeller cracked (…%, 6 cases)…"))
    plant.talk("ann", ("undo", "Undone: CHAT-1 (P-01; P-01 is noisy; Impeller cracked; Replaced impeller).…"))
    plant.talk("bo", ("pump noisy", "…Impeller cracked (…%, 5 cases)…"))
    assert plant.recorded() == []


def test_a_told_repair_is_corrected_and_then_answers_a_new_fault(plant):
    plant.talk(
        "ann",
        (
            CHUCK,
            "I will record this:\nAsset: CK-02 Lathe 2\nWhen: 2026-06-09\nSymptom: chuck wouldn't clamp\n"
            "Cause: seal was worn\nRepair: replaced it\nParts: seal\nDowntime: 45 min\n…",
        ),
        ("no, it took 2 hours", "…Cause: seal was worn…Downtime: 2 h…"),
        ("cause: seal cracked", "…Cause: seal cracked\nRepair: replaced it…"),
        ("sorry it was vm02 not ck02", "…Asset: VM-02 …"),
        ("CK-02", "…Asset: CK-02 …"),
        ("WO-1", "Case WO-1…"),
        ("no, the seal was torn", "…Symptom: chuck wouldn't clamp\nCause: the seal was torn\n…"),
        ("no that is rubbish", "I did not catch what to change.…"),
        ("ok", "Saved as CHAT-1.…"),
    )
    [case] = plant.recorded()
    assert (case.reported, case.downtime_hours, case.like) == (datetime(2026, 6, 9), 2, 0)
    assert case.other == (("As told", CHUCK),)
    plant.talk("bo", ("chuck won't clamp", "…1. …seal…torn…CHAT-1…"))


def test_in_chinese(plant):
    plant.talk(
        "ann",
        ("VM-01主轴异响", "…1. 拉刀碟簧断裂…2. 皮带松动…"),
        ("第二个修好了", "将记录如下：\n设备：VM-01 …现象：VM-01主轴异响\n原因：皮带松动\n处理：张紧皮带\n…"),
        ("是", "已保存为 CHAT-1…"),
        (
            "补录：锯床换导向块，一个半小时",
            "…设备：SW-01 锯床\n…现象：（未提供）\n…处理：换导向块\n备件：导向块\n停机：1.5 小时…",
        ),
        ("不对，是两个小时", "…停机：2 小时…"),
        ("否", "没有保存。如需更正…"),
        ("处理不是这个，是换了导向块", "…处理：换了导向块…"),
        ("现象是锯缝歪斜", "…现象：锯缝歪斜…"),
        ("保存", "已保存为 CHAT-2…"),
        ("撤销", "已撤销 CHAT-2…"),
    )
    assert [case.id for case in plant.recorded()] == ["CHAT-1"]


def test_what_is_missing_is_asked_for(plant):
    plant.talk(
        "ann",
        ("补录", "请用一句话说明…"),
        ("加工中心冷却液不出", "…1. VM-01…2. VM-02…"),
        ("2", "是怎么处理的？"),
        ("不知道", "缺这一项就无法记录。…"),
        ("上周捅了捅喷嘴", "具体是哪一天？…"),
        ("上周五", "…设备：VM-02 …时间：2026-06-05\n现象：…冷却液不出…处理：捅了捅喷嘴…"),
        ("放弃记录", "没有保存。"),
        ("保存记录", "请用一句话说明…"),
    )
    assert plant.recorded() == []


def test_own_words_join_the_suggestion_only_when_they_name_its_work(plant):
    plant.talk(
        "ann",
        NOISY,
        ("I changed the impeller and that fixed it", "…Cause: Impeller cracked\nRepair: changed the impeller\n…"),
        ("yes", "Saved…"),
        ("I replaced the mounting bolts and it runs fine now", "…Symptom: P-01 is noisy\nCause: (not given)\n…"),
        ("yes", "Saved…"),
        ("fixed CK-02, replaced the bearing", "…Asset: CK-02…Symptom: (not given)\nCause: (not given)\n…"),
    )
    assert [bool(case.like) for case in plant.recorded()] == [True, False]


def test_the_other_repair_of_a_cause_and_a_changed_cause(plant):
    plant.talk(
        "ann",
        NOISY,
        ("fixed 1", '…Repair: Replaced bearing\n…If the repair was "Greased bearing", type "fixed 1b".'),
        ("fixed 1b", "…Repair: Greased bearing\n…"),
        ("yes", "Saved…"),
        ("fixed 2", "…"),
        ("cause: shaft bent", "…"),
        ("yes", "Saved…"),
        ("fixed 9", "Good. Which one…"),
    )
    greased, bent = plant.recorded()
    assert plant.site.store.cases([greased.like])[0].case.repair == "Greased bearing"
    assert bent.like == 0


def test_pressing_twice_counts_once_but_another_person_or_day_counts(plant):
    plant.talk("ann", NOISY)
    plant.talk("bo", NOISY, ("fixed 2", "…"), ("save record", "Saved as CHAT-1…"))
    plant.talk(
        "ann",
        ("fixed 2", "I will record…"),
        ("fixed 2", "I will record…"),
        ("save record", "Saved as CHAT-2…"),
        ("save record", "That is already saved, as CHAT-2."),
        ("fixed 2", "That is already saved, as CHAT-2."),
    )
    plant.now += timedelta(days=1)
    plant.talk("ann", ("fixed 2", "I will record…"), ("yes", "Saved as CHAT-3…"))
    assert len(plant.recorded()) == 3


def test_two_workers_that_handle_one_yes_save_one_case(plant_on_each_store):
    plant = plant_on_each_store
    plant.say("ann", CHUCK)
    workers = [plant.dialogue, Dialogue(desks_of(Site(plant.site.store, plant.site.home)))] * 2
    with ThreadPoolExecutor(4) as pool:
        outcomes = pool.map(lambda one: one.respond("yes", plant.slots["ann"], plant.asker("ann"), plant.now), workers)
    [case] = plant.recorded()
    assert [outcome.reply.facts["case"] for outcome in outcomes] == [case.id] * 4


@pytest.mark.parametrize("crashes_after_saving", [False, True])
def test_a_yes_that_is_handled_again_after_a_crash_saves_one_case(plant, monkeypatch, crashes_after_saving):
    def crash(*arguments, record=records.record):
        if crashes_after_saving:
            record(*arguments)
        raise OSError

    plant.say("ann", CHUCK)
    with monkeypatch.context() as patch:
        patch.setattr(records, "record", crash)
        plant.talk("ann", ("yes", "Something went wrong…"))
    plant.talk("ann", ("yes", "Saved as CHAT-1…"))
    assert len(plant.recorded()) == 1


def test_a_person_limited_to_workshops_records_only_there(plant):
    plant.hire("lee", Role.TECHNICIAN, "Utilities")
    plant.talk(
        "lee",
        (CHUCK, "Your workshops have no asset CK-02.…"),
        ("save record", "Your workshops have no asset…"),
        ("P-02", "…Asset: P-02…"),
        ("yes", "Saved…"),
    )
    assert [case.workshop for case in plant.recorded()] == ["Utilities"]


def test_an_asset_that_the_log_lacks_is_pointed_out(plant):
    plant.talk("ann", ("log: VM-09 fuse blown, replaced it", "…Asset: VM-09\n…The log has no asset VM-09…"))


def test_where_nothing_may_be_written_it_only_reads_back(plant):
    plant.talk("ada", (CHUCK, "…"), ("yes", "Saved…"))
    refused = "Nothing is changed from here.…"
    plant.talk(
        "ada",
        ("undo CHAT-1", refused),
        ("log: P-01 fuse blown, replaced it", f"I will record this:…{refused}"),
        ("yes", refused),
        ("safety note P-01: lock out", refused),
        ("harp strings out of tune", "Nothing in the log…"),
        ("unanswered questions", "No question has gone unanswered."),
        writes=False,
    )
    assert len(plant.recorded()) == 1


def test_a_new_question_during_a_read_back_is_no_correction(plant):
    for text in ("no power on P-02", "it's the pump that is noisy now", "是不是轴承坏了", "what is E101"):
        plant.say("ann", CHUCK)
        assert "CK-02 Lathe 2\nWhen" not in plant.say("ann", text).text
        assert plant.slots["ann"]["draft"]["case"]["symptom"] == "chuck wouldn't clamp"


def test_which_one_may_be_answered_with_more_than_a_number(plant):
    which = ("修好了", "好的。是哪一条修好的？…")
    plant.talk(
        "ann",
        ("VM-01主轴异响", "…2. 皮带松动…"),
        which,
        ("第二个，我换了根皮带", "…现象：VM-01主轴异响\n原因：皮带松动\n处理：换了根皮带\n…"),
        which,
        ("都不是", "请用一句话说明…"),
        ("清理了主轴锥孔", "…设备：VM-01…现象：VM-01主轴异响\n原因：（未提供）\n处理：清理了主轴锥孔…"),
    )


def test_an_earlier_records_asset_is_not_given_to_the_next(plant):
    plant.talk("ann", (CHUCK, "…"), ("yes", "…"), ("log: cleaned the compressor cooler", "…Asset: (not given)…"))


def test_no_sum_is_left_where_everyone_can_read_it(plant):
    plant.say("ann", "补录：锯床换导向块800块，换锯条200块")
    plant.say("ann", "保存")
    [case] = plant.recorded()
    assert (case.cost, case.repair) == (1000, "换导向块，换锯条")
    assert "200" not in plant.say("bo", case.id).text


def test_a_record_that_a_work_order_has_replaced_says_so(plant):
    plant.talk("ann", NOISY, ("fixed 2", "I will record this:…"), ("yes", "Saved as CHAT-1.…"))
    row = ("WO-900", "2026-06-10", "Utilities", "P-01", "Water pump 1", "Noise", "Cracked impeller", "Renewed impeller")
    import_into(plant.site, [write_table(plant.site.home / "june.csv", [HEADER, row])])
    counts_once = ("how many faults did P-01 have today", "Faults: 1\n…")
    plant.talk("ann", ("chat-1", "CHAT-1 is the same job as WO-900…"), counts_once)
    plant.talk("ann", ("undo", "Undone: CHAT-1…"), counts_once)
