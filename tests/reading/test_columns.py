"""Columns whose field, unit or use is decided by their cells and by the columns beside them."""

from datetime import datetime

import pytest

from graph.order_status import get_order_status
from nlu_models.errors import UserError

DAY = "2024-03-14"


def get_values(log, name):
    return [getattr(case, name) for case in log.cases]


@pytest.mark.parametrize(
    ("headers", "cells", "expected"),
    [
        ("Date,Time down,Time up", f"{DAY},23:30,01:00", 1.5),
        ("Date,Stop time,Restart time", f"{DAY},02:00,03:30", 1.5),
        ("Date,Start Time,Stop Time,Downtime (min)", f"{DAY},08:00,09:30,90", 1.5),
        ("Date,Stop,Start", f"{DAY},23:00,00:30", 1.5),
        ("failure_start,failure_end", f"{DAY}T08:00,{DAY}T09:30", 1.5),
        ("Total B/D Time (Min)", "90", 1.5),
        ("日期,时间", f"{DAY},90分钟", 1.5),
        ("Date,Downtime Start,Downtime End", f"{DAY},08:00,09:30", 1.5),
        ("Down Time,Up Time", f"{DAY} 22:00,2024-03-15 01:00", 3),
        ("报修时间,停机时间,恢复时间", f"{DAY} 08:20,08:00,09:30", 1.5),
        ("日期,停机时间,开机时间", f"{DAY},14:00,15:30", 1.5),
        ("日期,停机时间", f"{DAY},14:00-15:30", 1.5),
        ("日期,停机时间,停机时长", f"{DAY},14:00,1.5", 1.5),
        ("Date,Start,End,Down Time", f"{DAY},08:00,09:30,1:30", 1.5),
        ("Date,Downtime", f"{DAY},14:30", 14.5),
        ("Date,Down Time", f"{DAY},1:30", 1.5),
        ("Reported,Closed", f"{DAY} 08:00,2024-03-20 09:30", None),
        ("Repair Time (h),Total Downtime (h)", "1,1.5", 1.5),
        ("Estimated Downtime,Actual Downtime", "4,1.5", 1.5),
        ("计划停机时间,非计划停机时间", "4,1.5", 1.5),
        ("维修时长,设备停机时长", "1,1.5", 1.5),
        ("Downtime (h),Downtime (min)", "1,30", 1.5),
        ("Downtime (h),Downtime (min)", "1.5,90", 1.5),
        ("Breakdown dur.,Unit", "90,MIN", 1.5),
        ("Reported,Completed,Downtime", f"{DAY} 08:00,{DAY} 09:30,90", 1.5),
        ("停歇台时", "1.5", 1.5),
        ("How long was it stopped?", "90 min", 1.5),
        ("Ausfalldauer,Einheit", "90,MIN", 1.5),
        ("Stillstand", "90 min", 1.5),
        ("Labour,Response", "90 min,5 min", None),
        ("Date,Downtime", f"{DAY},1900/1/1 6:00", 30),
    ],
)
def test_downtime(read, headers, cells, expected):
    assert get_values(read(f"Problem,{headers}\npump leaks,{cells}\n"), "downtime_hours") == [expected]


def test_column_of_zeros_and_ones_is_no_downtime(read):
    log = read("Problem,DOWNTIME\n" + "leak,1\nnoise,0\njam,1\n" * 2)
    assert set(get_values(log, "downtime_hours")) == {None}


def test_clock_that_could_be_a_duration_stops_the_import(read):
    content = f"日期,故障现象,停机时间\n{DAY},漏油,14:30\n"
    with pytest.raises(UserError, match=r'"14:30" in column "停机时间".*--map "停机时间=reported"'):
        read(content)
    assert read(content, columns={"停机时间": "reported"}).cases[0].reported == datetime(2024, 3, 14, 14, 30)
    assert read(content, columns={"停机时间": "downtime_hours"}).cases[0].downtime_hours == 14.5


def test_round_numbers_without_a_unit_stop_the_import(read):
    content = "Problem,Downtime\nleak,30\nnoise,45\njam,120\n"
    with pytest.raises(UserError, match=r'column "Downtime" could be minutes or hours.*Downtime=downtime_minutes'):
        read(content)
    assert get_values(read(content, columns={"Downtime": "downtime_minutes"}), "downtime_hours") == [0.5, 0.75, 2]
    assert get_values(read(content, columns={"Downtime": "downtime_hours"}), "downtime_hours") == [30, 45, 120]


