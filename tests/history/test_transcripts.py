import json
from dataclasses import replace

import pytest

from bot.dialogue import Dialogue
from bot.opening import open_site
from bot.settings import Settings
from graph.case import Case, StoredCase
from graph.history.spares import by_single_spare
from graph.history.work_types import is_preventive
from graph.store.figures import Tally
from tests.bot.plant import desks_of, import_into, write_table
from tests.history.conftest import NOW, Chat

MAY = 31 * 24


def rows(reply) -> list[list]:
    return reply.facts["table"]["rows"]


@pytest.mark.parametrize(
    ("english", "chinese", "value"),
    [
        ("how many faults last month", "上个月有多少次故障", 4),
        ("how many work orders in May", "五月有多少张工单", 5),
        ("how many PMs this year", "今年保养了几次", 1),
        ("how many emergency repairs this year", "今年抢修了几次", 1),
        ("how many fualts on ck01 last mnth", "ＣＫ－０１上個月壞了幾次", 2),
        ("how many faults did the lathes have in 2026", "车床2026年故障几次", 4),
        ("how many mechanical faults in workshop 1 this year", "今年1车间机械故障有几起", 3),
        ("how many faults this year except in Utilities", "除了一车间今年故障几次", (4, 3)),
        ("how many times did E101 come up on model CK6150", "CK6150型号E101出现过几次", 4),
        ("how many bearing failures this year", "今年轴承坏了几次", 3),
        ("how many faults over 3 hours", "停机超过3小时的故障有几次", 3),
        ("how many repeat faults this year", "今年有几次重复故障", 2),
        ("how many machines broke down last month", "上个月有几台设备出过故障", 3),
        ("how many faults did CK-02 have in April", "CK-02四月故障几次", 0),
        ("total downtime last month", "上个月停机多少小时", 10.5),
        ("how many minutes was P-01 down last month", "P-01上个月停机多少分钟", 30),
        ("repair cost of CK-02 in May", "CK-02五月维修花了多少钱", 1100),
        ("cost of faults on CK-02 in May", "CK-02五月故障维修花了多少钱", 800),
        ("cost of repairs and servicing on CK-02 in the month of May", "CK-02五月维修和保养的费用", 1100),
        ("average cost per work order on CK-02", "CK-02平均每单花多少钱", 550),
        ("MTTR of CK-01 last month", "1号车床上月的平均修复时间", 4),
        ("MTBF of the lathes last month", "一车间上个月的MTBF", (2 * MAY - 10) / 3),
        ("MTBF of P-01 this month", "P-01本月平均故障间隔", 14.5 * 24 - 1),
        ("what share of faults last month were electrical", "上个月电气故障占比", 25),
        ("average faults per month in Q1", "一季度平均每月故障几次", 1 / 3),
        ("how many more faults in May than in April", "五月比四月多几次故障", 3),
    ],
)
def test_one_figure(small_dialogue: Dialogue, english: str, chinese: str, value):
    expected = value if isinstance(value, tuple) else (value, value)
    found = tuple(Chat(small_dialogue)(text).facts.get("value") for text in (english, chinese))
    assert found == pytest.approx(expected, abs=1e-4)


def test_a_reply_states_its_period_filters_and_formula(chat: Chat):
    assert chat("MTBF of CK-01 last month").text.splitlines() == [
        "MTBF: 368 h",
        "",
        "Period: 2026-05-01 to 2026-05-31",
        "Filters: asset CK-01 1号车床",
        "Formula: MTBF = (covered hours in the period × assets − downtime) ÷ faults = (744 h − 8 h) ÷ 2; "
        "faults = work orders less preventive work (保养)",
        "2 h of downtime overlapped on one asset, and count once.",
    ]


def test_rankings_trends_and_comparisons(chat: Chat):
    ranking = chat("which asset had the most downtime this year")
    assert rows(ranking) == [["CK-01", 11], ["P-01", 3.5], ["CK-02", 2]]
    assert [file["kind"] for file in ranking.attachments] == ["pareto"]
    assert "value" not in ranking.facts
    assert rows(chat("四月哪台设备故障最少"))[0] == ["CK-02", 0]
    assert rows(chat("一车间今年最常见的故障原因"))[0] == ["主轴轴承磨损", 3]
    assert rows(chat("top 1 fault code this year")) == [["E101", 3]]
    assert rows(chat("which month of 2026 had the most downtime"))[0] == ["2026-05", 10.5]
    trend = chat("今年每月故障趋势")
    assert rows(trend) == [[f"2026-0{month}", count] for month, count in enumerate([1, 0, 0, 1, 4, 1], 1)]
    assert [file["kind"] for file in trend.attachments] == ["line"]
    assert "From 2026-04 to 2026-05: +3 (+300.0%)" in chat("compare faults in May with April").text


def test_an_unfinished_period_is_set_against_the_same_stretch(chat: Chat):
    assert rows(chat("本月故障同比")) == [["2026-06", 1], ["2025-06-01 至 2025-06-15 12:00", 0]]


def test_follow_ups_amend_the_last_question(chat: Chat):
    assert chat("CK-01四月故障几次").facts["value"] == 1
    assert chat("那上个月呢").facts["value"] == 2
    assert chat("and CK-02?").facts["value"] == 1
    assert chat("and the cost?").facts["value"] == 1100
    assert chat("this year").facts["value"] == 1100
    assert rows(chat("by month"))[4] == ["2026-05", 1100]
    assert chat("how many faults last year").facts["value"] == 2
    json.dumps(chat.slots)


