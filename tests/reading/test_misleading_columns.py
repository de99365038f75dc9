"""Columns whose header ends like a downtime, a cost or a date, and that hold something else."""

from datetime import UTC, datetime

import pytest

from nlu_models.errors import UserError

DAY = "2024-03-14"


def read_case(read, headers, cells, **options):
    return read(f"Problem,{headers}\npump leaks,{cells}\n", **options).cases[0]


@pytest.mark.parametrize(
    "header",
    [
        *("响应时长(分)", "到场用时", "运行时长(小时)", "等待备件时长", "故障间隔时长", "影响生产(吨)"),
        *("Travel Duration", "Approval delay", "Lost production (units)", "Number of stops", "Hours since last stop"),
    ],
)
def test_other_quantity_is_no_downtime(read, header):
    assert read_case(read, f"Date,{header}", f"{DAY},3").downtime_hours is None


@pytest.mark.parametrize(
    ("headers", "cells", "expected"),
    [
        ("等待时长,故障总时长", "0.2,1.5", 1.5),
        ("停机时长(含等待备件)", "1.5", 1.5),
        ("Offline Hours", "1.5", 1.5),
        ("Mins stopped", "90", 1.5),
        ("Date,Stopped,Running again", f"{DAY},08:00,09:30", 1.5),
        ("Date,Broke down,Back running", f"{DAY},08:00,09:30", 1.5),
        ("Date Out of Service,Date Back in Service", f"{DAY} 08:00,{DAY} 09:30", 1.5),
        ("停电时间,送电时间", f"{DAY} 08:00,{DAY} 09:30", 1.5),
        ("Reported,Downtime Start,Downtime End,Closed", f"{DAY} 07:00,{DAY} 08:00,{DAY} 09:30,{DAY} 17:00", 1.5),
        ("Reported,Completed,Machine Down,Machine Up", f"{DAY} 07:00,{DAY} 17:00,{DAY} 08:00,{DAY} 09:30", 1.5),
        ("报修时间,停机时间,开机时间,验收时间", f"{DAY} 08:10,{DAY} 08:00,{DAY} 09:30,{DAY} 17:00", 1.5),
        ("故障发生时间,故障排除时间", f"{DAY} 08:00,{DAY} 09:30", 1.5),
        ("报修时间,修复时间,是否停机,响应时长(分)", f"{DAY} 08:00,{DAY} 09:30,是,15", 1.5),
        ("报修时间,修复时间,是否停机", f"{DAY} 08:00,{DAY} 09:30,否", 0),
        ("Reported,Closed,Machine stopped?", f"{DAY} 08:00,2024-03-20 09:30,Yes", None),
    ],
)
def test_downtime_is_that_of_the_stop(read, headers, cells, expected):
    assert read_case(read, headers, cells).downtime_hours == expected


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("Labor Cost,Direct Purchase Cost", "100,50"),
        ("Total Time Cost,Total Parts Cost", "100,50"),
        ("Labour cost,Parts", "100.00,50.00"),
        ("Acquisition Cost,Labor Cost,Parts Cost", "90000,100,50"),
        ("Life to date cost,Labor Cost,Parts Cost", "90000,100,50"),
        ("设备价值(元),人工(元),材料(元)", "90000,100,50"),
        ("价税合计", "150"),
        ("金额,税额,价税合计", "130,20,150"),
        ("不含税金额,税额,含税金额", "130,20,150"),
        ("Cost excl. tax,Cost incl. tax", "130,150"),
    ],
)
def test_cost_is_that_of_the_job(read, headers, cells):
    assert read_case(read, headers, cells).cost == 150


def test_amount_that_is_constant_per_asset_is_no_cost(read):
    rows = "".join(f"leak,P-{index % 3},{5000 + index % 3},{100 + index}\n" for index in range(6))
    assert read(f"Problem,Asset,Insured Cost,Parts Cost\n{rows}").cases[0].cost == 100


def test_replacement_cost_that_varies_for_an_asset_is_the_cost(read):
    assert read("Problem,Asset,Replacement Cost\nleak,P-1,40\nnoise,P-1,75\n").cases[0].cost == 40


