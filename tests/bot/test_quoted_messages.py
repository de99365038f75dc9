"""Messages that quote or forward another message."""

from dataclasses import replace

import pytest

from bot.conversations import Conversations
from bot.limits import MOST_CHARACTERS
from bot.people import LOCAL
from tests.bot.plant import desks_of, direct, import_into, write_plant


def send(conversations, text: str, quote: str = "", person: str = "ann"):
    return conversations.reply(replace(direct(person, text), quote=quote))


@pytest.mark.parametrize(
    "text", ["", "?", "any idea?", "what about this?", "how do I fix this?", "help", "why?", "hi", "can you check this"]
)
@pytest.mark.parametrize("previous", ["hello", "how many faults last month?", "主轴异响"])
def test_a_quoted_fault_is_diagnosed(conversations, text, previous):
    send(conversations, previous)
    assert send(conversations, text, "the pump is noisy").cards[0]["cause"] == "Bearing worn"


@pytest.mark.parametrize(
    "text", ["", "看看", "这个怎么回事", "帮忙看下", "什么原因？", "怎么修", "坏了怎么办", "这个故障什么原因"]
)
@pytest.mark.parametrize("quote", ["主轴异响", "报修时间：今天\n故障部件：主轴\n现象：主轴异响"])
def test_a_quoted_fault_is_diagnosed_in_chinese(conversations, text, quote):
    assert send(conversations, text, quote).cards[0]["cause"] == "拉刀碟簧断裂"


def test_a_quoted_question_is_answered_as_if_typed(conversations):
    assert send(conversations, "", "what is E305?").text == send(conversations, "what is E305?", person="bo").text


@pytest.mark.parametrize("text", ["P-01", "it is also leaking"])
def test_details_are_added_to_a_quoted_fault(conversations, text):
    assert send(conversations, text, "pump noisy").text == send(conversations, f"pump noisy\n{text}", person="bo").text


@pytest.mark.parametrize("text", ["2", "yes", "more", "thanks", "ok", "how do I fix the second one?", "主轴异响"])
def test_quoting_the_bots_reply_changes_nothing(conversations, text):
    quote = send(conversations, "P-01 pump noisy").text
    send(conversations, "P-01 pump noisy", person="bo")
    assert send(conversations, text, quote) == send(conversations, text, person="bo")


@pytest.mark.parametrize(
    ("text", "quote"),
    [("help", "lunch at noon?"), ("what is E305?", "pump noisy"), ("how many faults last month?", "pump noisy")],
)
def test_an_unrelated_quote_is_ignored(conversations, text, quote):
    assert send(conversations, text, quote) == send(conversations, text, person="bo")


def test_the_length_limit_applies_only_to_a_quote_that_is_read(conversations):
    quote = "pump noisy " * MOST_CHARACTERS
    assert "too long" in send(conversations, "", quote).text
    send(conversations, "pump noisy")
    assert send(conversations, "more", quote).text.startswith("Further causes")


def test_quoted_text_never_saves_or_changes_anything(empty_site, tmp_path):
    import_into(empty_site, write_plant(tmp_path))
    conversations, store = Conversations(desks_of(empty_site)), empty_site.store

    def send_as_administrator(text: str, quote: str = "") -> str:
        return conversations.reply(replace(direct("", text), person=LOCAL.person, chat=LOCAL.chat, quote=quote)).text

    def get_snapshot():
        return store.stamp(), [entry for entry in store.ledger.entries() if entry[0] != "unanswered"]

    read_back = send_as_administrator("log: replaced the bearing on P-01, it was noisy")
    assert "CHAT-1" in send_as_administrator("yes", read_back)
    snapshot = get_snapshot()
    commands = ["yes", "undo", "subscribe to P-01", "safety note for P-01: lock out first", "merge 1 and 2", "fixed 1"]
    for text in ("", "what about this?"):
        for quote in [*commands, "log: replaced the seal on P-01"]:
            send_as_administrator("log: replaced the belt on P-01, it was slipping")
            send_as_administrator(text, quote)
            assert get_snapshot() == snapshot, (text, quote)