@pytest.mark.parametrize(
    ("headers", "cells", "expected"),
    [
        ("Labour (£),Parts (£)", "10,100", 110),
        ("Labor Cost,Parts Cost,Other Cost", "10,100,5", 115),
        ("Labor Cost,Parts Cost,Downtime Cost", "10,100,5000", 110),
        ("Parts Subtotal,Labor Subtotal,Tax,Total", "100,10,5,115", 115),
        ("Labour,Materials,Total", "10,100,110", 110),
        ("Cost - Labour,Cost - Parts", "10,100", 110),
        ("Total Estimated Cost,Actual Cost", "500,110", 110),
        ("Qty,Unit Cost,Line Cost", "2,55,110", 110),
        ("TotSum (plan),TotSum (actual),Crcy", "500.00,110.00,USD", 110),
        ("人工费,材料费,外协费", "10,100,5", 115),
        ("Labor $,Parts $,Sublet $,Supplies $", "10,20,500,5", 535),
        ("维修费,配件费", "10,100", 110),
        ("维修费用,配件费", "110,100", 110),
        ("停机损失(元),设备原值(万元),维修费用(元)", "5000,12,110", 110),
        ("Labor Cost,Total Cost", "10,0", 0),
        ("Outlay", "$110", 110),
    ],
)
def test_cost(read, headers, cells, expected):
    assert get_values(read(f"Problem,{headers}\npump leaks,{cells}\n"), "cost") == [expected]


def test_mostly_zero_cost_column_is_no_flag(read):
    log = read("DESCRIPTION,ACTLABCOST,ACTSERVCOST\n" + "leak,10,0\n" * 15 + "noise,10,99.5\n")
    assert sum(get_values(log, "cost")) == 259.5


def test_two_totals_that_differ_stop_the_import(read):
    content = "Problem,Cost (USD),Cost (EUR)\nleak,110,100\n"
    with pytest.raises(UserError, match=r'"Cost \(USD\)" and "Cost \(EUR\)" could both be the cost'):
        read(content)
    assert get_values(read(content, columns={"Cost (EUR)": "cost"}), "cost") == [100]


def test_costs_in_several_currencies_stop_the_import(read):
    for content in ("Problem,Cost,Currency\nleak,10,USD\nnoise,20,EUR\n", "Problem,Cost\nleak,$10\nnoise,20 €\n"):
        with pytest.raises(UserError, match=r'column "Cost" has amounts in several currencies'):
            read(content)
        assert get_values(read(content, columns={"Cost": "cost"}), "cost") == [10, 20]


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("Basic start date,Created On", f"2024-04-02,{DAY} 08:30"),
        ("Target Start,Reported Date", f"2024-04-02,{DAY} 08:30"),
        ("Date,Date Entered", f"{DAY} 08:30,2024-04-02"),
        ("日期,停机开始", f"{DAY},{DAY} 08:30"),
        ("维修日期,提报时间", f"2024-04-02,{DAY} 08:30"),
        ("Notif. date,Notif. time,Malfunct. start,Start Malfn (T)", f"2024-04-02,11:00,{DAY},08:30"),
        ("Date,Time,Date Closed,Time", f"{DAY},08:30,2024-04-02,11:00"),
    ],
)
def test_reported_time(read, headers, cells):
    assert get_values(read(f"Problem,{headers}\npump leaks,{cells}\n"), "reported") == [datetime(2024, 3, 14, 8, 30)]


def test_blank_reported_time_falls_back_to_the_next_date_column(read):
    log = read(f"Description,Malfunction start,Notification date\nleak,{DAY},2024-03-15\nnoise,,2024-03-20\n")
    assert [time.day for time in get_values(log, "reported")] == [14, 20]


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Preventive", ("TRUE", "FALSE"), ["Preventive", "Corrective"]),
        ("Planned?", ("Y", "N"), ["Preventive", "Corrective"]),
        ("is_pm", ("1", "0"), ["Preventive", "Corrective"]),
        ("是否计划维修", ("是", "否"), ["Preventive", "Corrective"]),
        ("保养", ("√", ""), ["Preventive", "Corrective"]),
        ("Unplanned", ("No", "Yes"), ["Preventive", "Corrective"]),
        ("类别", ("□维修 ☑保养", "☑维修 □保养"), ["保养", "维修"]),
        ("故障类别", ("保养", "电气"), ["保养", ""]),
        ("Inspected", ("Yes", "No"), ["", ""]),
        ("Breakdown", ("", "X"), ["", ""]),
    ],
)
def test_work_type(read, header, cells, expected):
    log = read(f"Description,{header}\nfilter,{cells[0]}\nbearing,{cells[1]}\n")
    assert get_values(log, "work_type") == expected


