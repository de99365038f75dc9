"""Reading a repair that is told in plain words."""

from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from actions.learning.telling.amounts import find_duration, find_time
from actions.learning.telling.costs import without_sums
from actions.learning.telling.told import read_told
from bot.knowledge import SiteKnowledge
from bot.people import LOCAL
from graph.site import Site
from graph.store.sqlite import SqliteStore
from tests.bot.plant import import_into

NOW = datetime(2026, 6, 10, 17)  # a Wednesday
LINES = Path(__file__).with_name("told.txt").read_text("utf-8").splitlines()
TOLD = [[cell.strip() for cell in line.split("|")] for line in LINES if not line.startswith("#")]
TEXTS = ("asset", "symptom", "cause", "repair", "spares")


@pytest.fixture(scope="module")
def knowledge(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with closing(SqliteStore(home / "faultbot.db")) as store:
        site = Site(store, home)
        import_into(site, sorted((Path(__file__).parents[2] / "bot" / "demo").glob("log_*.csv")))
        yield SiteKnowledge(site, LOCAL)


@pytest.mark.parametrize("row", TOLD, ids=range(len(TOLD)))
def test_each_field_is_found(knowledge, row):
    text, *expected = row
    told = read_told(text, knowledge, NOW)
    hours = f"{round(told['downtime_hours'], 2):g}" if "downtime_hours" in told else ""
    day = f"{told['reported']:%m-%d}" if "reported" in told else ""
    for found, wanted in zip([*(told.get(name, "") for name in TEXTS), hours, day], expected, strict=True):
        slack = 0 if found in (hours, day) else 8 if found.isascii() else 5
        assert wanted == "*" or (wanted in found and len(found) <= len(wanted) + (slack if wanted else 0)), told


@given(
    st.lists(
        st.sampled_from([piece for text, *_ in TOLD for piece in text.replace("，", " ").split()])
        | st.text(max_size=4),
        max_size=12,
    ),
    st.sampled_from([" ", ", ", "", ":"]),
)
def test_nothing_is_invented(knowledge, pieces, between):
    text = between.join(pieces)
    told = read_told(text, knowledge, NOW)
    assert {character for name in (*TEXTS, "check") for character in told.get(name, "")} <= set(text + ", ，")
    assert (told.get("reported") or NOW) <= NOW


@pytest.mark.parametrize(
    ("text", "in_vain"),
    [
        ("replaced the belt but it still slips", True),
        ("换了电磁阀还是不松刀", True),
        ("调了行程开关，没用", True),
        ("reset it, no change, then replaced the relay", False),
        ("still noisy this morning so I replaced the bearing", False),
    ],
)
def test_whether_it_helped(knowledge, text, in_vain):
    assert read_told(text, knowledge, NOW).get("in_vain", False) == in_vain


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("half an hour", 0.5),
        ("took 2 hours and 15 minutes", 2.25),
        ("two and a half hours", 2.5),
        ("一刻钟", 0.25),
        ("两小时半", 2.5),
        ("trips after 10 minutes, reset it", None),
        ("试运行30分钟，正常", None),
        ("做了4000小时保养", None),
        ("hp-3h", None),
    ],
)
def test_durations(text, hours):
    found = find_duration(text)
    assert (found and found.value.value) == hours


@pytest.mark.parametrize(
    ("text", "cost"),
    [("花了1.2万", 12000), ("$1,250.50", 1250.5), ("换了2块板", None), ("换了100块瓦片", None), ("花了3小时", None)],
)
def test_costs(knowledge, text, cost):
    assert read_told(text, knowledge, NOW).get("cost") == cost


