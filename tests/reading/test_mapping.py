from collections.abc import Callable
from datetime import datetime

import pytest

from graph.reading.headers import meanings
from graph.reading.logs import LogFile

Read = Callable[..., LogFile]

HEADERS = {
    "id": "AUFNR|WONUM|Ticket #|Record ID|W/O No.|work_order_no|WORKORDERNUMBER|工單號",
    "reported": "BscStartDate|Date of Failure|created_at|Date Opened|REPORTDATE|故障发生日期",
    "finished": "closedAt|ACTFINISH|维修完成时间",
    "asset": "EQUNR|ASSETNUM|Unit #|Elevator ID|Pump No|设备编号(Asset ID)|ＡＳＳＥＴ",
    "model": "Equipment Type|Equipment Model|Chiller Type|规格型号",
    "symptom": "Problem Description|Description of the Problem|Symptoms Observed|Call out reason"
    "|故障现象 Symptom|故障現象",
    "cause": "Root Cause|Cause of Failure|原因分析|本次故障原因",
    "repair": "Resolution Notes|Corrective Action|Description of Work Performed|处理结果|维修内容",
    "narrative": "分析及处理过程|Cause / Action|Problem & Solution|Technician Notes",
    "description": "KTEXT|Short text|OriginalShorttext|DESCRIPTION",
    "downtime_hours": "Downtime (min)|DowntimeMinutes|Hours Down|停机时长/分钟",
    "ignore": "Reported By|Repair Status|Supplier No|Time on site|报修人|是否解决|Resolved?",
}


def fields(log: LogFile) -> list[str]:
    return [column.field for column in log.sheets[0].columns]


@pytest.mark.parametrize(
    ("header", "field"), [(each, field) for field in HEADERS for each in HEADERS[field].split("|")]
)
def test_header_names_its_field(header: str, field: str) -> None:
    assert meanings(header)[0].field == field


def test_description_is_the_symptom_beside_a_repair_and_the_narrative_alone(read: Read) -> None:
    assert fields(read("Description,Action\npump leaks,new seal\n")) == ["symptom", "repair"]
    assert fields(read("WONUM,DESCRIPTION\n1001,pump leaks\n")) == ["id", "narrative"]


def test_lone_text_column_is_the_narrative_and_keeps_its_commas(read: Read) -> None:
    log = read("Problem\npump leaks, changed seal\nfan noisy, greased it\n")
    assert [case.narrative for case in log.cases] == ["pump leaks, changed seal", "fan noisy, greased it"]


def test_columns_for_one_text_are_joined_and_unknown_ones_kept(read: Read) -> None:
    (case,) = read("故障现象,处理措施,处理结果,维修人\n漏油,换密封,试车正常,老王\n").cases
    assert (case.repair, case.other) == ("换密封\n试车正常", (("维修人", "老王"),))


def test_unseen_headers_are_inferred_from_their_cells(read: Read) -> None:
    log = read(
        "Vorgang;Eingang;Schicht;Befund\n"
        "A-17;05.01.2024;früh;Pumpe tropft an der Welle und wurde abgedichtet\n"
        "A-18;16.01.2024;spät;Lüfter ist laut und das Lager wurde getauscht\n"
    )
    assert fields(log) == ["id", "reported", "", "narrative"]


def test_work_types_are_known_by_their_cells_and_a_cost_by_its_currency(read: Read) -> None:
    log = read("Flag,Problem,Action,Total £\nBreakdown,pump leaks,replaced seal,120\nPM,monthly service,greased,40\n")
    assert fields(log) == ["work_type", "symptom", "repair", "cost"]
    log = read("Category,Problem,Action\nLubrication,pump leaks,greased\nElectrical fault,fan stops,replaced fuse\n")
    assert fields(log)[0] == "category"


def test_file_without_a_header_loses_no_row(read: Read) -> None:
    log = read("2024-01-05,pump leaks at the shaft\n2024-01-06,fan is very noisy\n")
    assert [(case.row, case.narrative) for case in log.cases] == [
        (1, "pump leaks at the shaft"),
        (2, "fan is very noisy"),
    ]


def test_cells_decide_between_a_time_and_a_duration(read: Read) -> None:
    assert read("停机时间,故障现象\n2024-01-05 08:00,漏油\n").cases[0].reported == datetime(2024, 1, 5, 8)
    assert read("停机时间,故障现象\n1.5,漏油\n").cases[0].downtime_hours == 1.5


def test_row_number_is_the_id_only_when_there_is_no_other(read: Read) -> None:
    assert read("序号,故障现象\n1,漏油\n").cases[0].id == "1"
    (case,) = read("序号,工单号,故障现象\n1,WO-9,漏油\n").cases
    assert (case.id, case.other) == ("WO-9", ())


