"""Recorded repairs and work orders that may be one job, in chat."""

from datetime import datetime
from pathlib import Path

from actions.asker import Role
from graph.importing import undo
from tests.bot.plant import import_into, write_table
from tests.learning.conftest import HEADER

CASE_FILES = Path(__file__).parents[1] / "cases" / "files" / "recorded-repair-superseded"
READ_BACK = "I will record…"


def import_order(plant, cause):
    row = ("WO-900", "2026-06-10", "Utilities", "P-01", "Water pump 1", "Leaking", cause, "Replaced seal")
    import_into(plant.site, [write_table(plant.site.home / "june.csv", [HEADER, row])])


def test_later_export_does_not_remove_another_job(plant_on_each_store):
    plant = plant_on_each_store
    plant.now = datetime(2027, 1, 8, 10)
    import_into(plant.site, [CASE_FILES / "a.csv"])
    message = "log: P-01 leaking again, shaft scored, replaced the seal, 5 hours, $900"
    plant.talk("ann", (message, READ_BACK), ("yes", "Saved as CHAT-1.…"))
    import_into(plant.site, [CASE_FILES / "b.csv"])
    recent = [each.case for each in plant.site.store.all_cases() if each.case.reported.year == 2027]
    assert [(case.id, case.downtime_hours, case.cost) for case in recent] == [("WO-3", 2, 300), ("CHAT-1", 5, 900)]
    plant.talk("sue", ("duplicates", "Pairs that may be one job: 1.…CHAT-1…WO-3…"))


def test_repair_recorded_after_its_order_says_that_it_counts_once(plant):
    import_order(plant, "Seal worn")
    plant.talk(
        "ann",
        ("log: P-01 leaking, seal worn, replaced it", READ_BACK),
        ("yes", "Saved as CHAT-1.…\nCHAT-1 is the same job as WO-900…"),
        ("how many faults did P-01 have today", "Faults: 1\n…"),
    )
    plant.talk("sue", ("不同的维修 CHAT-1 WO-900", "…CHAT-1…WO-900…"))
    plant.talk("ann", ("how many faults did P-01 have today", "Faults: 2\n…"))


def test_only_a_supervisor_of_the_workshop_lists_and_resolves_a_pair(plant):
    import_order(plant, "Shaft scored")
    plant.talk("ann", ("log: P-01 leaking, seal worn, replaced it, $450", READ_BACK), ("yes", "Saved as CHAT-1.…"))
    command = "same job CHAT-1 WO-900"
    plant.talk("ann", ("duplicates", "That is for supervisors."), (command, "That is for supervisors."))
    plant.hire("max", Role.SUPERVISOR, "Machining")
    plant.talk("max", ("duplicates", "There are no possible duplicates."), (command, "There is no such pair…"))
    plant.talk("sue", (command, "Nothing is changed from here.…"), writes=False)
    assert "450" not in plant.say("sue", "duplicates", chat="web:all").text
    reply = plant.talk("sue", ("review", "…Possible duplicates: 1.…"), ("duplicates", "…450…Shaft scored…"))
    plant.talk(
        "sue", (reply.buttons[0]["payload"], "CHAT-1 and WO-900 are now one case."), ("duplicates", "There are no…")
    )
    assert plant.recorded() == []


def test_two_repairs_of_one_kind_in_a_shift_are_two_cases(plant):
    message = "log: yesterday P-01 fuse blown, replaced it"
    plant.talk(
        "ann",
        (message, READ_BACK),
        ("yes", "Saved as CHAT-1.…"),
        (message, "I will record…You already recorded the same repair as CHAT-1.…Save it?…"),
        ("yes", "Saved as CHAT-2.…"),
        ("save record", "That is already saved, as CHAT-2."),
    )
    assert len(plant.recorded()) == 2


def test_job_that_two_people_record_is_pointed_out_listed_and_merged(plant_on_each_store):
    plant = plant_on_each_store
    plant.talk(
        "ann", ("log: P-01 at 10:00 leaking, replaced the seal, 1 hour", READ_BACK), ("yes", "Saved as CHAT-1.…")
    )
    plant.talk(
        "bo",
        ("log: P-01 at 14:30 leaking, replaced the seal", "I will record…\nRecorded by: Bo (web:bo)\nSave it?…"),
        ("补录：P-01 上午10点漏水，换了密封，200元", "…可能已记录为 CHAT-1（Ann…"),
        ("是", "已保存为 CHAT-2…"),
    )
    plant.talk(
        "sue",
        ("duplicates", "Pairs that may be one job: 1.…CHAT-2…CHAT-1…"),
        ("same job CHAT-2 CHAT-1", "CHAT-2 and CHAT-1 are now one case."),
        ("CHAT-2", "CHAT-2 is the same job as CHAT-1,…换了密封…Bo (web:bo)…"),
    )
    assert [(case.id, case.downtime_hours, case.cost) for case in plant.recorded()] == [("CHAT-1", 1, 200)]
    assert "200" not in plant.say("bo", "CHAT-2").text
    plant.talk("ann", ("undo CHAT-1", "Undone…"))
    assert [(case.id, case.downtime_hours, case.cost) for case in plant.recorded()] == [("CHAT-2", None, 200)]


def test_recorded_repair_follows_a_renamed_workshop(plant_on_each_store):
    plant = plant_on_each_store
    plant.talk("ann", ("log: P-01 leaking, replaced the seal", READ_BACK), ("yes", "Saved as CHAT-1.…"))
    export = plant.site.home / "log.csv"
    export.write_text(export.read_text("utf-8").replace("Utilities", "Energy"), "utf-8")
    import_into(plant.site, [export])
    assert [case.workshop for case in plant.recorded()] == ["Energy"]
    with plant.site.change() as change:
        undo(change, None)
    assert [case.workshop for case in plant.recorded()] == ["Utilities"]
    import_into(plant.site, [export])
    plant.hire("ann", Role.TECHNICIAN, "Energy")
    plant.talk("ann", ("CHAT-1", "Case CHAT-1…Energy…"), ("undo CHAT-1", "Undone…"))