def test_past_cases(chat: Chat):
    assert "Which asset" in chat("show its history").text
    chat.slots["asset"] = "P-01"
    assert [row[0] for row in rows(chat("show its history"))] == ["WO-10", "WO-9", "WO-3", "WO-2"]
    assert [row[0] for row in rows(chat("1号车床上次坏是什么时候"))] == ["WO-7"]
    assert rows(chat("most expensive repairs this year"))[0][:2] == ["WO-6", 1100]
    first = chat("list the work orders for 2026")
    assert ("WO-6" in first.text, "WO-5" in first.text) == (True, False)
    assert [file["kind"] for file in first.attachments] == ["spreadsheet"]
    assert "WO-5" in chat("more").text
    assert chat("more").text == "That was all of it."


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("how many faults on CK-09 last month", 'no asset "CK-09"'),
        ("三车间上个月故障几次", "没有车间“三车间”"),
        ("how many faults in 2023", "does not cover 2023-01-01 to 2023-12-31"),
        ("明年有多少故障", "还没到"),
        ("how many gearbox failures this year", 'no asset is called "gearbox"'),
        ("how many times did alarm E999 come up", "no code E999"),
        ("how many faults did Maria fix", 'not understand "Maria"'),
        ("which assets had more than 2 faults", "not understand"),
        ("how many faults on 03/04/2026", "not understand"),
        ("上个月有几次故障没修好", "没看懂"),
        ("how many faults by June", 'not understand "by June"'),
        ("how many machines are down right now", "not understand"),
        ("CK-01一年坏几次", "没看懂"),
        ("how many faults on the saw this year", 'no asset is called "saw"'),
        ("how many hours did P-01 run last month", "not understand"),
        ("上个月中修了几次", "没看懂"),
        ("faults by asset by month", "one thing at a time"),
    ],
)
def test_no_figure_where_there_is_none_to_give(chat: Chat, text: str, said: str):
    reply = chat(text)
    assert said in reply.text
    assert not reply.facts


def test_a_condition_is_left_out_only_on_a_yes(chat: Chat):
    assert "夜班" in chat("上个月夜班故障几次").text
    assert chat("是").facts["value"] == 4


def test_one_of_several_machines_is_asked_for(chat: Chat):
    assert "2. P-01" in chat("1号机今年故障几次").text
    assert chat("2").facts["value"] == 3


def test_this_fault_is_the_one_last_described(chat: Chat):
    assert "not understand" in chat("how many times has CK-01 had this fault").text
    chat.slots = {"fault": "主轴异响"}
    assert chat("how many times has CK-01 had this fault").facts["value"] == 3


def test_a_repair_told_in_chat_counts_at_once_unless_it_was_in_vain(tmp_path):
    log = [("Date", "Asset", "Description"), ("2026-05-01", "P-01", "Hose burst")]
    told = Case(reported=NOW, asset="P-01", symptom="Hose burst", repair="Replaced hose", recorded_by="test:ann")
    with open_site(Settings(home=tmp_path / "home")) as site:
        import_into(site, [write_table(tmp_path / "log.csv", log)])
        with site.change() as change:
            change.add_case(StoredCase(2, 0, 0, told))
            change.add_case(StoredCase(3, 0, 0, replace(told, in_vain=True)))
        reply = Chat(Dialogue(desks_of(site)))("how many faults today")
        total = Chat(Dialogue(desks_of(site)))("how many faults in total")
    assert total.facts["value"] == 2
    assert f"Period: the whole log, 2026-05-01 to {NOW:%Y-%m-%d}" in total.text
    assert reply.facts["value"] == 1
    assert reply.text.splitlines()[-2:] == ["The log covers only 2026-05-01.", "Told in chat, and counted: 1."]


def test_a_log_with_letters_for_assets_and_few_columns(tmp_path):
    log = [
        ("Date", "Asset", "Description"),
        *((f"2026-05-0{day}", id, "Hose burst") for day, id in enumerate("AAB", 1)),
    ]
    with open_site(Settings(home=tmp_path / "home")) as site:
        import_into(site, [write_table(tmp_path / "log.csv", log)])
        chat = Chat(Dialogue(desks_of(site)))
        assert chat("give me a count of the work orders for excavator A").facts["value"] == 2
        assert chat("give me a count of the work orders in May").facts["value"] == 3
        assert chat("B号挖掘机有多少工单").facts["value"] == 1
        assert 'no asset "F"' in chat("how many work orders for machine F").text
        assert "records no cost" in chat("total cost in May").text
        assert "records no downtime" in chat("MTTR in May").text


def test_a_cell_of_several_spares_counts_for_each():
    cells = {"Bearing x2, seal": 2, "bearing": 3, "轴承2个、密封圈": 1, "无": 4, "": 1, "M8x20 bolt": 1}
    tallies = by_single_spare(Tally(cell, cell, count) for cell, count in cells.items())
    assert {t.name: t.cases for t in tallies} == {
        "bearing": 5,
        "seal": 2,
        "轴承": 1,
        "密封圈": 1,
        "": 5,
        "M8x20 bolt": 1,
    }


def test_which_work_is_preventive():
    planned = ["PM", "Preventive", "Planned maintenance", "Inspection", "Service", "保养", "计划检修", "点检"]
    others = ["Corrective", "Unplanned", "Non-routine", "Planned corrective", "PM01", "抢修", "非计划维修", "维修", ""]
    planned += ["Planned repair", "计划维修", "日常保养"]
    others += ["PM Repair", "PM Follow-up", "Field Service", "Out of calibration", "日常维修", "巡检发现", "点检异常"]
    assert list(filter(is_preventive, planned + others)) == planned
