"""Numbers, durations and money."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlu_models.values.durations import find_durations, parse_duration
from nlu_models.values.money import find_money, parse_money
from nlu_models.values.numbers import find_numbers, parse_integer, parse_number, parse_ordinal
from tests.values.numerals import format_all, format_chinese

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


@seeded
@given(st.integers(0, 999_999))
def test_integer_round_trips_in_every_notation(value):
    for text in format_all(value):
        assert parse_integer(text) == value, text
        assert list(find_numbers(f"x; {text}; x")) == [(3, 3 + len(text), (value, False))], text


@seeded
@given(st.integers(1, 9999))
def test_no_value_is_read_from_a_fragment_of_a_numeral(value):
    for numeral in format_all(value):
        minutes, dollars = (" minutes", " dollars") if numeral.isascii() else ("分钟", "块")
        assert [span.value.value for span in find_durations(f"ok; {numeral}{minutes}")] == [round(value / 60, 6)]
        assert [span.value.amount for span in find_money(f"ok; {numeral}{dollars}")] == [value]


@seeded
@given(st.integers(1, 99), st.integers(1, 59))
def test_hours_and_minutes_are_summed(hours, minutes):
    chinese = f"{format_chinese(hours)}个小时{format_chinese(minutes)}分钟"
    for text in (f"{hours}h{minutes:02}", f"{hours} hours and {minutes} min", f"{hours}小时{minutes}分", chinese):
        assert list(find_durations(text)) == [(0, len(text), (round(hours + minutes / 60, 6), False))]


@seeded
@given(st.integers(1, 10**9))
def test_money_round_trips_in_every_locale(cents):
    american = f"{cents / 100:,.2f}"
    german, french = american.translate(str.maketrans(",.", ".,")), american.translate(str.maketrans(",.", " ,"))
    for text in (f"${american}", f"USD {american}", f"{german} €", f"{french}€", f"{cents / 100}元"):
        assert [(*span[:2], span.value.amount) for span in find_money(text)] == [(0, len(text), cents / 100)], text


PIECES = (
    "0 1 25 000 . , - ~ / : ½ ² ٣ 一 两 三 十 百 万 几 零 点 半 多 个 到 小时 分 块 毛 $ € k e h a and half twenty five"
)


@settings(seeded, max_examples=500)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", "hundred", "point", "second"]), max_size=9).map("".join))
def test_found_values_are_finite_ordered_and_equal_to_the_parsed_span(text):
    for find, parse in ((find_numbers, parse_number), (find_durations, parse_duration), (find_money, parse_money)):
        parse(text)
        position = 0
        for start, end, value in find(text):
            assert position <= start < end
            assert value == parse(text[start:end])
            assert math.isfinite(value[0])
            position = end


@pytest.mark.parametrize(
    ("text", "expected"),
    [("一百二", 120), ("一万五", 15000), ("3千5", 3500), ("1.2万", 12000), ("一点五万", 15000), ("壹仟贰佰", 1200),
     ("二〇二六", 2026), ("俩", 2), ("兩萬", 20000), ("１２", 12), ("a hundred and twenty", 120), ("1.5k", 1500),
     ("one point five", 1.5), ("two grand", 2000), ("two and a half", 2.5), ("1 1/2", 1.5), ("1½", 1.5)],
)  # fmt: skip
def test_exact_number(text, expected):
    assert parse_number(text) == (expected, False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("两三", 2.5), ("三五", 4), ("二三十", 25), ("十五六", 15.5), ("一两千", 1500), ("十几", 15), ("3-5万", 40000),
     ("2~3", 2.5), ("两到三", 2.5), ("two or three", 2.5), ("between 2 and 3", 2.5), ("about 3", 3), ("三百多", 300)],
)  # fmt: skip
def test_approximate_number(text, expected):
    assert parse_number(text) == (expected, True)
    assert parse_integer(text) is None


@pytest.mark.parametrize("text", ["", "二七", "十十", "万", "几百", "four fifty", "3-2", "2-300", "1.2.3", "9" * 200])
def test_malformed_number_is_rejected(text):
    assert parse_number(text) is None


def test_ordinals():
    assert list(map(parse_ordinal, ["first", "Twenty-First", "12th", "第十二", "one"])) == [1, 21, 12, 12, None]


@pytest.mark.parametrize(
    ("text", "hours"),
    [("一百二十分钟", 2), ("an hour and a half", 1.5), ("one and a half hours", 1.5), ("a half hour", 0.5),
     ("three quarters of an hour", 0.75), ("3/4 hr", 0.75), ("1,5 h", 1.5), ("a 2-hour", 2), ("三刻钟", 0.75),
     ("一个半钟头", 1.5), ("一天半", 36), ("1天2小时", 26), ("一小时十五", 1.25), ("两个星期", 336), ("俩小时", 2),
     ("半个钟", 0.5)],
)  # fmt: skip
def test_exact_duration(text, hours):
    assert [span.value for span in find_durations(text)] == [(hours, False)]


@pytest.mark.parametrize(
    ("text", "hours"),
    [("两三个小时", 2.5), ("三四天", 84), ("2-3 hours", 2.5), ("30 min to 1 hour", 0.75), ("半小时到一小时", 0.75),
     ("a couple of hours", 2), ("两个多小时", 2), ("十几分钟", 0.25)],
)  # fmt: skip
def test_approximate_duration(text, hours):
    assert list(find_durations(text)) == [(0, len(text), (hours, True))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("hp-3h", []), ("3m hose, 十分严重", []), ("four fifty minutes", []), ("轴承6205，2小时", ["2小时"]),
     ("bearing 6205 - 2 hours", ["2 hours"]), ("2小时30块", ["2小时"]), ("2 hours 3 days", ["2 hours", "3 days"])],
)  # fmt: skip
def test_duration_boundaries(text, expected):
    assert [text[start:end] for start, end, _ in find_durations(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("450€", [450]), ("1.200€", [1200]), ("fifty bucks", [50]), ("三块五", [3.5]), ("$200-$300", [250]),
     ("200到300块", [250]), ("12 dollars and 50 cents", [12.5]), ("CK-02，300块", [300]), ("6205，300块", [300]),
     ("6205 $40", [40]), ("6205 USD 40", [40]), ("$30 - 45 min", [30]), ("$450-2h", [450]), ("周一三百块", [300])],
)  # fmt: skip
def test_money_boundaries(text, expected):
    assert [span.value.amount for span in find_money(text) if span.value.currency] == expected
