import threading

import pytest

from actions.asker import Role
from actions.learning.kinds import KINDS
from bot.journal import unanswered
from tests.bot.plant import import_into, write_table


def journal(plant, name="ann"):
    return plant.desks.open(plant.asker(name), plant.now).journal


def rebuild(plant):
    rows = [("Work order", "Symptom", "Cause", "Repair"), ("X-1", "Door stuck", "Hinge bent", "Replaced hinge")]
    import_into(plant.site, [write_table(plant.site.home / "more.csv", rows)])


def test_unanswered_questions_are_grouped_counted_and_cleared(plant):
    for text in ("the horn is broken", "The horn is broken!", "the horn is broken", "harp strings out of tune"):
        plant.talk("ann", (text, "Nothing in the log…"))
    plant.talk("sue", ("unanswered questions", "That is for administrators."))
    listed = "Unanswered questions (2)…\n• the horn is broken (×3, last on 2026-06-10)\n• harp strings…"
    assert plant.talk("ada", ("unanswered questions", listed)).private
    plant.talk("ada", ("清空未回答的问题", "已清空…"), ("哪些问题没答上来", "目前没有未回答的问题。"))


def test_only_the_latest_unanswered_questions_are_kept(plant, monkeypatch):
    monkeypatch.setattr(unanswered, "MOST_QUESTIONS", 2)
    for text in ("harp", "oboe", "harp", "tuba"):
        journal(plant).note_unanswered(text)
        questions = journal(plant, "ada").unanswered()
    assert [(asked.text, asked.count) for asked in questions] == [("harp", 2), ("tuba", 1)]


def test_an_answer_neither_waits_for_the_note_nor_fails_with_it(plant, monkeypatch):
    answered = threading.Event()

    def stuck(*_):
        answered.wait()
        raise OSError

    monkeypatch.setattr(plant.site.store.ledger, "_swap", stuck)
    try:
        plant.talk("ann", ("harp strings out of tune", "Nothing in the log…"))
    finally:
        answered.set()
    assert journal(plant, "ada").unanswered() == []


def test_a_safety_note_stands_before_the_repairs_and_outlives_a_rebuild(plant):
    plant.talk("sue", ("safety note P-01: Lock out first", "That is for administrators."))
    plant.talk("ada", ("add a safety note to p01: Lock out first", "Added.…#1 P-01: Lock out first"))
    rebuild(plant)
    plant.talk("ann", ("P-01 is noisy", "…Lock out first…Repair: …"), ("safety notes", "…#1 P-01: Lock out first"))
    assert "Lock out" not in plant.say("bo", "P-02 is noisy").text
    plant.talk("ada", ("remove the safety note on P-01", "Which note…"), ("1", "Removed: #1…"))
    assert "Lock out" not in plant.say("ann", "P-01 is noisy").text


@pytest.mark.parametrize(
    ("command", "asset", "text", "other_asset", "other_text"),
    [
        ("safety note for the relief valve: X", None, "清洗溢流阀", None, "清洗电磁阀"),
        ("给轴承加安全提示：X", None, "Replaced brgs", None, "Replaced impeller"),
        ("添加安全须知 主轴 X", None, "spindle bearing worn", None, "bearing worn"),
        ("safety note on VM-01 belt: X", "VM-01", "张紧皮带", "VM-02", "张紧皮带"),
        ("安全提示：加工中心：X", "VM-02", "", "P-01", ""),
        ("safety note flux capacitron: X", None, "Flux Capacitrons dead", None, "influx"),
    ],
)
def test_a_note_meets_its_part_under_any_name(plant, command, asset, text, other_asset, other_text):
    plant.say("ada", command)
    assert journal(plant).safety_notes(asset, [text]) == ["X"]
    assert journal(plant).safety_notes(other_asset, [other_text]) == []


def test_bad_notes_and_workshop_limits(plant):
    plant.hire("max", Role.ADMINISTRATOR, "Machining")
    plant.talk(
        "ada",
        ("add a safety note", "Name an asset or a part…"),
        ("safety note VM-09: mind", "…VM-09…"),
        ("safety note P-01: " + "long " * 99, "A safety note may have 300 characters at most."),
        ("remove safety note 4", "There is no safety note 4."),
        ("safety note P-01: Lock out", "Added.…#1 …"),
        ("safety note P-01: Lock out", "Added.…#1 …"),
    )
    plant.talk(
        "max",
        ("safety notes", "There are no such safety notes."),
        ("remove safety note 1", "There is no safety note 1."),
        ("safety note bearing: hot", "That affects every workshop…"),
        ("merges", "That affects every workshop…"),
        ("safety note VM-01: Lock out", "Added.…"),
    )


def test_a_merge_is_confirmed_kept_and_undone(plant):
    plant.talk("sue", ("pump noisy", "…"), ("merge 2 and 3", "That is for administrators."))
    plant.talk(
        "ada",
        ("pump noisy", "…2. Impeller cracked…3. Coupling loose…"),
        ("merge 2 and 2", "Those are one cause already."),
        ("merge 2 and 9", 'I find no cause "9".…'),
        ("merge 2 and 3", "Make these one cause?\nImpeller cracked (5 cases)\nCoupling loose (3 cases)"),
        ("yes", "#1 merged: …"),
    )
    rebuild(plant)
    plant.talk(
        "ada",
        ("pump noisy", "…(…%, 8 cases)…"),
        ("merges", "…#1 merged: …Ada…"),
        ("undo merge 1", "Undone: #1…"),
        ("undo merge 1", "There is no merge or split 1."),
        ("pump noisy", "…Impeller cracked (…%, 5 cases)…"),
        ("把皮带松动和拉刀碟簧断裂合并", "把这些合并为一个原因吗？\n皮带松动（3 条工单）\n拉刀碟簧断裂（5 条工单）"),
        ("否", "没有做任何改动。"),
    )


def test_a_wording_is_split_off(plant):
    plant.talk(
        "ada",
        ("pump noisy", "…1. Bearing worn (…%, 9 cases)…"),
        ("split 2", "All the cases of that cause word it the same way…"),
        ("split 1", "Which wording…\n1. Bearing worn (8 cases)\n2. Worn bearings (1 case)"),
        ("2", "#1 split off: Worn bearings…"),
        ("pump noisy", "…1. Bearing worn (…%, 8 cases)…"),
    )


@pytest.mark.parametrize(
    "text", ["safety warning light flashing", "安全提示灯不亮", "split pin missing", "reject 2 stuck"]
)
def test_a_fault_that_opens_like_a_command_is_not_claimed(text):
    assert not any(kind(None).claims(text, {}) for kind in KINDS)
