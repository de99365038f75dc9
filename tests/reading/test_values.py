from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph.reading.logs import LogFile
from graph.reading.tables.dates import read_dates
from graph.reading.tables.units import is_range, money_multiple, read_hours, read_money, time_unit
from nlu_models.errors import UserError
from nlu_models.values.durations import parse_duration
from nlu_models.values.money import parse_money

Read = Callable[..., LogFile]
SHANGHAI = ZoneInfo("Asia/Shanghai")
AMOUNT_FILES = Path(__file__).parents[1] / "cases" / "files" / "amounts-misread"


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-25 14:30",
        "2024/3/25 14:30:00",
        "2024.03.25 14:30",
        "2024年3月25日 14时30分",
        "2024年3月25日 星期一 下午2:30",
        "二〇二四年三月二十五日 14:30",
        "２０２４－０３－２５　１４：３０",
        "25/03/2024 14:30",
        "3/25/2024 2:30 PM",
        "25-Mar-24 14:30",
        "Monday, March 25th, 2024 at 2:30 pm",
        "Mon Mar 25 14:30:00 2024",
        "25MAR2024 14:30",
        "202403251430",
        "2024-03-25T06:30:00.000Z",
        "2024-03-25 01:30:00-05:00",
        "Mon, 25 Mar 2024 06:30:00 GMT",
        "45376.6041666667",
        "1711348200",
        "2024-03-25-14.30.00.000000",
    ],
)
def test_date_spelling(cell: str) -> None:
    assert read_dates({"Date": [cell]}, None, SHANGHAI) == {cell: datetime(2024, 3, 25, 14, 30)}


@pytest.mark.parametrize(
    "cell", ["2024-02-30", "March", "may be later", "3月5日", "17", "2024-03-25 31:00", "9999-12-31"]
)
def test_what_is_not_a_whole_date_is_not_guessed(cell: str) -> None:
    assert read_dates({"Date": [cell]}, None, SHANGHAI) == {}


def test_one_clear_date_settles_the_order_for_every_column(read: Read) -> None:
    log = read("Opened,Closed,Problem\n01/02/2024,13/02/2024,leak\n")
    assert log.cases[0].reported == datetime(2024, 2, 1)


def test_open_date_order_names_column_value_and_fix(read: Read) -> None:
    content = "Opened,Problem\n01/02/2024,leak\n03/04/2024,noise\n"
    with pytest.raises(UserError, match=r'"01/02/2024" in column "Opened" could be 2024-02-01 \(--date-order dmy\)'):
        read(content)
    assert read(content, date_order="mdy").cases[0].reported == datetime(2024, 1, 2)


def test_contradicting_dates_settle_nothing() -> None:
    with pytest.raises(UserError, match="01/02/2024"):
        read_dates({"Date": ["13/01/2024", "01/14/2024", "01/02/2024"]}, None, None)


def test_short_years_are_the_part_that_stays() -> None:
    assert read_dates({"Date": ["13/01/24", "14/01/24", "15/01/24"]}, None, None)["13/01/24"] == datetime(2024, 1, 13)


def test_separate_date_and_time_columns(read: Read) -> None:
    (case,) = read("Date,Start Time,End Time,Problem\n2024-01-05,23:30,01:00,leak\n").cases
    assert (case.reported, case.finished) == (datetime(2024, 1, 5, 23, 30), datetime(2024, 1, 6, 1))


def test_unreadable_cell_is_noted_and_kept(read: Read) -> None:
    log = read("Date,Problem,Cost\n2024-01-05,leak,10\nlast week,noise,ask Bob\n")
    assert log.cases[1].other == (("Date", "last week"), ("Cost", "ask Bob"))
    assert [note.row for note in log.sheets[0].notes] == [3, 3]


@pytest.mark.parametrize(
    "cell",
    ["1.5", "1,5", "90 min", "90分钟", "1h30", "1h 30m", "1:30", "01:30:00", "1小时30分", "一个半小时", "PT1H30M"],
)
def test_length_of_time(cell: str) -> None:
    assert read_hours(cell, "hours", "point") == 1.5


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        ("停机时长(分钟)", "minutes"),
        ("DowntimeMins", "minutes"),
        ("Down (days)", "days"),
        ("停机时间", None),
        ("Downtime", None),
    ],
)
def test_unit_in_header(header: str, unit: str | None) -> None:
    assert time_unit(header) == unit


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1,234.50", 1234.5),
        ("1.234,50 €", 1234.5),
        ("1 234,5", 1234.5),
        ("1'234.50", 1234.5),
        ("￥1234.5元", 1234.5),
        ("USD 1,234", 1234),
        ("1.2万元", 12000),
        ("($50.00)", -50),
        ("50-", -50),
        ("1.2E+03", 1200),
        ("95 + 60", 155),
        ("850（含运费）", 850),
        ("1.5（万元）", 15000),
        ("配件320+人工150", 470),
        ("3 x $42", 126),
        ("20x30", None),
        ("£480 (inv 20931)", 480),
        ("3千2", 3200),
        ("壹仟贰佰元整", 1200),
        ("免费", 0),
        ("No charge", 0),
        ("10 or 20", None),
        ("1.2.3", None),
    ],
)
def test_money(cell: str, value: float | None) -> None:
    assert read_money(cell, 1, "point") == value


