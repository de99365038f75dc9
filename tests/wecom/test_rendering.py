import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from actions.reply import Reply
from bot.channels.wecom import rendering

ATTACKS = [
    *("<@ann>", "@all", "<a href='x'>", "<font color=red>", "&lt;", "&#64;", "[a](b)", "![a](b)", "[a]: b"),
    *("http://x.example", "www.x.example", "10.0.0.1", "*", "**", "_", "__", "`", "```", "~~", "|", "\\", "$"),
    *("# ", "> ", "- ", "+ ", "-", "---", "=", "    ", "\t", "\r", "\n", "\n\n", " ", "a", "轴", "\u202e", "\ud83d"),
]
hostile = st.lists(st.sampled_from(ATTACKS), max_size=30).map("".join)
LIVE = re.compile(r"[<@\u202e]|://|\.example|10\.0\.0|&#?\w+;")


def markdown(text, limit=4096, asker="", **fields):
    return rendering.as_markdown(text, Reply(text, "en", **fields), limit, asker)


@given(hostile, st.integers(12, 200))
def test_no_text_becomes_markup_a_link_or_a_mention(text, limit):
    for piece in markdown(text, limit):
        html = MarkdownIt().enable(["table", "strikethrough"]).render(piece)
        assert set(re.findall(r"<(\w+)", html)) <= {"p", "br"}
        assert len(piece.encode()) <= limit and not LIVE.search(piece)
    assert not any(LIVE.search(piece) for piece in rendering.as_text(text, limit))


def test_ordinary_words_stay_as_they_are():
    text = "WO_17 of VM-01: 3.5 bar, -5 °C (62%), R&D, $40, #2 pump, 12:30. 更换轴承。"
    assert markdown(text) == rendering.as_text(text, 2048) == [text]


def test_each_cause_has_a_bold_heading():
    text = "Likely:\n\n4. Worn *seal* (62%)\nRepair: new seal\n\n5. Loose (8%)\n\nMore?"
    expected = "Likely:\n\n**4. Worn ＊seal＊ (62%)**  \nRepair: new seal\n\n**5. Loose (8%)**\n\nMore?"
    assert markdown(text, cards=[{"rank": 4}, {"rank": 5}]) == [expected]


@pytest.mark.parametrize("asker", ["wecom-app:li.wang@plant", "wecom-robot:wo-_x_-A"])
def test_a_persons_own_id_can_be_copied(asker):
    assert rendering.as_text(f"Your id is {asker}. @all", 2048, asker) == [f"Your id is {asker}. ＠all"]
    assert markdown(f"你的 ID：{asker}。", asker=asker) == [f"你的 ID：`{asker}`。"]


def test_choices_that_fit_no_button_can_be_typed():
    buttons = [{"title": f"Case {number}", "payload": f"case {number}"} for number in range(7)]
    buttons[0] = {"title": "<@ann> replaced the whole bearing", "payload": "tried 1"}
    reply = Reply("Which?", "en", buttons=buttons)
    (part,) = rendering.button_cards(reply)
    labels = [button["text"] for button in part["template_card"]["button_list"]]
    assert labels == ["＜＠ann＞ replaced the…", *(f"Case {number}" for number in range(1, 6))]
    assert rendering.words(reply).split("\n")[2:] == [
        '<@ann> replaced the whole bearing: type "tried 1"',
        'Case 6: type "case 6"',
    ]


def test_numbered_choices_are_not_listed_twice():
    buttons = [{"title": "三号车间的立式加工中心主轴", "payload": "1"}, {"title": "泵", "payload": "2"}]
    reply = Reply("哪一台？\n1. 三号车间的立式加工中心主轴\n2. 泵", "zh", buttons=buttons)
    assert rendering.words(reply) == reply.text
    (part,) = rendering.button_cards(reply)
    assert [button["text"] for button in part["template_card"]["button_list"]] == ["1. 三号车间的立式加工中…", "2. 泵"]
