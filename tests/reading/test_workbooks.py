import io
import zipfile
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
import xlwt

from graph.reading.logs import LogFile
from nlu_models.errors import UserError

Read = Callable[..., LogFile]


def workbook(merges: Sequence[str] = (), **sheets: list[list[object]]) -> bytes:
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merges:
            sheet.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_typed_cells(read: Read) -> None:
    rows: list[list[object]] = [
        ["Order", "Date", "Time", "Asset", "Problem", "Downtime", "Cost"],
        [4000123.0, date(2024, 1, 2), time(8, 30), 17.0, "leak", timedelta(hours=26, minutes=30), 1.234],
        [4000124.0, 45294, time(9), 18, "noise", 2, "#N/A"],
    ]
    first, second = read(workbook(Log=rows), "log.xlsx").cases
    assert (first.id, first.asset, first.downtime_hours, first.cost) == ("4000123", "17", 26.5, 1.234)
    assert (first.reported, second.reported) == (datetime(2024, 1, 2, 8, 30), datetime(2024, 1, 3, 9))


def test_title_two_tier_header_and_merged_cells(read: Read) -> None:
    rows: list[list[object]] = [
        [],
        ["2024年维修记录"],
        ["设备编号", "故障", None, "停机时长(分钟)"],
        [None, "现象", "原因", None],
        ["VM-01", "异响", "轴承磨损", 30],
        [None, "漏油", "密封老化", 60],
    ]
    log = read(workbook(["A2:D2", "A3:A4", "B3:C3", "D3:D4", "A5:A6"], Log=rows), "log.xlsx")
    assert [(case.row, case.asset, case.symptom, case.cause, case.downtime_hours) for case in log.cases] == [
        (5, "VM-01", "异响", "轴承磨损", 0.5),
        (6, "VM-01", "漏油", "密封老化", 1.0),
    ]


def test_merged_cost_and_downtime_count_once(read: Read) -> None:
    rows: list[list[object]] = [["Asset", "Problem", "Cost"], ["P-1", "leak", 100], [None, "noise", None]]
    log = read(workbook(["A2:A3", "C2:C3"], Log=rows), "log.xlsx")
    assert [(case.asset, case.cost) for case in log.cases] == [("P-1", 100), ("P-1", None)]


def test_tall_merged_row_is_one_case(read: Read) -> None:
    rows: list[list[object]] = [["Asset", "Problem"], ["P-1", "leak"], [], ["P-2", "noise"]]
    assert [case.row for case in read(workbook(["A2:A3", "B2:B3"], Log=rows), "log.xlsx").cases] == [2, 4]


def test_each_sheet_is_read_for_what_it_is(read: Read) -> None:
    content = workbook(
        Help=[["How to fill in this workbook"], ["Write one line for each job that you do."]],
        Jan=[["Problem", "Fix"], ["leak", "seal"]],
        Feb=[["Fix", "Problem"], ["belt", "squeal"]],
        Assets=[["Asset", "Description", "Install date"], ["P-1", "Feed pump for the boiler", date(2020, 1, 1)]],
        Codes=[["Code", "Meaning"], ["E1", "overload"]],
        Empty=[],
    )
    log = read(content, "plant.xlsx")
    assert [sheet.kind for sheet in log.sheets] == ["other", "cases", "cases", "other", "codes"]
    assert [(case.label, case.symptom) for case in log.cases] == [("plant[Jan]:2", "leak"), ("plant[Feb]:2", "squeal")]


def test_xls_and_text_named_xls(read: Read) -> None:
    book = xlwt.Workbook()
    sheet = book.add_sheet("Log")
    for column, header in enumerate(["设备编号", "日期", "故障现象"]):
        sheet.write(0, column, header)
    sheet.write_merge(1, 2, 0, 0, 101)
    for row, symptom in enumerate(["异响", "漏油"], 1):
        sheet.write(row, 1, date(2024, 1, row), xlwt.easyxf(num_format_str="D/M/YY"))
        sheet.write(row, 2, symptom)
    book.save(file := io.BytesIO())
    text = "设备编号\t日期\t故障现象\n101\t2024-01-01\t异响\n101\t2024-01-02\t漏油\n"
    assert read(file.getvalue(), "log.xls").cases == read(text, "text.xls").cases


@pytest.mark.parametrize(("cell", "refused"), [("XFD1048576", True), ("Z1048576", True), ("B60000", False)])
def test_stray_cell_far_from_the_table(read: Read, cell: str, refused: bool) -> None:
    book = openpyxl.load_workbook(io.BytesIO(workbook(Log=[["Problem", "Fix"], ["leak", "seal"]])))
    book["Log"][cell] = " "
    book.save(file := io.BytesIO())
    if refused:
        with pytest.raises(UserError, match=r"row 1,048,576.*stray cell"):
            read(file.getvalue(), "log.xlsx")
    else:
        assert len(read(file.getvalue(), "log.xlsx").cases) == 1


def test_workbook_that_unpacks_out_of_all_proportion(read: Read) -> None:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * (60 << 20))
    with pytest.raises(UserError, match="unpacks to 60 MB"):
        read(file.getvalue(), "log.xlsx")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "damaged"),
        (workbook(Log=[["Problem"], ["leak"]])[:-300], "damaged"),
        (workbook(Log=[]), "no rows"),
    ],
    ids=["locked", "broken", "cut short", "empty"],
)
def test_unusable_workbook(read: Read, content: bytes, message: str) -> None:
    with pytest.raises(UserError, match=message):
        read(content, "log.xlsx")
