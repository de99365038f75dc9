"""Rows that are no case of their own, and cells that take their value from other rows or from the title."""

from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.reading.test_workbooks import workbook

HEADER = "WO,Date,Asset,Problem,Action,Parts Used,Downtime (h),Cost\n"
FIRST = "W1,2024-03-01,P-01,Pump leaking,Replaced seal,seal,2,100\n"
SECOND = "W2,2024-03-02,P-02,Motor noisy,Replaced bearing,bearing,3,200\n"


@pytest.mark.parametrize(
    "row",
    [
        ",,P-01 Total,,,,2,100",
        "March Total,,,,,,2,100",
        ",2024-03-01 Total,,,,,2,100",
        ",,,Subtotal for P-01,,,2,100",
        ",,,,Total cost,,,100",
        ",,P-01,小计,,,2,100",
        "3,本月合计,,,,,2,100",
        ",,P-01 Count,,,,,1",
        "*,,P-01,,,,2,100",
        ",,,,,,2,100",
        ",本月共花,,,,,,100",
        "--- April ---,,,,,,,",
        "Number of records:,2,,,,,,",
        "车间主任：老高,,设备员：小郑,,,,,",
        "Line 1,4,7,,,,,",
    ],
)
def test_summary_row_is_skipped_and_listed(read, row):
    log = read(f"{HEADER}{FIRST}{row}\n{SECOND}")
    assert log.cases == read(HEADER + FIRST + SECOND).cases
    assert [skip.row for skip in log.skips] == [3]


@pytest.mark.parametrize(
    "row",
    [
        "W3,2024-03-01,P-01,Total loss of power,,,2,100",
        "W3,,P-03,Flow meter shows no total,Replaced meter,,,",
        "W3,,P-01,,,,2,100",
        ",2024-03-01,P-03,Wrong piece count,,,2,100",
    ],
)
def test_case_that_resembles_a_total_is_kept(read, row):
    assert len(read(f"{HEADER}{FIRST}{row}\n{SECOND}").cases) == 3


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(
    st.lists(st.lists(st.integers(1, 999), min_size=1, max_size=4), min_size=2, max_size=5),
    st.sampled_from(["", "{} Total", "*"]),
)
def test_subtotals_never_change_the_sum(read, groups, label):
    lines = []
    for group_index, costs in enumerate(groups):
        lines += [
            f"W{group_index}{index},2024-03-01,P-{group_index},leak,seal,,,{cost}" for index, cost in enumerate(costs)
        ]
        lines.append(f",,{label.format(f'P-{group_index}')},,,,,{sum(costs)}")
    lines.append(f",,{label.format('Grand')},,,,,{sum(map(sum, groups))}")
    assert [case.cost for case in read(HEADER + "\n".join(lines)).cases] == [cost for costs in groups for cost in costs]


@pytest.mark.parametrize(
    ("line", "cost"),
    [
        (",,,,,gasket,,", 100),
        (",,,,,gasket,,100", 200),
        ("W1,2024-03-01,P-01,Pump leaking,Replaced seal,gasket,2,100", 100),
        ("W1,2024-03-01,P-01,Pump leaking,Replaced seal,gasket,2,15", 115),
        ("W1,,,,,gasket,,15", 115),
    ],
)
def test_lines_of_one_order_are_one_case(read, line, cost):
    log = read(f"{HEADER}{FIRST}{line}\n{SECOND}")
    assert [(case.spares, case.downtime_hours, case.cost) for case in log.cases] == [
        ("seal\ngasket", 2, cost),
        ("bearing", 3, 200),
    ]
    assert [skip.row for skip in log.skips] == [3]


def test_later_status_of_an_order_replaces_its_amounts(read):
    log = read("WO,Date,Asset,Problem,Status,Cost\nW1,2024-03-01,P-1,leak,Open,50\nW1,2024-03-01,P-1,leak,Closed,80\n")
    assert [case.cost for case in log.cases] == [80]


def test_id_that_is_used_on_another_day_is_another_case(read):
    assert len(read(HEADER + FIRST + FIRST.replace("03-01", "04-01")).cases) == 2


def test_text_that_overflows_into_the_next_row(read):
    log = read(f"{HEADER}{FIRST},,,at the shaft,,,,\n{SECOND}")
    assert [case.symptom for case in log.cases] == ["Pump leaking\nat the shaft", "Motor noisy"]


def test_merged_order_sums_the_costs_of_its_lines(read):
    rows = [
        ["WO", "Problem", "Part", "Cost"],
        ["W1", "leak", "seal", 10],
        [None, None, "seal", 10],
        ["W2", "jam", "", 5],
    ]
    assert [case.cost for case in read(workbook(["A2:A3", "B2:B3"], Log=rows), "log.xlsx").cases] == [20, 5]