def test_unit_in_a_cell_wins_over_the_header() -> None:
    multiple = money_multiple("费用(万元)")
    assert [read_money(cell, multiple, "point") for cell in ("1.5", "800元")] == [15000, 800]


def test_decimal_mark_is_settled_by_other_cells_or_asked_for(read: Read) -> None:
    assert read("Problem;Cost\nleak;1.234\nnoise;7,50\n").cases[0].cost == 1234
    with pytest.raises(UserError, match=r'"1\.234" in column "Cost".*--decimal'):
        read("Problem;Cost\nleak;1.234\n")
    assert read("Problem;Cost\nleak;1.234\n", decimal="point").cases[0].cost == 1.234


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text("0123456789０²①-+/.,: '年月日时分半十万TZhmeap¥()Mar", max_size=25))
def test_any_cell_gives_a_finite_value_or_none(cell: str) -> None:
    numbers = [read_hours(cell, "hours", "point"), read_money(cell, 1, "comma")]
    assert all(number is None or abs(number) < float("inf") for number in numbers)
    try:
        times = read_dates({"Date": [cell]}, "dmy", SHANGHAI)
    except UserError:
        times = {}
    assert all(1949 <= time.year <= 2100 for time in times.values())


def test_year_month_and_day_columns(read: Read) -> None:
    assert read("年,月,日,故障现象\n2024,1,5,漏油\n").cases[0].reported == datetime(2024, 1, 5)


def test_days_without_a_year_are_reported(read: Read) -> None:
    log = read("日期,故障现象\n1月5日,漏油\n")
    assert "is not a date" in log.sheets[0].notes[0].text


def test_last_row_that_only_sums_the_costs_is_a_total(read: Read) -> None:
    assert [case.cost for case in read("Problem,Cost\nleak,10\n,4\nnoise,5\n,19\n").cases] == [10, 4, 5]


@pytest.mark.parametrize(
    ("name", "field", "expected"),
    [
        ("ranges.csv", "downtime_hours", [1.5, 2, 2.5, 84, 1.5, 25 / 60]),
        ("mmss.csv", "downtime_hours", [12.5 / 60, 0.75]),
        ("wan.csv", "cost", [5000, 800, 800]),
        ("euro.csv", "cost", [1200, 15000]),
    ],
)
def test_amounts_as_sites_write_them(read: Read, name: str, field: str, expected: list[float]) -> None:
    log = read((AMOUNT_FILES / name).read_text("utf-8"))
    assert [getattr(case, field) for case in log.cases] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("header", "cell", "hours"),
    [
        ("Downtime (hh:mm)", "45:00", 45),
        ("Downtime (hh:mm:ss)", "0:45:00", 0.75),
        ("Downtime [min:sec]", "45:00", 0.75),
        ("停机时长(分:秒)", "45:00", 0.75),
        ("Downtime (mm:ss)", "00:45:00", 0.75),
        ("Downtime (dd:hh:mm)", "01:02:30", 26.5),
        ("Downtime (min)", "20-40", 0.5),
        ("Downtime this week", "2", 2),
        ("Downtime", "1½", 1.5),
        ("Downtime", "2 (days)", 48),
        ("Downtime", "8:30-13:00", 4.5),
        ("Downtime", "23:00-01:00", 2),
        ("Downtime", "11pm - 2:30am", 3.5),
        ("Downtime", "9.15-10.45", 1.5),
        ("Downtime", "1.25-1.55", 1.4),
        ("停机时长", "2个钟（等配件）", 2),
        ("停机时长", "未停机", 0),
    ],
)
def test_duration_format_in_header(header: str, cell: str, hours: float) -> None:
    assert read_hours(cell, time_unit(header) or "hours", "point") == hours


@pytest.mark.parametrize(
    "content",
    ["Problem,Cost (EUR)\nleak,15.000\n", "Problem,Cost\nleak,15.000 €\nnoise,12.50 €\n"],
)
def test_euro_amount_with_two_interpretations_asks_for_the_decimal_mark(read: Read, content: str) -> None:
    with pytest.raises(UserError, match="--decimal"):
        read(content)


def test_only_inexact_cells_are_ranges() -> None:
    assert all(map(is_range, ["两三个小时", "2-3", "200-300元", "十几分钟"]))
    assert not any(map(is_range, ["2", "1小时半", "1:30", "50-", "¥800", "ask Bob"]))


@pytest.mark.parametrize("cell", ["2025/4/15夜班", "4/15/2025 (night)", "2025年4月15日下午", "2025。4。15", "25.4.15"])
def test_hand_typed_date_among_clear_dates(cell: str) -> None:
    assert read_dates({"Date": ["2025-04-01", cell]}, None, None)[cell] == datetime(2025, 4, 15)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.integers(0, 10**6), st.sampled_from(["{}", "{} min", "约{}天", "{}小时半", "{}个半小时", "¥{}", "{}万", "({})"])
)
def test_cells_agree_with_the_value_parsers(hundredths: int, template: str) -> None:
    cell = template.format(f"{hundredths / 100:,.2f}")
    duration, money = parse_duration(cell, "hours"), parse_money(cell, 1000, "point")
    assert read_hours(cell, "hours", "point") == (duration and pytest.approx(duration.value, abs=2e-6))
    assert read_money(cell, 1000, "point") == (money and pytest.approx(money.amount))