@pytest.mark.parametrize(
    ("text", "is_preventive"),
    [
        *(
            (text, True)
            for text in ("PM - blades", "Annual gearbox oil change", "500 HR SERVICE", "例行保养", "月保养")
        ),
        *(
            (text, False)
            for text in ("PM shift: belt off", "Weekly check found a leak", "Overdue for PM", "保养后异响")
        ),
        *(
            (text, True)
            for text in ("Weekly check: no leaks", "Annual inspection: replaced worn belts", "点检，无异常")
        ),
        *(
            (text, False)
            for text in ("Daily check: oil low", "点检，轴承异响", "周边漏水更换密封", "计划外停机更换轴承")
        ),
    ],
)
def test_text_names_preventive_work_in_a_log_without_work_types(read, text, is_preventive):
    assert read(f"Problem,Action\n{text},done\n").cases[0].work_type == ("Preventive" if is_preventive else "")
    assert read(f"Type,Problem,Action\nRepair,{text},done\n").cases[0].work_type == "Repair"


@pytest.mark.parametrize(
    ("action", "remark", "expected"),
    [
        ("VOID - wrong machine", "", "cancelled"),
        ("取消，不用换了", "", "cancelled"),
        ("", "看错了，此条作废", "cancelled"),
        ("Cancelled the alarm and restarted", "", None),
        ("取消报警后正常", "旧件作废处理", None),
    ],
)
def test_text_cancels_a_row_in_a_log_without_statuses(read, action, remark, expected):
    assert get_order_status(read(f"Problem,Action,Remarks\nleak,{action},{remark}\n").cases[0]) == expected


def test_statuses_under_a_repair_header_are_no_repairs(read):
    log = read("故障现象,处理措施,处理结果\n漏油,换密封,已修复\n异响,,已取消\n")
    assert [(case.repair, get_order_status(case)) for case in log.cases] == [("换密封", "finished"), ("", "cancelled")]


@pytest.mark.parametrize(
    ("headers", "rows", "expected"),
    [
        ("Extruder ID", ["E1", "E2", "E1"], ["E1", "E2", "E1"]),
        ("注塑机号", ["Z1", "Z2", "Z3"], ["Z1", "Z2", "Z3"]),
        ("Permit No", ["P1", "P2", "P1"], ["", "", ""]),
        ("设备名称,统一编号", ["车床,04-8", "磨床,37-5", "车床,04-8"], ["04-8", "37-5", "04-8"]),
        ("资产编码,机台号", ["040200038,ZS-1"], ["ZS-1"]),
        ("Vehicle Name,Meter Unit", ["T-230,mi", "FL-3,hr"], ["T-230", "FL-3"]),
        ("Assets", ["Filler (A112)", "Labeler (A118)"], ["A112", "A118"]),
        ("Asset", ["P-101 - Feed pump", "P-102 - Feed pump"], ["P-101", "P-102"]),
        ("Asset", ["Filler (L2)", "Labeler (L2)"], ["Filler (L2)", "Labeler (L2)"]),
        ("Which machine?", ["Saw"], ["Saw"]),
    ],
)
def test_asset(read, headers, rows, expected):
    body = "".join(f"W{number},{DAY},leak,{row}\n" for number, row in enumerate(rows))
    assert get_values(read(f"WO,Date,Problem,{headers}\n{body}"), "asset_id") == expected


def test_headers_that_are_questions(read):
    (case,) = read(f"日期,啥毛病,怎么修的,停了多久,谁修的\n{DAY},漏油,换密封,半小时,老王\n").cases
    assert (case.symptom, case.repair, case.downtime_hours) == ("漏油", "换密封", 0.5)
    (case,) = read("What is the problem?,What did you do?,Is it safe now?\nleak,new seal,Yes\n").cases
    assert (case.symptom, case.repair) == ("leak", "new seal")


def test_rating_and_generated_title_are_not_symptoms(read):
    rows = "".join(
        f"Request by Ann,noise at bearing {number},{('Minor', 'Major')[number % 2]},greased\n" for number in range(8)
    )
    assert read(f"Title,Problem,Safety Issue,Action\n{rows}").cases[0].symptom == "noise at bearing 0"


def test_unique_codes_in_the_first_column_of_a_dated_log_are_ids(read):
    log = read(f"Code,Date,Description\n2108,{DAY},leak\n2119,{DAY},noise\n")
    assert (get_values(log, "id"), get_values(log, "code")) == (["2108", "2119"], ["", ""])


@pytest.mark.parametrize("header", ["费用说明", "价格说明", "Cost description", "Price details", "Invoice notes"])
def test_text_about_money_is_no_text_field(read, header):
    (case,) = read(f"Problem,{header}\nleak,new bearing for $987 paid to the vendor\n").cases
    assert (case.symptom + case.narrative, case.other) == (
        "leak",
        ((header, "new bearing for $987 paid to the vendor"),),
    )


def test_trades_under_a_type_header_are_categories(read):
    log = read("Fault,Type,Fix\nleak,Hydraulic,seal\ndead,Electrical,fuse\n")
    assert [(case.category, case.work_type) for case in log.cases] == [("Hydraulic", ""), ("Electrical", "")]
