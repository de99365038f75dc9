"""Columns and status values that could change a figure are read, named in a warning, or stop the import."""

import re

import pytest

from graph.order_status import get_order_status
from graph.reading.corrections import check_used, parse_corrections
from nlu_models.errors import UserError


def build_log(headers, rows):
    lines = (f"2024-03-{14 + index},P-{index},pump leaks,{row}" for index, row in enumerate(rows.split("|")))
    return "\n".join([f"Date,Asset,Problem,{headers}", *lines, ""])


def parse_options(message):
    return parse_corrections(re.findall(r'--map "([^"]+)"', message))


def get_warnings(log):
    return " ".join(log.sheets[0].warnings)


def list_cancelled(log):
    return [get_order_status(case) == "cancelled" for case in log.cases]


@pytest.mark.parametrize(
    ("headers", "rows", "expected"),
    [
        ("Materials cost,Wages", "50,100|20,60", [150, 80]),
        ("Labour,Parts", "100,50|60,20", [150, 80]),
        ("人工,材料", "100,50|60,20", [150, 80]),
        ("Labour,Parts cost", "100.00,50|60.00,20", [150, 80]),
        ("Labour,Parts cost", "1.5,50|2,20", [50, 20]),
        ("Labour,Parts", "1.5,2|2,1", [None, None]),
        ("Net,VAT,Gross", "100,20,120|50,10,60", [120, 60]),
        ("Subtotal,Tax,Total", "100,20,120|50,10,60", [120, 60]),
        ("Parts cost,VAT", "100,20|50,20|10,20", [100, 50, 10]),
        ("Material,Labour cost", "40012,50|40013,60", [50, 60]),
        ("Net,VAT", "100,20|50,10", [120, 60]),
        ("Labour,Parts,Net,VAT,Gross", "60,40,100,20,120|30,20,50,10,60", [120, 60]),
        ("Gross,Tare,Net", "120,20,100|60,10,50", [None, None]),
        ("买件花了,师傅工钱", "50元,100元|20元,60元", [150, 80]),
        ("维修费,其中配件费", "150,50|80,20", [150, 80]),
        ("维修费,配件费", "150,50|20,20", [150, 20]),
        ("TotSum (plan),TotSum (actual)", "500,150|500,80", [150, 80]),
    ],
)
def test_costs_without_a_word_for_cost(read, headers, rows, expected):
    assert [case.cost for case in read(build_log(headers, rows)).cases] == expected


@pytest.mark.parametrize(
    ("headers", "rows", "expected"),
    [
        ("维修费,配件费", "150,50|80,20", [[150, 80], [200, 100]]),
        ("维修费用,配件费用", "150,50|80,20", [[150, 80], [200, 100]]),
        ("Labour,Parts cost", "90,50|30,20", [[140, 50], [50, 20]]),
    ],
)
def test_ambiguous_cost_stops_the_import_and_each_answer_works(read, headers, rows, expected):
    with pytest.raises(UserError, match=headers.split(",")[0]) as error:
        read(build_log(headers, rows))
    answers = [parse_options(part) for part in str(error.value).split(". ") if "--map" in part]
    logs = [read(build_log(headers, rows), columns=answer) for answer in answers]
    assert [[case.cost for case in log.cases] for log in logs] == expected
    assert not any(map(get_warnings, logs))


@pytest.mark.parametrize(
    ("headers", "rows"),
    [
        ("Time stopped,Time started", "08:00,09:30|23:30,00:30"),
        ("Time off,Time on", "08:00,09:30|23:30,00:30"),
        ("Off at,Back on", "08:00,09:30|23:30,00:30"),
        ("几点停,几点开", "08:00,09:30|23:30,00:30"),
        ("停线开始,复线时间", "2024-03-14 08:00,2024-03-14 09:30|2024-03-15 23:30,2024-03-16 00:30"),
        ("Off-hire (h)", "1.5|1"),
    ],
)
def test_stop_and_restart_give_the_downtime(read, headers, rows):
    assert [case.downtime_hours for case in read(build_log(headers, rows)).cases] == [1.5, 1]


@pytest.mark.parametrize(
    ("headers", "rows", "field", "expected"),
    [
        ("Parts cost,Scaffolding", "50,100|20,60", "cost", [150, 80]),
        ("Repair cost,Parts cost", "150,50|80,20", "cost", [200, 100]),
        ("Labour cost,Parts", "50,1200|20,3400", "cost", [1250, 3420]),
        ("Rigging", "12.50|8.00", "cost", [12.5, 8]),
        ("Standing (min)", "90|60", "downtime_hours", [1.5, 1]),
        ("Tripped,Reset", "08:00,09:30|23:30,00:30", "downtime_hours", [1.5, 1]),
        (
            "Closed,Tripped,Reset",
            "2024-03-20 10:00,2024-03-14 08:00,2024-03-14 09:30|2024-03-20 11:00,2024-03-15 23:30,2024-03-16 00:30",
            "downtime_hours",
            [1.5, 1],
        ),
        ("Called,Closed", "08:00,09:30|23:30,00:30", "downtime_hours", [1.5, 1]),
    ],
)
def test_unused_column_is_named_with_the_options_that_use_it(read, headers, rows, field, expected):
    warning = get_warnings(read(build_log(headers, rows)))
    assert headers.split(",")[-1] in warning
    log = read(build_log(headers, rows), columns=parse_options(warning.partition("If not")[0]))
    assert [getattr(case, field) for case in log.cases] == expected
    assert not get_warnings(log)


def test_understood_columns_give_no_warning(read):
    headers = "Cost,Estimated cost,Odometer,Man hours,Priority,Downtime cost,Status,Cancelled?"
    assert not get_warnings(read(build_log(headers, "50,80,88000,2,1,900,Closed,No|20,90,91000,3,2,450,Open,No")))


def test_unknown_status_is_named_until_a_correction_settles_it(read):
    content = build_log("Status", "Closed|Binned|Parked|Rejected")
    assert '"Binned" (1), "Parked" (1)' in get_warnings(read(content))
    assert '"Rejected=counted"' in get_warnings(read(content))
    corrections = parse_corrections(["binned=cancelled", "Parked=counted", "Rejected=counted"])
    log = read(content, columns=corrections)
    check_used(corrections, [log])
    assert list_cancelled(log) == [False, True, False, False]
    assert not get_warnings(log)
    with pytest.raises(UserError, match='no status value "Bined"'):
        check_used({"Bined": "cancelled"}, [log])


@pytest.mark.parametrize(("header", "rows"), [("验收", "合格|取消"), ("处理结果", "正常|科室撤单")])
def test_outcome_column_cancels_a_row(read, header, rows):
    assert list_cancelled(read(build_log(header, rows))) == [False, True]


def test_cancellation_in_another_column_is_named(read):
    content = build_log("Flight", "On time|Cancelled")
    assert list_cancelled(read(content)) == [False, False]
    assert list_cancelled(read(content, columns=parse_options(get_warnings(read(content))))) == [False, True]
