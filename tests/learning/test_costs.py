"""A told cost is saved as the cost, and technicians cannot read it."""

from dataclasses import replace
from datetime import datetime

import pytest

from actions.learning.drafts import draft_in
from actions.learning.items import case_json
from actions.learning.telling.costs import mask_sums
from bot.journal.cost_migration import migrate_recorded_costs
from bot.journal.records import Records
from graph.case import Case
from tests.bot.plant import import_into, write_table

OLD_RECORD = Case(
    reported=datetime(2026, 6, 9),
    workshop="Utilities",
    asset="P-01",
    symptom="pump leaking",
    cause="gland worn",
    repair="replaced gland 450€",
    recorded_by="Ann",
)


def read_as_technician(plant, label="CHAT-1"):
    return "\n".join(plant.say("bo", text).text for text in (label, "P-01 pump leaking", "P-01 主轴漏油"))


@pytest.mark.parametrize(
    "text",
    [
        "log: P-01 pump leaking, gland worn, replaced gland 450 pounds",
        "log: P-01 pump leaking, gland worn, replaced gland, USD 450",
        "补录：P-01 主轴漏油，油封老化，换了油封花了四百五十块",
    ],
)
def test_told_cost_is_hidden_from_technicians(plant, text):
    plant.say("ann", text)
    plant.say("ann", "save record")
    assert [case.cost for case in plant.recorded()] == [450]
    replies = read_as_technician(plant)
    assert "gland" in replies or "油封" in replies
    assert "450" not in replies
    assert "四百五" not in replies


def test_cost_in_the_question_does_not_enter_the_recorded_symptom(plant):
    plant.say("ann", "P-01 pump noisy again after the 450€ overhaul")
    plant.say("ann", "fixed 1")
    plant.say("ann", "save record")
    assert [("450" in case.symptom, case.cost) for case in plant.recorded()] == [(False, None)]


def test_read_back_says_that_a_range_is_approximate(plant):
    plant.talk("ann", ("log: P-01 replaced gland, took 2-3 hours", "…2.5 h…The downtime is approximate…"))
    assert "approximate" not in plant.say("ann", "took 3 hours").text


def test_migration_moves_the_amount_of_an_old_record_to_its_cost(plant_on_each_store):
    plant = plant_on_each_store
    records = Records(plant.site, plant.now)
    records.add(OLD_RECORD, "web:ann", False, "en", "")
    records.add(replace(OLD_RECORD, repair="换了油封，花了三百块"), "web:bo", True, "zh", "")
    assert "450" in plant.recorded()[0].repair
    migrate_recorded_costs(plant.site)
    assert [(case.repair, case.cost) for case in plant.recorded()] == [("replaced gland", 450)]
    assert [(record.case.repair, record.case.cost) for record in records.waiting()] == [("换了油封", 300)]
    assert "450" not in read_as_technician(plant)


def test_amount_in_a_draft_from_the_earlier_version_becomes_its_cost():
    draft = draft_in({"draft": {"stage": "read back", "case": case_json(OLD_RECORD)}})
    assert (draft.repair, draft.cost) == ("replaced gland", 450)


def test_migration_updates_a_work_order_that_was_completed_from_an_old_record(plant):
    record = replace(OLD_RECORD, id="CHAT-1", cause="gland worn, USD 450", repair="replaced gland")
    plant.site.store.ledger.put("record", "CHAT-1", {"case": case_json(record)})
    rows = [
        ("Work order", "Date", "Asset", "Cause", "Repair"),
        ("X-1", "2026-06-09", "P-01", record.cause, "New gland"),
    ]
    import_into(plant.site, [write_table(plant.site.home / "later.csv", rows)])
    migrate_recorded_costs(plant.site)
    assert [(each.case.cause, each.case.cost) for each in plant.site.store.cases_labelled("X-1")] == [
        ("gland worn", 450)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Replaced seal for $40", "Replaced seal …"),
        ("更换轴承，花了300元", "更换轴承，…"),
        ("Replaced pump, cost 1,200", "Replaced pump, …"),
        ("Rewound motor, paid Rs 4500", "Rewound motor, …"),
        ("Replaced the RS232 cable", "Replaced the RS232 cable"),
        ("更换RS485通信板，换了3块", "更换RS485通信板，换了3块"),
        ("Raised pressure to 450 pounds", "Raised pressure to 450 pounds"),
    ],
)
def test_sums_in_imported_text_are_masked(text, expected):
    assert mask_sums(text) == expected


def test_amounts_in_different_currencies_are_not_added(plant):
    text = plant.say("ann", "log: P-01 pump leaking, replaced gland for $40, paid 300元").text
    assert "different currencies" in text and "340" not in text
    plant.say("ann", "cost: 82")
    plant.say("ann", "save record")
    assert [case.cost for case in plant.recorded()] == [82]
