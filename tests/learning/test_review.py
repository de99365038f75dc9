"""What a colleague with no role records waits for a supervisor."""

from actions.asker import Role
from bot.journal import desk
from bot.journal.records import Records
from graph.case import Case

FUSE = ("log: P-01 fuse blown, replaced it", "I will record…")
GUIDE = ("补录：锯床换导向块", "将记录如下…")


def test_a_colleagues_record_counts_only_once_approved(plant_on_each_store):
    plant = plant_on_each_store
    plant.talk("cal", GUIDE, ("是", "已记为 CHAT-1，主管批准后生效…"), ("保存记录", "这条已经在等待审核…"))
    assert plant.recorded() == []
    [notice] = plant.pushed("sue")
    assert "approve CHAT-1" in notice
    assert "换导向块" in notice
    assert plant.pushed("ann") == plant.pushed("ada") == []
    for name in ("cal", "ann"):
        plant.talk(name, ("review", "That is for supervisors."), ("approve CHAT-1", "That is for supervisors."))
    plant.talk(
        "sue",
        ("review", "Waiting for approval: 1.\n\nCHAT-1\nAsset: SW-01…Recorded by: web:cal…"),
        ("approve CHAT-1", "Approved: CHAT-1 (SW-01; 换导向块)."),
        ("approve CHAT-1", "CHAT-1 is in the log already.…"),
        ("reject CHAT-1", "CHAT-1 is in the log already.…"),
        ("review", "No record is waiting for approval."),
    )
    assert [case.recorded_by for case in plant.recorded()] == ["web:cal, 2026-06-10 15:30"]
    assert plant.pushed("cal") == ["Sue 批准了你的记录 CHAT-1（SW-01；换导向块），现已生效。"]


def test_a_rejected_or_undone_record_cannot_be_approved(plant):
    plant.talk("cal", FUSE, ("yes", "Noted as CHAT-1.…"), GUIDE, ("是", "…CHAT-2…"), ("撤销", "已撤销 CHAT-2…"))
    plant.talk(
        "sue",
        ("reject chat-1, Wrong pump", "Rejected: CHAT-1…"),
        ("approve 1, 2 and 3", "CHAT-1 was rejected already.\nCHAT-2 was taken back.\nThere is no record CHAT-3…"),
    )
    assert plant.recorded() == []
    assert plant.pushed("cal")[0].endswith("Reason: Wrong pump")


def test_approve_all_takes_only_what_was_shown(plant):
    plant.talk("cal", FUSE, ("yes", "…"))
    plant.talk("sue", ("anything to approve?", "Waiting for approval: 1.…"))
    plant.talk("cal", GUIDE, ("是", "…"))
    plant.talk("sue", ("approve all", "Approved: CHAT-1…\nStill waiting: 1.…"))
    plant.talk("ada", ("全部通过", "有 1 条记录待审核…"), ("审核通过第一条", "已批准 CHAT-2…"))


def test_a_supervisor_reviews_only_their_workshops(plant):
    plant.talk("cal", FUSE, ("yes", "…"), GUIDE, ("是", "…"))
    plant.hire("max", Role.SUPERVISOR, "Machining")
    plant.talk(
        "max", ("review", "Waiting for approval: 1.\n\nCHAT-2…"), ("approve CHAT-1", "There is no record CHAT-1…")
    )
    assert plant.recorded() == []


def test_without_supervisors_the_administrators_are_told_and_the_queue_is_bounded(plant, monkeypatch):
    monkeypatch.setattr(desk, "MOST_WAITING", 1)
    plant.desks.people.remove("web:sue")
    plant.talk("cal", FUSE, ("yes", "Noted…"), GUIDE, ("是", "你已有 1 条记录在等待审核…"))
    assert len(plant.pushed("ada")) == 1


def test_the_list_in_a_group_holds_no_sum_even_as_it_was_told(plant):
    plant.say("cy", "record: P-02 pump noisy, replaced the seal for $300")
    plant.say("cy", "save")
    [direct], [grouped] = (
        plant.desks.open(plant.asker("sue", chat=chat), plant.now).journal.waiting() for chat in ("web:sue", "web:all")
    )
    assert (direct.case.cost, direct.case.symptom) == (300, "pump noisy")
    assert (grouped.case.cost, grouped.case.other) == (None, ())


def test_who_is_in_charge_of_a_workshop(plant):
    people = plant.desks.people
    plant.hire("sue", Role.SUPERVISOR, "Machining")
    assert [people.in_charge_of(workshop) for workshop in ("Machining", "Utilities")] == [["web:sue"], ["web:ada"]]
    people.remove("web:ada")
    assert people.in_charge_of("Utilities") == ["web:owner"]


def test_record_approved_after_a_workshop_rename_has_the_new_name(plant):
    case = Case(reported=plant.now, workshop="Former name", asset="P-01", repair="replaced gland", recorded_by="Bo")
    records = Records(plant.site, plant.now)
    waiting = records.add(case, "web:bo", True, "en", "")
    records.move(waiting.case.id, ("waiting",), "saved")
    assert [case.workshop for case in plant.recorded()] == ["Utilities"]