def test_unexplained_cost_beside_labour_and_parts_stops_the_import(read):
    headers, cells = "Quality Cost,Labor Cost,Parts Cost", "900,100,50"
    with pytest.raises(UserError, match='column "Quality Cost" could be the total cost'):
        read_case(read, headers, cells)
    assert read_case(read, headers, cells, columns={"Quality Cost": "ignore"}).cost == 150


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("Created on,Estimated Time,Total Time", f"{DAY} 08:00,01:00:00,02:00:00"),
        ("Created on,Labor Time", f"{DAY} 08:00,02:00"),
        ("启用日期,接报时间", f"2019-01-15,{DAY} 08:00"),
        ("Warranty Expiry Date,Visit Date", f"2029-01-15,{DAY} 08:00"),
        ("Date Out of Service,Date Back in Service", f"{DAY} 08:00,{DAY} 09:30"),
        ("REPORTDATE", f"{DAY}T03:00:00-05:00"),
        ("REPORTDATE", f"{DAY} 03:00:00-05:00"),
    ],
)
def test_reported_time_is_that_of_the_fault(read, headers, cells):
    assert read_case(read, headers, cells, zone=UTC).reported == datetime(2024, 3, 14, 8)


def test_date_that_is_constant_per_asset_is_not_reported(read):
    rows = "".join(f"leak,P-{index % 2},2019-01-1{index % 2},2024-03-1{index}\n" for index in range(6))
    assert read(f"Problem,Asset,Handover Date,Visit Date\n{rows}").cases[0].reported == datetime(2024, 3, 10)


def test_names_of_machines_under_an_unknown_header_are_assets(read):
    rows = "Ann,Feed pump,leak\nBob,Air compressor 2,noise\nAnn,Big Bertha,jam\n" * 2
    assert read(f"Initials,Kit,Problem\n{rows}").cases[2].asset_id == "Big Bertha"


@pytest.mark.parametrize(
    ("headers", "rows", "expected"),
    [
        ("Mechanical downtime (min),Electrical downtime (min)", ["120,", ",180"], [2, 3]),
        ("待料停机(h),维修停机(h),停机合计(h)", ["1,1,2", "0,3,3"], [2, 3]),
        ("Waiting downtime (h),Repair downtime (h),Machine downtime (h)", ["1,1,2", "0,3,3"], [2, 3]),
        ("Downtime %,Downtime hrs", ["8.3,2", "12.5,3"], [2, 3]),
    ],
)
def test_several_downtime_columns(read, headers, rows, expected):
    log = read("\n".join([f"Problem,{headers}", *(f"leak,{row}" for row in rows)]))
    assert [case.downtime_hours for case in log.cases] == expected


def test_downtimes_that_differ_stop_the_import(read):
    headers, cells = "白班停机(分钟),夜班停机(分钟)", "60,120"
    with pytest.raises(UserError, match="could both be the downtime"):
        read_case(read, headers, cells)
    assert (
        read_case(read, headers, cells, columns=dict.fromkeys(headers.split(","), "downtime_hours")).downtime_hours == 3
    )


@pytest.mark.parametrize(
    ("headers", "cells"),
    [("数量,单价,工时费", "2,50,50"), ("Unit Price,Qty", "50,3"), ("Qty,Unit Cost,Cost", "2,50,150")],
)
def test_unit_price_counts_only_without_an_amount(read, headers, cells):
    assert read_case(read, f"Parts Used,{headers}", f"seal,{cells}").cost == 150


def test_unit_price_without_spare_parts_is_no_cost(read):
    assert read_case(read, "设备名称,数量,单价", "车床,1,120000").cost is None


def test_parent_asset_is_not_the_asset(read):
    case = read("Task Name,Asset Name,Parent Asset,Completion Notes\nBelt torn,Filler,Line 1,Replaced belt\n").cases[0]
    assert (case.asset_id, case.symptom) == ("Filler", "Belt torn")


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [("维修方式", ["自修", "厂家维保"], ["", ""]), ("Recurring Schedule", ["", "Every 1 week"], ["", "Preventive"])],
)
def test_work_type_by_cells(read, header, cells, expected):
    log = read("\n".join([f"Problem,{header}", *(f"bearing,{cell}" for cell in cells)]))
    assert [case.work_type for case in log.cases] == expected


def read_cases(read, headers, rows, **options):
    lines = [f"2024-03-{13 + index},P-{index % 2},leak {index},{row}" for index, row in enumerate(rows)]
    return read("\n".join([f"Date,Asset,Problem,{headers}", *lines]), **options).cases