def test_values_stated_once_for_a_group_are_filled_down(read):
    log = read(
        "Asset,Date,Problem,Fix\nP-1,2024-03-01,leak,seal\n,2024-03-05,jam,cleared\nP-2,2024-03-02,hot,fan\n,2024-03-09,noise,grease\n"
    )
    assert [case.asset for case in log.cases] == ["P-1", "P-1", "P-2", "P-2"]
    log = read(
        "Date,Asset,Problem,Fix\n2024-03-01,P-1,leak,seal\n,P-2,jam,cleared\n2024-03-02,P-2,hot,fan\n,P-1,noise,grease\n"
    )
    assert [case.reported.day for case in log.cases] == [1, 1, 2, 2]


def test_occasional_blank_is_not_filled_down(read):
    assert read(HEADER + FIRST + SECOND.replace("2024-03-02,P-02", ",")).cases[1].reported is None


def test_title_sheet_name_and_headings_give_workshop_and_asset(read):
    header, row = ["日期", "故障现象", "处理措施", "维修人"], ["2024-03-01", "漏油", "换密封", "老王"]
    content = workbook(一车间=[["设备编号：CK-01"], header, row], 汇总=[header, ["二车间"], row, row, ["三车间"], row])
    assert [(case.workshop, case.asset) for case in read(content, "log.xlsx").cases] == [
        ("一车间", "CK-01"),
        ("二车间", ""),
        ("二车间", ""),
        ("三车间", ""),
    ]


@pytest.mark.parametrize(
    ("top", "cells", "expected"),
    [
        (
            "2024年维修台账\n日期",
            ["3月5日", "3.12", "3/20夜班", "25日", "十月二十七"],
            ["03-05", "03-12", "03-20", "03-25", "10-27"],
        ),
        ("2024年3月维修记录\n日期", ["5号", "18日"], ["03-05", "03-18"]),
        (
            "Breakdown book 2024\nDate",
            ["22nd Jan", "Tues 13 Feb", "Mar. 4", "25/3"],
            ["01-22", "02-13", "03-04", "03-25"],
        ),
        ("Date", ["2024-03-14", '"""', "3/20 (night)"], ["03-14", "03-14", "03-20"]),
        ("2024年度台账\n月,日", ["3,5", ",9", "4,1"], ["03-05", "03-09", "04-01"]),
    ],
)
def test_dates_without_a_year(read, top, cells, expected):
    content = f"{top},Problem,Fix\n" + "".join(f"{cell},leak,seal\n" for cell in cells).replace('"""', '""""')
    assert [f"{case.reported:%Y-%m-%d}" for case in read(content).cases] == [f"2024-{day}" for day in expected]


def test_year_turns_over_after_december(read):
    log = read("日期,故障现象\n2023-12-28,漏油\n1月3日,异响\n")
    assert log.cases[1].reported.date() == date(2024, 1, 3)


def test_export_date_in_the_title_gives_no_year(read):
    assert read("维修记录 导出日期 2025-01-05\n日期,故障现象\n12月3日,漏油\n").cases[0].reported is None


def test_title_that_is_printed_on_every_page(read):
    page = "10/01/2025  List of Orders  {}\n-----\n|Order|Description|Equipment|\n-----\n|{}|Drops cases|300251|\n"
    log = read(page.format(1, 5001) + page.format(2, 5002), "list.txt")
    assert [(case.id, case.narrative) for case in log.cases] == [("5001", "Drops cases"), ("5002", "Drops cases")]


@pytest.mark.parametrize(
    "content",
    [
        "WO-1,Pump leaking,Replaced seal\nWO-2,Motor noisy,Replaced bearing\n",
        "水泵轴封处漏水严重,更换机械密封\n电机运转时有异响,更换前端轴承\n",
    ],
)
def test_first_row_that_is_like_the_others_is_no_header(read, content):
    assert [case.row for case in read(content).cases] == [1, 2]


def test_days_without_a_fault_are_no_cases(read):
    log = read("日期,设备,故障现象,处理\n2024-03-14,1#炉,漏气,换垫\n2024-03-15,,今日无故障,\n2024-03-16,无,无,无\n")
    assert (len(log.cases), [skip.row for skip in log.skips]) == (1, [3, 4])


def test_maximo_task_is_a_line_of_its_parent(read):
    log = read("WONUM,PARENT,ISTASK,DESCRIPTION,ACTLABCOST\n1,,0,leak,10\n2,1,0,noise,5\n3,1,1,isolate the pump,10\n")
    assert [(case.id, case.cost) for case in log.cases] == [("1", 20), ("2", 5)]


def test_sheets_of_preventive_work_and_of_issued_parts(read):
    content = workbook(
        维修记录=[["日期", "设备", "故障现象"], ["2024-03-14", "P-1", "漏油"]],
        保养记录=[["日期", "设备", "工作内容"], ["2024-03-15", "P-1", "加油"]],
        领料=[["日期", "设备", "备件名称", "金额"], ["2024-03-14", "P-1", "密封", 10]],
    )
    assert [case.work_type for case in read(content, "log.xlsx").cases] == ["", "Preventive"]