def test_name_beside_an_asset_number_is_the_asset_name(read: Read) -> None:
    (case,) = read("Equipment,Equipment ID,Problem,Fix\nFeed pump,P-1,leak,seal\n").cases
    assert (case.asset, case.asset_name) == ("P-1", "Feed pump")


def test_parts_of_the_cost_add_up_unless_there_is_a_total(read: Read) -> None:
    assert read("Problem,Labor Cost,Parts Cost\nleak,10,5\n").cases[0].cost == 15
    assert read("Problem,Labor Cost,Parts Cost,Total Cost\nleak,10,5,18\n").cases[0].cost == 18


def test_correction_wins_over_the_header(read: Read) -> None:
    (case,) = read(
        "Problem,Action,Notes\nleak,none needed,new seal\n", columns={"notes": "repair", "Action": "ignore"}
    ).cases
    assert (case.repair, case.other) == ("new seal", (("Action", "none needed"),))


def test_rows_without_text_count_and_rows_with_nothing_are_skipped(read: Read) -> None:
    log = read("WO,Asset,Problem,Cost\nW1,P-1,,40\nW2,,N/A,\nW3,P-2,leak,-\n")
    assert [case.id for case in log.cases] == ["W1", "W3"]
    assert [skip.row for skip in log.skips] == [3]


def test_repeated_id_keeps_every_different_row(read: Read) -> None:
    log = read("WO,Problem,Fix\nW1,leak,seal\nW1,leak,hose\nW1,leak,seal\n")
    assert [case.repair for case in log.cases] == ["seal", "hose"]
    assert [(skip.row, skip.text) for skip in log.skips] == [(4, "the same id and content as row 2")]


def test_second_description_of_a_sap_list_names_the_equipment(read: Read) -> None:
    (case,) = read("Order,Description,Equipment,Description\n4000123,Gland leaks,10001234,Feed pump\n").cases
    assert (case.narrative, case.asset_name) == ("Gland leaks", "Feed pump")


def test_row_of_header_words_in_the_body_is_not_the_header(read: Read) -> None:
    assert len(read("Type,Item,Comment\nRepair,Pump,Fault\nRepair,Fan,noisy bearing\n").cases) == 2


@pytest.mark.parametrize(
    ("headers", "row", "expected"),
    [
        (
            "Description,Activity text,Breakdown dur.,Unit",
            "film drifts,adjusted roller,1.5,H",
            "symptom,repair,downtime_hours,ignore",
        ),
        ("DESCRIPTION,FAILURECODE,PROBLEMCODE", "film drifts,PKG,STOPPED", "narrative,category,"),
        ("WONUM,DESCRIPTION,FAILURECODE,PROBLEMCODE", "1001,film drifts,PKG,F07", "id,narrative,category,code"),
        (
            "Short description,Configuration item,Resolution code,Resolution notes",
            "printer jams,PR-2,Solved (Permanently),replaced roller",
            "symptom,asset,ignore,repair",
        ),
    ],
    ids=["SAP", "Maximo", "Maximo with codes", "ServiceNow"],
)
def test_headers_that_depend_on_their_neighbours(read: Read, headers: str, row: str, expected: str) -> None:
    assert fields(read(f"{headers}\n{row}\n")) == expected.split(",")


def test_only_cells_marked_as_rich_text_lose_their_markup(read: Read) -> None:
    log = read(
        "WONUM,DESCRIPTION_LONGDESCRIPTION\n"
        "1001,<div>Gap &lt; 2 mm.<br />Reset <b>jaw</b>.&nbsp;</div><!-- RICH TEXT -->\n"
        "1002,Key <b> sticks &amp; repeats\n"
    )
    assert [case.narrative for case in log.cases] == ["Gap < 2 mm.\nReset jaw.", "Key <b> sticks &amp; repeats"]


def test_a_ditto_stands_for_the_cell_above(read: Read) -> None:
    log = read("设备,故障现象,处理措施\n1号机,封口不严,更换加热管\n〃,切刀不动,同上\n同上,色标不准,同上次一样清洁\n")
    assert [case.asset for case in log.cases] == ["1号机"] * 3
    assert [case.repair for case in log.cases] == ["更换加热管", "更换加热管", "同上次一样清洁"]


@pytest.mark.parametrize(
    ("header", "lines"),
    [
        ("记录\n", ["无法上网，水晶头松动，重新压接后恢复。", "打印机卡纸，搓纸轮磨损，更换后正常。"]),
        ("", ["The printer jams so I changed the roller.", "The laptop was slow and I added memory."]),
    ],
    ids=["unknown header", "no header"],
)
def test_the_first_sentence_is_not_taken_for_a_header(read: Read, header: str, lines: list[str]) -> None:
    assert [case.narrative for case in read(header + "\n".join(lines)).cases] == lines
