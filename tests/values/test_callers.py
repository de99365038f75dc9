"""Mutes, list references and asset numbers read whole numerals."""

from datetime import datetime, timedelta

import pytest

from actions.learning.telling.amounts import find_stop_duration, find_time
from actions.references import place_in
from actions.refusal import Refused
from actions.warnings.orders import is_command, mute_until, numbers_in
from graph.asset_kinds import AssetKinds
from graph.directory import Asset
from nlu_models.annotation import Annotation
from nlu_models.tagging.numbers import find_numbers

NOW = datetime(2026, 6, 10, 17)


@pytest.mark.parametrize(
    ("text", "hours"),
    [("mute warning 4 for an hour and a half", 1.5), ("mute warning 4 for twenty five minutes", 25 / 60),
     ("mute warning 4 for 1h30", 1.5), ("mute warning 4 for 2 hours and 30 minutes", 2.5),
     ("mute warning 4 for 2w", 336), ("静音预警4 两三天", 60),
     ("静音预警4 一百二十分钟", 2), ("静音预警4两到三小时", 2.5), ("静音预警4 一天半", 36), ("静音预警4半小时", 0.5)],
)  # fmt: skip
def test_mute_duration(text, hours):
    assert is_command(text)
    assert (mute_until(text, NOW) - NOW, numbers_in(text)) == (timedelta(hours=hours), [4])


@pytest.mark.parametrize(
    "text", ["mute for a few hours", "静音几个小时", "静音到6月15日", "mute for four fifty minutes"]
)
def test_mute_without_a_clear_duration_is_refused(text):
    with pytest.raises(Refused):
        mute_until(text, NOW)


@pytest.mark.parametrize(
    ("text", "position"),
    [("第十二个", 12), ("the twenty-first one", 21), ("number twenty two", 22), ("the 11th", 11), ("第二三个", None)],
)
def test_list_position(text, position):
    assert place_in(text) == position


@pytest.mark.parametrize(
    ("text", "expected"),
    [("lathe twelve", ["L-12"]), ("lathe twenty one", ["L-21"]), ("一百零一号车床", ["L-101"]),
     ("十二号车床", ["L-12"]), ("一百二十一号车床", []), ("周三十二号车床", ["L-12"])],
)  # fmt: skip
def test_asset_number(text, expected):
    kinds = AssetKinds([Asset(f"L-{number}", f"Lathe {number}", "", "") for number in (1, 2, 12, 20, 21, 101)])
    mentions = kinds.find(text, Annotation(text, (), (), (), ()))
    assert [asset.id for *_, assets in mentions for asset in assets] == expected


def test_tagged_position():
    assert [token.concepts for token in find_numbers("十二号缸, 二三缸")] == [("#12",), ("#2", "#3")]


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("until 6pm", 1),
        ("until 3pm", 22),
        ("until midnight", 7),
        ("till 7 tomorrow morning", 14),
        ("until monday 8am", 111),
        ("到下周一上午九点", 112),
        ("明早9点再说", 16),
        ("for a fortnight", 336),
    ],
)
def test_mute_until_a_time_of_day(text, hours):
    assert (mute_until(f"mute 4 {text}", NOW) - NOW, numbers_in(f"mute 4 {text}")) == (timedelta(hours=hours), [4])


@pytest.mark.parametrize(
    ("text", "start_hour", "hours"),
    [("down 9 to 11:30 yesterday", 9, 2.5), ("from 2 to 4:15pm yesterday", 14, 2.25), ("11 till 1pm yesterday", 11, 2)],
)
def test_stop_that_starts_with_a_bare_hour(text, start_hour, hours):
    start = find_time(text, NOW)
    assert start.value == datetime(2026, 6, 9, start_hour)
    assert find_stop_duration(text, start, NOW).value.value == hours