@pytest.mark.parametrize("rows", [["1,3.5", "0,0", "1,2"], ["1,3.5", "1,0", "1,2"] * 3])
@pytest.mark.parametrize("headers", ["DOWNTIME,Downtime Hours", "downtime,downtimehrs"])
def test_stop_flag_beside_hours_is_not_the_downtime(read, headers, rows):
    assert [case.downtime_hours for case in read_cases(read, headers, rows)[:3]] == [3.5, 0, 2]


def test_downtime_of_only_ones_stops_the_import(read):
    with pytest.raises(UserError, match='column "DOWNTIME" could mean "yes" or one hour'):
        read_cases(read, "DOWNTIME", ["1"] * 8)
    assert read_cases(read, "DOWNTIME", ["1"] * 8, columns={"DOWNTIME": "downtime_hours"})[0].downtime_hours == 1
    assert read_cases(read, "Downtime (h)", ["1"] * 8)[0].downtime_hours == 1


@pytest.mark.parametrize(
    "totals",
    [[2, 5, 6, 10, 13], [102, 105, 106, 110, 113], [13, 11, 8, 7, 3], [2, 3, 3, 7, 6]],
    ids=["ascending", "opening balance", "newest first", "per asset"],
)
@pytest.mark.parametrize(
    ("headers", "field"), [("Cost,Total Cost", "cost"), ("Downtime hrs,Total downtime hrs", "downtime_hours")]
)
def test_running_total_is_not_used(read, headers, field, totals):
    expected = [2, 3, 1, 4, 3]
    cases = read_cases(read, headers, [f"{amount},{total}" for amount, total in zip(expected, totals, strict=True)])
    assert [getattr(case, field) for case in cases] == expected


def test_running_total_of_several_costs_is_not_used(read):
    rows = ["20,10,30", "30,10,70", "15,10,95", "40,10,145"]
    assert [case.cost for case in read_cases(read, "Parts cost,Labour cost,Total", rows)] == [30, 40, 25, 50]


def test_total_that_is_constant_per_asset_stops_the_import(read):
    rows = [f"{20 + index},{3000 + index % 2}" for index in range(6)]
    with pytest.raises(UserError, match='column "Total Cost" has one value for each asset'):
        read_cases(read, "Cost,Total Cost", rows)
    assert read_cases(read, "Cost,Total Cost", rows, columns={"Total Cost": "ignore"})[0].cost == 20


@pytest.mark.parametrize(
    ("headers", "cells", "expected"),
    [
        ("Qty,Unit price,Amount,Labour cost", "2,50,100,30", 130),
        ("数量,单价,金额,外委费用", "2,50,100,30", 130),
        ("数量,单价,金额,人工费,合计", "2,50,100,30,130", 130),
        ("Qty,Unit price,Amount,Labour cost", "2,50,130,30", 130),
    ],
)
def test_price_times_quantity_is_only_the_cost_of_parts(read, headers, cells, expected):
    assert read_case(read, headers, cells).cost == expected


def test_whole_numbers_before_a_currency_column_are_amounts(read):
    rows = ["120,USD", "85,USD", "1400,USD"]
    assert [case.cost for case in read_cases(read, "GKSTI,WAERS", rows)] == [120, 85, 1400]
    with pytest.raises(UserError, match='"GKSTP" and "GKSTI" could both be the cost'):
        read_cases(read, "GKSTP,GKSTI,WAERS", [f"1{row.split(',')[0]},{row}" for row in rows])


@pytest.mark.parametrize(
    ("headers", "rows", "expected"),
    [
        ("PMNUM", ["1001", "", "000000"], ["Preventive", "", ""]),
        ("Type,PM", ["PRODUCTION,PM-101", "PRODUCTION,"], ["Preventive", ""]),
        ("Work Type,PMNUM", ["CM,1001", "CM,"], ["CM", "CM"]),
        ("Order Type,Maintenance Plan", ["PM03,1001", "PM01,"], ["PM03", "PM01"]),
        ("PM", ["Ann", ""], ["", ""]),
    ],
)
def test_maintenance_plan_marks_preventive_work_without_work_types(read, headers, rows, expected):
    assert [case.work_type for case in read_cases(read, headers, rows)] == expected


def test_short_failure_reports_under_a_vague_header_are_symptoms(read):
    rows = "Ann Lee,Bearing noise,Replaced bearing\nBob Ray,Seal leaking,Replaced seal\n" * 2
    assert read(f"Crew,Job,Action\n{rows}").cases[0].symptom == "Bearing noise"
