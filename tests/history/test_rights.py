import json
from dataclasses import asdict

import pytest

from actions.asker import Asker, Role
from bot.dialogue import Dialogue
from tests.history.conftest import Chat


def chat_as(dialogue: Dialogue, role: Role, *workshops: str, chat: str = "test:ann") -> Chat:
    return Chat(dialogue, Asker("test:ann", chat, role, frozenset(workshops) or None))


def everything_in(reply) -> str:
    return json.dumps(asdict(reply), ensure_ascii=False)


@pytest.mark.parametrize(
    "text",
    [
        "how much did P-01 cost this year",
        "most expensive repairs on P-01",
        "how many work orders on P-01 cost more than $500",
        "how many faults last month",
        "一车间今年停机多久",
        "list the work orders for May",
        "what share of faults were on P-01",
    ],
)
def test_cost_and_totals_are_for_supervisors(small_dialogue: Dialogue, text: str):
    refused = chat_as(small_dialogue, Role.TECHNICIAN)(text)
    assert "supervisors" in refused.text or "主管" in refused.text
    assert not (refused.facts or refused.attachments)
    assert chat_as(small_dialogue, Role.SUPERVISOR)(text).facts


def test_a_follow_up_gains_no_right(small_dialogue: Dialogue):
    chat = chat_as(small_dialogue, Role.TECHNICIAN)
    assert chat("how many faults on P-01 this year").facts["value"] == 3
    assert "supervisors" in chat("and the cost?").text


@pytest.mark.parametrize(
    ("role", "place", "is_shown"),
    [(Role.TECHNICIAN, "test:ann", False), (Role.SUPERVISOR, "test:group", False), (Role.SUPERVISOR, "test:ann", True)],
)
def test_cost_in_a_file_of_cases(small_dialogue: Dialogue, role: Role, place: str, is_shown: bool):
    reply = chat_as(small_dialogue, role, chat=place)("export the history of P-01")
    assert reply.attachments and not reply.private
    assert ("777.25" in everything_in(reply)) == is_shown


def test_cost_asked_for_in_a_group_is_sent_privately(small_dialogue: Dialogue):
    in_group = chat_as(small_dialogue, Role.SUPERVISOR, chat="test:group")
    assert in_group("total cost last month").private
    assert in_group("by asset").private
    assert not in_group("how many faults last month").private
    assert not chat_as(small_dialogue, Role.SUPERVISOR)("total cost last month").private


def test_other_workshops_do_not_exist(small_dialogue: Dialogue):
    chat = chat_as(small_dialogue, Role.SUPERVISOR, "一车间")
    count = chat("how many faults last month")
    assert count.facts["value"] == 3
    assert "your workshops only (一车间)" in count.text
    assert chat("MTBF last month").facts["value"] == pytest.approx((2 * 744 - 10) / 3, abs=1e-3)
    for text in ("cost by asset this year", "faults by workshop this year", "export the work orders for 2026"):
        shown = everything_in(chat(text))
        assert not any(word in shown for word in ("P-01", "Utilities", "777.25", "WO-9")), text
    assert "no asset" in chat("how many faults on P-01 this year").text
    assert not chat("how many faults in Utilities this year").facts
    chat.slots["asset"] = "P-01"
    assert "WO-9" not in everything_in(chat("show its history this year"))
