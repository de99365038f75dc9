"""What a limited person must still see, in their own workshop's words."""

from pathlib import Path

import pytest

from actions.asker import Role
from bot.conversations import Conversations
from bot.message import Message
from bot.people import Person
from tests.bot.plant import import_into, write_table
from tests.leaks.marked_site import HIDDEN, TEXT_MARKER, VISIBLE, populate_site
from tests.leaks.test_markers import dump_reply

HEADER = ("Work order", "Date", "Workshop", "Asset", "Symptom", "Cause")


@pytest.fixture
def ask(desks):
    """Returns the reply to a supervisor of one workshop, in a new conversation."""
    conversations = Conversations(desks)

    def send_message(text, workshop=VISIBLE):
        desks.people.set(Person("web:ann", Role.SUPERVISOR, frozenset({workshop})))
        return conversations.reply(Message("web:ann", "web:ann", text, window=f"{workshop} {text}"))

    return send_message


def test_a_cause_fused_with_another_workshops_has_this_workshops_name(desks, ask):
    import_into(desks.site, [Path(__file__).parents[1] / "cases/files/workshop-text-leak/log.csv"])
    ranking, diagnosis = ask("export top 5 causes"), ask("pump leaking")
    assert ranking.facts["table"]["rows"] == [["Seal worn", 1]]
    assert [(card["cause"], card["count"]) for card in diagnosis.cards] == [("Seal worn", 1)]
    assert "acme" not in (dump_reply(ranking) + dump_reply(diagnosis)).lower()
    assert ask("top 5 causes", "South").facts["table"]["rows"] == [["Seal worn by Acme", 3]]


def test_a_workshop_keeps_its_own_names_notes_and_moved_assets(desks, ask):
    populate_site(desks, [])

    def list_labels(text):
        return [row[0] for row in ask(text).facts["table"]["rows"]]

    assert list_labels("faults on VM-01 by cause") == ["皮带松动", "轴承磨损", "拉杆松动"]
    assert list_labels("faults on VM-01 by symptom") == ["主轴异响", "主轴振动"]
    assert list_labels("VM-01按部件统计故障次数") == ["皮带", "轴承", "拉杆"]
    assert ask("pump noisy").facts["question"]["about"] == "coupling"
    assert [card["notes"] for card in ask("P-01 pump leaking").cards if card["cause"] == "Seal worn"] == [
        ["⚠ Safety: drain first"]
    ]
    assert [row["meaning"] for row in ask("what is code E305").facts["meanings"]] == ["Low flow"]

    for text in ("how many faults on P-03", "how many faults on the sump pump"):
        assert ask(text).facts["value"] == 2
    assert ask("how many faults on P-03", HIDDEN).facts["value"] == 3
    assert [ask("how many faults on P-04", workshop).facts["value"] for workshop in (VISIBLE, HIDDEN)] == [1, 2]
    assert "qzx acid" in ask("safety notes for P-03", HIDDEN).text
    assert "qzx guard" in ask("safety notes", HIDDEN).text
    assert "P-04" in ask("warnings").text


def test_other_spellings_of_a_workshop_are_the_same_workshop(desks, ask):
    rows = [
        (f"WO-{n}", "2026-01-05", name, f"P-0{n}", "Pump leaking", "Seal worn")
        for n, name in enumerate(("North", "NORTH", "South"), 1)
    ]
    import_into(desks.site, [write_table(desks.site.home / "log.csv", [HEADER, *rows])])
    assert [card["count"] for card in ask("pump leaking").cards] == [2]
    assert ask("how many faults").facts["value"] == 2
    assert [bool(ask(f"WO-{n}").facts) for n in (1, 2, 3)] == [True, True, False]


def test_cause_classes_are_named_from_visible_cases(desks, ask):
    causes = [("North", "Wear\nseal lip"), *[("South", "Wear\nzqzx lip"), ("South", "Qzx\nflood")] * 3]
    rows = [
        (f"WO-{n}", f"2026-01-{n:02}", name, "P-01", "Pump leaking", cause) for n, (name, cause) in enumerate(causes, 1)
    ]
    import_into(desks.site, [write_table(desks.site.home / "log.csv", [HEADER, *rows])])
    assert desks.site.advisor().directory.profile.has_cause_classes
    ranking = ask("export top 5 causes")
    assert ranking.facts["table"]["rows"] == [["Wear", 1]]
    assert not TEXT_MARKER.search(dump_reply(ranking))