@pytest.mark.parametrize(
    ("text", "cost", "repair"),
    [
        ("补录：加工中心换导向块800块，换锯条200块", 1000, "换导向块，换锯条"),
        ("换导向块800块换锯条200块，一共950", 950, "换导向块，换锯条"),
        ("换了皮带，花了1000元，其中人工200元", 1000, "换了皮带"),
        ("replaced seal, parts: $300, labour: $100", 400, "replaced seal"),
        ("replaced seal, cost: parts 300, labour 120", 420, "replaced seal"),
        ("replaced the $300 seal", 300, "replaced the seal"),
        ("花了80块换了皮带", 80, "换了皮带"),
        ("replaced seal $300 and bearing $120", 420, "replaced seal and bearing"),
        ("replaced seal $300, bearing $120, labour $50", 470, "replaced seal, bearing"),
        ("replaced seal $300 and bearing $120, $400 in total", 400, "replaced seal and bearing"),
        ("replaced seal $300, total cost: 450", 450, "replaced seal"),
        ("repair: replaced seal $300 and bearing $120", 420, "replaced seal and bearing"),
        ("repair: replaced seal for $300, cost: 350", 350, "replaced seal"),
    ],
)
def test_every_sum_leaves_the_text_and_counts(knowledge, text, cost, repair):
    told = read_told(text, knowledge, NOW)
    assert (told["cost"], told["repair"]) == (cost, repair)
    assert not told.keys() & {"symptom", "cause"}


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("CL-02 chuck leaking, cause: seal cracked, replaced the seal", "chuck leaking|seal cracked|replaced the seal"),
        ("CL-02卡盘漏油，原因：密封圈开裂，换了密封圈", "卡盘漏油|密封圈开裂|换了密封圈"),
        ("cause: seal cracked, shaft worn, replaced both", "|seal cracked, shaft worn|replaced both"),
        ("cause: dry, never greased, repair: greased it", "|dry, never greased|greased it"),
        ("PU-02 pump noisy, replaced the seal for $300", "pump noisy||replaced the seal"),
        ("2号水泵异响，换了轴承", "水泵异响||换了轴承"),
        ("pump PU-02, replaced the seal", "||replaced the seal"),
    ],
)
def test_each_field_keeps_its_own_words(knowledge, text, fields):
    told = read_told(f"record: {text}", knowledge, NOW)
    assert "|".join(told.get(name, "") for name in ("symptom", "cause", "repair")) == fields


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("yesterday at 3:15pm", datetime(2026, 6, 9, 15, 15)),
        ("大前天晚上八点半", datetime(2026, 6, 7, 20, 30)),
        ("last wednesday", datetime(2026, 6, 3)),
        ("上周日", datetime(2026, 6, 7)),
        ("12月30号", datetime(2025, 12, 30)),
        ("2月30号", None),
        ("2030-01-01", None),
        ("last week", None),
    ],
)
def test_times(text, time):
    assert find_time(text, NOW) == (0, len(text), time)


@pytest.mark.parametrize("text", ["it may leak", "3号泵", "加一点油", "the sundaybar"])
def test_what_only_looks_like_a_time(text):
    assert find_time(text, NOW) is None


def test_a_duration_after_a_labelled_cost(knowledge):
    told = read_told("record: replaced the seal. cost: 300, took 2 hours", knowledge, NOW)
    assert (told["cost"], told["downtime_hours"]) == (300, 2)


@pytest.mark.parametrize(
    ("amount", "cost"),
    [("花了三百块", 300), ("花了三百五", 350), ("三百多块钱", 300), ("1.2万", 12000), ("费用一万二", 12000),
     ("一共450", 450), ("花了两三百", 250), ("人民币450元", 450), ("运费80", 80),
     ("人工200，材料300", 500), ("大概花了五块", 5), ("两千五", 2500),
     ("450€", 450), ("450 pounds", 450), ("USD 450", 450), ("450 GBP", 450), ("fifty bucks", 50), ("£1,200.50", 1200.5),
     ("1.200,50 €", 1200.5), ("cost 1 200 €", 1200), ("cost me about four hundred and fifty", 450), ("two grand", 2000),
     ("the bill came to 450 pounds", 450), ("450 pounds worth of parts", 450), ("parts 300, labour 120", 420),
     ("$200-300", 250), ("£90 plus VAT", 90), ("花了几百块", None), ("cost a few hundred dollars", None)],
)  # fmt: skip
def test_cost_in_any_form_is_saved_and_removed_from_the_text(knowledge, amount, cost):
    story = "CL-02 chuck leaking, replaced the seal" if amount[-1].isascii() else "CL-02卡盘漏油，换了密封圈"
    expected = read_told(story, knowledge, NOW) | ({"cost": cost} if cost else {})
    for text in (f"{story}, {amount}", f"{amount}, {story}", f"{story} ({amount})" if "," not in amount else story):
        told = read_told(text, knowledge, NOW)
        told.pop("approximate_cost", None)
        assert told == expected or text == story, text


@pytest.mark.parametrize(
    "text",
    ["set the valve to 450 pounds of pressure", "pressure was only 40 pounds", "torqued the bolts to 90 pounds",
     "added 5 pounds of refrigerant", "checked pressure, 40 pounds", "relief lifts at 450 pounds", "换了三块板",
     "换了20块", "换刹车片4块", "换了三元催化器", "转速1.2万", "运行了两万次",
     "replaced 10k resistor", "total 3", "parts: 6205",
     "spent two hours on it", "花了一上午", "换了一块", "replaced 60w lamp", "fitted a 50 pound weight",
     "alternator no charge", "replaced contact n/c"],
)  # fmt: skip
def test_measurement_or_count_is_not_a_cost(text):
    assert without_sums(text) == (text, [])


@pytest.mark.parametrize(
    ("text", "cost", "repair"),
    [
        ("replaced pressure switch 45 pounds", 45, "replaced pressure switch"),
        ("replaced 2 bearings at $45 each", 90, "replaced 2 bearings"),
        ("换了两个轴承，每个八十块", 160, "换了两个轴承"),
        ("换了800块的轴承", 800, "换了轴承"),
        ("花了三百换了皮带", 300, "换了皮带"),
        ("replaced bearing no 2 450€", 450, "replaced bearing no 2"),
    ],
)
def test_cost_inside_a_phrase(knowledge, text, cost, repair):
    told = read_told(text, knowledge, NOW)
    assert (told["cost"], told["repair"]) == (cost, repair)


