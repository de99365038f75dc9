import calendar
from dataclasses import astuple
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from actions.history.reading.periods import with_periods
from actions.history.reading.times import times_in
from actions.history.reading.tokens import Unclear, best_cut
from actions.history.reading.words import words_in
from nlu_models.normalise import fold
from nlu_models.values.periods.parsing import parse_period
from tests.values.numerals import format_chinese as chinese

NOW = datetime(2026, 11, 18, 10, 30)  # a Wednesday
DAY = timedelta(days=1)
nows = st.datetimes(datetime(2001, 1, 1), datetime(2060, 1, 1))
days = st.dates(date(1990, 1, 1), date(2060, 1, 1))


def periods(text: str, now: datetime = NOW) -> list[tuple[datetime, datetime]]:
    folded = fold(text)
    tokens = with_periods(best_cut(folded, [*times_in(folded, now), *words_in(folded)]), folded, now)
    return [(token.value.start, token.value.end) for token in tokens if token.kind == "period"]


def whole_days(first: date, last: date) -> list[tuple[datetime, datetime]]:
    return [(datetime(*first.timetuple()[:3]), datetime(*last.timetuple()[:3]) + DAY)]


def month(year: int, first: int, last: int | None = None) -> list[tuple[datetime, datetime]]:
    return whole_days(date(year, first, 1), date(year, last or first, calendar.monthrange(year, last or first)[1]))


def spellings(day: date) -> list[str]:
    name = calendar.month_name[day.month]
    return [
        f"{day}",
        f"{day.year}/{day.month}/{day.day}",
        f"{day.day} {name} {day.year}",
        f"{name[:3]} {day.day}, {day.year}",
        f"{day.year}年{day.month}月{day.day}日",
        f"{day.year}年{chinese(day.month)}月{chinese(day.day)}号",
    ]


@given(days, st.integers(0, 400))
def test_a_range_includes_both_end_days(first: date, length: int):
    last = first + length * DAY
    for start, end in zip(spellings(first), spellings(last), strict=True):
        assert periods(start) == whole_days(first, first)
        for form in ("from {} to {}", "between {} and {}") if start.isascii() else ("从{}到{}", "{}至{}"):
            assert periods(form.format(start, end)) == whole_days(first, last)
            assert [astuple(parse_period(form.format(start, end), NOW))] == whole_days(first, last)


@given(days)
def test_months_and_quarters(day: date):
    year, quarter = day.year, (day.month + 2) // 3
    for text in (f"{day:%Y-%m}", f"in {calendar.month_name[day.month]} {year}", f"{year}年{chinese(day.month)}月份"):
        assert periods(text) == month(year, day.month)
    for text in (f"Q{quarter} {year}", f"{year}Q{quarter}", f"{year}年第{chinese(quarter)}季度"):
        assert periods(text) == month(year, 3 * quarter - 2, 3 * quarter)


@given(nows, st.integers(1, 99))
def test_periods_that_depend_on_now(now: datetime, count: int):
    today = now.date()
    before, monday = today.replace(day=1) - DAY, date.fromisocalendar(*today.isocalendar()[:2], 1)
    expected = {
        ("yesterday", "昨天"): whole_days(today - DAY, today - DAY),
        ("last week", "上周", "上个星期"): whole_days(monday - 7 * DAY, monday - DAY),
        ("this month", "本月", "MTD"): month(now.year, now.month),
        ("last month", "上个月", "上月"): month(before.year, before.month),
        ("last year", "去年", "上一年"): month(now.year - 1, 1, 12),
        ("first half of last year", "去年上半年"): month(now.year - 1, 1, 6),
        (f"last {count} days", f"最近{count}天", f"近{chinese(count)}天"): [(now - count * DAY, now)],
        ("in March", "三月"): month(now.year - (now.month < 3), 3),
    }
    for texts, period in expected.items():
        assert [periods(text, now) for text in texts] == [period] * len(texts), texts


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("March to May 2025", "2025-03-01", "2025-05-31"),
        ("November to February 2026", "2025-11-01", "2026-02-28"),
        ("去年11月至今年2月", "2025-11-01", "2026-02-28"),
        ("2025年11月到2月", "2025-11-01", "2026-02-28"),
        ("3到5月", "2026-03-01", "2026-05-31"),
        ("3月1日到15日", "2026-03-01", "2026-03-15"),
        ("今年前三季度", "2026-01-01", "2026-09-30"),
        ("二〇二五年十二月", "2025-12-01", "2025-12-31"),
        ("25年", "2025-01-01", "2025-12-31"),
        ("in 2025, how many in May", "2025-05-01", "2025-05-31"),
        ("last December", "2025-12-01", "2025-12-31"),
        ("last quarter of 2025", "2025-10-01", "2025-12-31"),
        ("上周三", "2026-11-11", "2026-11-11"),
        ("week 1", "2025-12-29", "2026-01-04"),
        ("February 29", "2024-02-29", "2024-02-29"),
        ("25/12/2025", "2025-12-25", "2025-12-25"),
        ("三个月前", "2026-08-01", "2026-08-31"),
        ("十五天前", "2026-11-03", "2026-11-03"),
        ("两年前", "2024-01-01", "2024-12-31"),
        ("去年最后一个月", "2025-12-01", "2025-12-31"),
        ("去年最后一个季度", "2025-10-01", "2025-12-31"),
        ("the last four months of 2023", "2023-09-01", "2023-12-31"),
        ("the last month of last year", "2025-12-01", "2025-12-31"),
        ("after March and before June", "2026-04-01", "2026-05-31"),
    ],
)
def test_wordings(text: str, first: str, last: str):
    assert periods(text) == whole_days(date.fromisoformat(first), date.fromisoformat(last))


@pytest.mark.parametrize("text", ["since March", "3月以来", "从三月到现在", "自3月1日起", "from March onwards"])
def test_since_ends_now(text: str):
    assert periods(text) == [(datetime(2026, 3, 1), NOW)]


@pytest.mark.parametrize(
    "text",
    ["3号泵", "may I see it", "it may be", "03/04/2026", "13月", "2026-02-30", "CK2025", "两三个月前", "1.5 years ago"],
)
def test_not_a_time(text: str):
    assert periods(text) == []


@pytest.mark.parametrize("text", ["the last week of March", "from 2026 to 2024", "2025年2月29日", "去年的今天"])
def test_a_period_that_cannot_be_made_out_is_asked_about(text: str):
    with pytest.raises(Unclear):
        periods(text)


@pytest.mark.parametrize(
    "text",
    [
        "last month",
        "in Q3 2025",
        "最近俩月",
        "最近一百二十天",
        "去年最后一个月",
        "since March",
        "3月以前",
        "去年11月至今年2月",
    ],
)
def test_parse_period_agrees_with_the_question_grammar(text: str):
    assert [astuple(parse_period(text, NOW))] == periods(text)


@pytest.mark.parametrize("text", ["", "March pumps", "最近两三天", "from 2026 to 2024", "2025年2月29日"])
def test_parse_period_rejects_other_text(text: str):
    assert parse_period(text, NOW) is None


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("over an hour and a half", (">", 1.5, "downtime_hours")),
        ("超过一百二十分钟", (">", 2, "downtime_hours")),
        ("半小时以上", (">=", 0.5, "downtime_hours")),
        ("超过一万二千元", (">", 12000, "cost")),
        ("under 450€", ("<", 450, "cost")),
        ("more than two thousand", (">", 2000, None)),
    ],
)
def test_limit_is_read_whole(text: str, limit: tuple):
    assert [token.value for token in best_cut(text, words_in(text))] == [limit]
