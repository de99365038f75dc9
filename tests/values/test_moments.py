from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlu_models.values.dates import parse_month, parse_weekday, split_timestamp
from nlu_models.values.moments import find_moments, parse_moment
from tests.values.numerals import format_chinese, format_english

NOW = datetime(2026, 6, 10, 17)  # a Wednesday
seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def assert_moment(text, expected):
    assert list(find_moments(f"x; {text}; x", NOW)) == [(3, 3 + len(text), (expected,))], text


@seeded
@given(st.integers(1, 400))
def test_days_ago(days):
    for text in (f"{days} days ago", f"{format_english(days)} days ago", f"{format_chinese(days)}天前"):
        assert_moment(text, datetime.combine(NOW, time()) - timedelta(days))


@seeded
@given(st.integers(18 * 60, 28 * 60 + 59))
def test_last_night_continues_past_midnight(minutes):
    expected = datetime(2026, 6, 9) + timedelta(minutes=minutes)
    hour, minute = expected.hour % 12 or 12, expected.minute
    for text in (
        f"last night at {hour}:{minute:02}",
        f"last night at {expected:%H:%M}",
        f"at {expected:%I:%M %p} last night",
        f"昨晚{format_chinese(hour)}点{format_chinese(minute)}分",
    ):
        assert_moment(text, expected)


@seeded
@given(st.dates(date(2025, 6, 11), NOW.date()))
def test_date_without_a_year_is_its_latest_occurrence(day):
    chinese = f"{format_chinese(day.month)}月{format_chinese(day.day)}号"
    for text in (f"{day.day} {day:%B}", f"on {day:%b} {day.day}", f"{day.month}月{day.day}日", chinese, str(day)):
        assert_moment(text, datetime.combine(day, time()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [("an hour and a half ago", "06-10 15:30"), ("半小时前", "06-10 16:30"), ("两周前", "05-27 00:00"),
     ("yesterday at 3 in the afternoon", "06-09 15:00"), ("this morning at half past eight", "06-10 08:30"),
     ("yesterday evening at ten thirty", "06-09 22:30"), ("yesterday at noon", "06-09 12:00"),
     ("yesterday at 3", "06-09 00:00"), ("昨天中午一点一刻", "06-09 13:15"), ("今天上午十一点二十五", "06-10 11:25"),
     ("今天上午12点", "06-10 12:00"), ("昨天凌晨两点", "06-09 02:00"), ("今天夜里两点", "06-10 02:00"),
     ("上个月十五号", "05-15 00:00"), ("上上周五", "05-29 00:00"), ("monday last week", "06-01 00:00"),
     ("the twenty-first of May", "05-21 00:00"), ("25/05/2026", "05-25 00:00"), ("at 2pm", "06-10 14:00"),
     ("Mon 4.40pm", "06-08 16:40"), ("on the 25th", "05-25 00:00"), ("4号那天", "06-04 00:00"), ("5/30", "05-30 00:00"),
     ("元旦", "01-01 00:00")],
)  # fmt: skip
def test_moment(text, expected):
    assert_moment(text, datetime.fromisoformat(f"2026-{expected}"))


@pytest.mark.parametrize("text", ["两三天前", "三个月前", "a few days ago", "two months ago", "03/04/2026", "今晚十点"])
def test_vague_ambiguous_or_future_moment_has_no_time(text):
    assert_moment(text, None)


@pytest.mark.parametrize("text", ["昨天一点反应都没有", "yesterday at 3 bar", "昨天3号泵"])
def test_number_after_a_day_is_not_always_a_clock(text):
    assert [span.value.time for span in find_moments(text, NOW)] == [datetime(2026, 6, 9)]


@settings(seeded, max_examples=400)
@given(
    st.lists(
        st.sampled_from(
            [*"昨上个月年周天前点半十三零号分0139:", "9999", "at ", "last night ", "may ", " ago", " days"]
        ),
        max_size=8,
    ).map("".join)
)
def test_no_moment_is_in_the_future(text):
    for start, end, moment in find_moments(text, NOW):
        assert moment == parse_moment(text[start:end], NOW)
        assert (moment.time or NOW) <= NOW


def test_names_of_months_and_weekdays():
    assert list(map(parse_month, ["Sept", "december", "十一", "元", "13"])) == [9, 12, 11, 1, None]
    assert list(map(parse_weekday, ["Mon", "周三", "星期天", "sunday", "s"])) == [0, 2, 6, 6, None]


def test_timestamp_in_the_evening():
    assert split_timestamp("2024年3月5日 晚上八点半")[:2] == ("2024年3月5日", timedelta(hours=20, minutes=30))
    assert split_timestamp("2024年3月5日 晚上12点")[:2] == ("2024年3月5日", timedelta(hours=24))


@pytest.mark.parametrize(
    "text", ["recheck next Tuesday", "下周二复查", "on the 4th roller", "5/16 bolt", "it sat idle"]
)
def test_future_day_position_or_size_is_not_a_moment(text):
    assert list(find_moments(text, NOW)) == []