@pytest.mark.parametrize(
    ("text", "hours", "is_approximate"),
    [
        ("换了轴承，用了一百二十分钟", 2, False),
        ("replaced the seal, twenty five minutes", 25 / 60, False),
        ("replaced the seal, took 45m", 0.75, False),
        ("换了轴承，两三个小时", 2.5, True),
        ("replaced the seal, downtime: 2-3 hours", 2.5, True),
        ("漏油三天，换了油封，停机三四天", 84, True),
    ],
)
def test_downtime_is_read_whole(knowledge, text, hours, is_approximate):
    told = read_told(text, knowledge, NOW)
    assert (told["downtime_hours"], "approximate_downtime" in told) == (pytest.approx(hours, abs=1e-5), is_approximate)


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("换了链条，链条三百二", 320),
        ("厂家换了刀库，收了3500", 3500),
        ("换了泵，花了六百整", 600),
        ("换了电机，3k5", 3500),
        ("换了3个密封圈，每个40", 120),
        ("换了皮带 配件500 人工200", 700),
        ("换了泵轴，报价5000，最后给了4200", 4200),
        ("换了驱动器，没花钱", 0),
        ("replaced the shaft, quoted $900, paid $750", 750),
        ("replaced the pump, 640 in parts", 640),
        ("replaced the drive, contractor charged 800", 800),
        ("replaced the drive free of charge", 0),
        ("清洗了冷却器，温度一百二", None),
    ],
)
def test_cost_without_a_currency(knowledge, text, cost):
    assert read_told(text, knowledge, NOW).get("cost") == cost


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("昨晚十点停的，十一点半修好，换了继电器", 1.5),
        ("昨天上午8点到10点半换了冷却泵", 2.5),
        ("down from Monday 9pm till Tuesday 6am, replaced the hose", 9),
        ("repair took 20 min but it was down 5 hours", 5),
        ("换了托辊，不是停了3小时，是停了30分钟", 0.5),
        ("replaced the roller, down 3 hours, sorry I mean 30 minutes", 0.5),
        ("replaced the belt, off for an hour and fifteen", 1.25),
        ("replaced the belt, 6 hrs lost", 6),
        ("换了叶轮，停了三天三夜", 72),
        ("紧了盘根，没停机", 0),
    ],
)
def test_downtime_among_other_times(knowledge, text, hours):
    assert read_told(text, knowledge, NOW)["downtime_hours"] == hours


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("replaced the relay, 10 min, twelve euros fifty", 12.5),
        ("replaced the relay, 12 euros 50", 12.5),
        ("replaced the relay, 12 euros 50 min", 12),
        ("topped up 5 litres of oil at 12 dollars a litre, 10 minutes", 60),
        ("replaced 2.5 metres of hose, $12/metre", 30),
        ("加了5升油，一升12块，用时10分钟", 60),
        ("补了3公斤冷媒，120元/公斤", 360),
        ("换了两条皮带，一千二一条", 2400),
        ("换止回阀，报价900，实付650", 650),
        ("replaced the valve (the quote was 900), paid 650", 650),
        ("replaced the drive under warranty, would have been $1,500", None),
        ("rewound the motor for $650, saved us $1,500", 650),
        ("修复了电机，花了650，省了1500元", 650),
        ("replaced the pulley, four fifty dollars", None),
    ],
)
def test_only_the_amount_paid_is_the_cost_and_no_amount_stays_in_the_text(knowledge, text, cost):
    assert read_told(text, knowledge, NOW).get("cost") == cost
    remainder, _ = without_sums(text)
    assert not any(amount in remainder for amount in ("12", "fifty", "千", "900", "650", "500"))


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("replaced the pulley, down two and a quarter hours", 2.25),
        ("replaced the pulley, down one and three quarter hours", 1.75),
        ("replaced the pulley, down an hour and three quarters", 1.75),
        ("换链条，等配件等了两小时，装了半小时", 2.5),
        ("换链条，等配件两小时，一共三小时", 3),
        ("换链条，停机三小时，等配件两小时", 3),
        ("replaced the chain, waited 2 hours, took 30 minutes", 2.5),
    ],
)
def test_downtime_includes_fractions_and_waiting(knowledge, text, hours):
    assert read_told(text, knowledge, NOW)["downtime_hours"] == hours


@pytest.mark.parametrize(
    "text",
    ["replaced the seal that was fitted 6 months ago", "replaced the belt, last changed on monday", "上次是周一换的"],
)
def test_time_of_an_earlier_event_is_not_the_repair_time(text):
    assert find_time(text, NOW) is None
