"""Which rows are the same case. Results are (added, updated, unchanged)."""

from datetime import datetime

import openpyxl
import pytest

from graph.importing import Tally, import_files
from graph.reading.logs import read_log
from tests.importing.desk import Desk

ROWS = [
    ("2024-01-05", "P-1", "pump leaks", "worn seal", "new seal"),
    ("2024-01-16", "F-2", "fan is noisy", "dry bearing", "greased it"),
    ("2024-01-17", "P-1", "pump trips", "blocked inlet", "cleared it"),
    ("2024-01-28", "C-3", "belt slips", "low tension", "tightened it"),
]
NEW = ("2024-02-09", "M-4", "motor smokes", "shorted winding", "rewound it")
HEADERS = ("Date", "Asset", "Problem", "Cause", "Action")
ALL, UNDATED = (0, 1, 2, 3, 4), (2, 3, 4)


def log(rows: list[tuple[str, ...]], ids: str = "", columns: tuple[int, ...] = ALL) -> str:
    """Ids are "" for none, "No" for row numbers, or "WO" for ones that stay with their rows."""
    lines = [[ids, *(HEADERS[column] for column in columns)]]
    for number, row in enumerate(rows, 1):
        id = f"WO-{row[0][-2:]}" if ids == "WO" else str(number)
        lines.append([id, *(row[column] for column in columns)])
    return "".join(",".join(line if ids else line[1:]) + "\n" for line in lines)


def changed(position: int, column: int, value: str) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = list(ROWS)
    rows[position] = (*rows[position][:column], value, *rows[position][column + 1 :])
    return rows


every_numbering = pytest.mark.parametrize("ids", ["", "No", "WO"])
dated_or_not = pytest.mark.parametrize("columns", [ALL, UNDATED], ids=["dated", "undated"])


@every_numbering
@dated_or_not
def test_later_export_under_another_name_adds_only_its_new_rows(desk: Desk, ids: str, columns: tuple[int, ...]) -> None:
    desk.add(log(ROWS, ids, columns))
    assert desk.add(log([NEW, *ROWS[:0:-1]], ids, columns[::-1]), name="later.csv")[0] == 1
    assert [case.symptom for case in desk.cases] == [row[2] for row in (*ROWS, NEW)]


@every_numbering
@dated_or_not
@pytest.mark.parametrize(("column", "value"), [(2, "fan is noisy at speed"), (3, "bent blade"), (4, "new fan")])
def test_edited_row_updates_its_case(desk: Desk, ids: str, columns: tuple[int, ...], column: int, value: str) -> None:
    desk.add(log(ROWS, ids, columns))
    assert desk.add(log(changed(1, column, value), ids, columns)) == (0, 1, 3)


@every_numbering
@pytest.mark.parametrize(("column", "value"), [(0, "2024-02-16"), (1, "F-7")])
def test_corrected_date_or_asset_updates_its_case(desk: Desk, ids: str, column: int, value: str) -> None:
    desk.add(log(ROWS, ids))
    assert desk.add(log(changed(1, column, value), ids)) == (0, 1, 3)


@every_numbering
@dated_or_not
def test_completed_row_is_not_erased_by_the_older_export(desk: Desk, ids: str, columns: tuple[int, ...]) -> None:
    older = log(changed(3, 4, ""), ids, columns)
    desk.add(older)
    assert desk.add(log(ROWS, ids, columns)) == (0, 1, 3)
    assert desk.add(older) == (0, 0, 4)


@every_numbering
@pytest.mark.parametrize("fewer", [(0, 1, 2, 4), (0, 1, 2), (2, 4), (2,), (0, 1, 4)])
def test_columns_come_and_go(desk: Desk, ids: str, fewer: tuple[int, ...]) -> None:
    desk.add(log(ROWS, ids, fewer))
    assert desk.add(log(ROWS, ids)) == (0, 4, 0)
    assert desk.add(log(ROWS, ids, fewer)) == (0, 0, 4)
    assert [(case.symptom, case.cause, case.narrative) for case in desk.cases] == [(*row[2:4], "") for row in ROWS]


@pytest.mark.parametrize("ids", ["", "No"])
def test_id_column_comes_and_goes(desk: Desk, ids: str) -> None:
    desk.add(log(ROWS, ids))
    assert desk.add(log(ROWS, "WO")) == (0, 4, 0)
    assert desk.add(log(ROWS, ids)) == (0, 0, 4)
    assert desk.cases[0].id == "WO-05"


@dated_or_not
def test_two_logs_numbered_from_one_are_different(desk: Desk, columns: tuple[int, ...]) -> None:
    other = [(f"2024-03-1{n}", "P-1", f"{part} failed", "worn out", "replaced") for n, part in enumerate("abcd")]
    desk.add(log(ROWS, "No", columns))
    assert desk.add(log(other, "No", columns)) == (4, 0, 0)
    assert desk.add(log(ROWS, "No", columns), log(other, "No", columns)) == (0, 0, 8)


def test_next_month_with_the_same_numbers_and_the_same_faults_is_different(desk: Desk) -> None:
    desk.add(log(ROWS, "No"))
    assert desk.add(log([(row[0].replace("-01-", "-02-"), *row[1:]) for row in ROWS], "No")) == (4, 0, 0)


def test_one_row_in_common_does_not_make_two_numbered_logs_one(desk: Desk) -> None:
    desk.add("No,Problem,Fix\n1,leak,seal\n2,noise,bearing\n3,smoke,motor\n")
    assert desk.add("No,Problem,Fix\n1,leak,seal\n2,jam,cleared\n3,trip,reset\n") == (3, 0, 0)


def test_two_sites_with_the_same_id_scheme_are_different(desk: Desk) -> None:
    desk.add("WO,Date,Problem\nWO2401-0001,2024-01-05,pump leaks\nWO2401-0002,2024-01-06,fan is noisy\n")
    assert desk.add("WO,Date,Problem\nWO2401-0001,2024-01-05,door jams\nWO2401-0002,2024-01-07,no power\n") == (2, 0, 0)


def test_same_words_under_different_ids_are_different(desk: Desk) -> None:
    desk.add("WO,Date,Problem\n1001,2024-01-05,pump leaks\n")
    assert desk.add("WO,Date,Problem\n1002,2024-01-05,pump leaks\n") == (1, 0, 0)


def test_file_of_one_corrected_work_order(desk: Desk) -> None:
    desk.add(log(ROWS, "WO"))
    assert desk.add("WO,Problem,Action\nWO-16,fan is noisy,new fan\n", "WO,Cause\nWO-17,air lock\n") == (0, 2, 0)


def test_repeats_without_ids_all_count_once(desk: Desk) -> None:
    assert desk.add(log([ROWS[0]] * 2)) == (2, 0, 0)
    assert desk.add(log([ROWS[0]] * 3)) == (1, 0, 2)
    assert desk.add(log([ROWS[0]])) == (0, 0, 1)


def test_repeated_id_keeps_each_row(desk: Desk) -> None:
    text = "WO,Problem,Fix\nW7,leak,seal\nW7,leak,hose\n"
    assert desk.add(text) == (2, 0, 0)
    assert desk.add(text + "W7,leak,clamp\n") == (1, 0, 2)


def test_rougher_times_and_dropped_zeros_change_nothing(desk: Desk) -> None:
    desk.add("WO,Date,Problem\n004711,2024-01-05 08:30:15,leak\n")
    assert desk.add("WO,Date,Problem\n4711,2024/1/5 8:30,leak\n", "WO,Date,Problem\n4711,2024/1/5,leak\n") == (0, 0, 2)


def test_two_times_on_one_day_are_two_cases(desk: Desk) -> None:
    desk.add("Date,Asset,Problem\n2024-01-05 08:30,P-1,leak\n")
    assert desk.add("Date,Asset,Problem\n2024-01-05 15:00,P-1,leak\n") == (1, 0, 0)


@pytest.mark.parametrize("name", ["log.csv", "renamed.csv"])
@pytest.mark.parametrize(
    "correction",
    [
        {"Problem": "cause", "Cause": "symptom"},
        {"Problem": "narrative", "Cause": "narrative", "Action": "narrative"},
        {"Action": "ignore"},
        {"Problem": "ignore"},
        {"Asset": "model"},
        {"Asset": "id"},
        {"Date": "finished"},
        {"Date": "ignore"},
    ],
    ids=str,
)
def test_corrected_mapping_gives_the_cases_that_it_would_have_given_at_first(
    desk: Desk, correction: dict[str, str], name: str
) -> None:
    text = log([*ROWS, (*ROWS[0][:4], "another seal")])
    desk.add(text, columns=correction)
    expected = desk.cases
    desk.undo()
    desk.add(text)
    original = desk.cases
    assert desk.add(text, name=name, columns=correction) == (0, 5, 0)
    assert desk.cases == expected
    assert desk.add(text, name=name, columns=dict.fromkeys(correction, "auto")) == (0, 5, 0)
    assert desk.cases == original


def test_corrected_date_order(desk: Desk) -> None:
    text = "Date,Problem\n01/02/2024,leak\n03/04/2024,noise\n"
    desk.add(text, date_order="mdy")
    assert desk.add(text, date_order="dmy") == (0, 2, 0)
    assert desk.cases[0].reported == datetime(2024, 2, 1)


def test_case_without_an_id_keeps_its_label(desk: Desk) -> None:
    desk.add(log(changed(0, 4, "")))
    desk.add(log([NEW, *ROWS]), name="later.csv")
    assert [case.label for case in desk.cases] == ["log:2", "log:3", "log:4", "log:5", "later:2"]


def test_work_order_on_two_sheets_is_one_case(desk: Desk) -> None:
    book = openpyxl.Workbook()
    for name, rows in (("All", ROWS), ("Open", ROWS[2:])):
        sheet = book.create_sheet(name)
        for line in log(rows, "WO").splitlines():
            sheet.append(line.split(","))
    book.save(desk.folder / "log.xlsx")
    with desk.store.change() as change:
        report = import_files(change, [read_log(desk.folder / "log.xlsx")], datetime(2024, 6, 1))
    assert report.total == Tally(added=4, unchanged=2)


def test_short_overlap_of_undated_numbered_exports(desk: Desk) -> None:
    rows: list[tuple[str, ...]] = [("", "", f"fault {number}", "wear", "mended") for number in range(34)]
    desk.add(log(rows[:20], "No", UNDATED))
    assert desk.add(log(rows[14:], "No", UNDATED)) == (14, 6, 0)


@pytest.mark.parametrize("dates", [("", "", ""), ("Date,", "2024-01-05,", "2024-01-16,")], ids=["undated", "dated"])
def test_the_failed_parts_column_may_come_and_go(desk: Desk, dates: tuple[str, ...]) -> None:
    def export(*parts: str) -> str:
        rows = ("Problem,Cause,Action", "pump leaks,worn,replaced", "fan is noisy,seized,replaced")
        return "".join(f"{date}{row}{part}\n" for date, row, part in zip(dates, rows, parts, strict=True))

    with_parts, without = export(",Component", ",seal", ",bearing"), export("", "", "")
    assert desk.add(without) == (2, 0, 0)
    assert desk.add(with_parts) == (0, 2, 0)
    assert desk.add(with_parts) == desk.add(without) == (0, 0, 2)
    assert [case.cause for case in desk.cases] == ["seal worn", "bearing seized"]
    assert desk.add(with_parts, columns={"Component": "ignore"}) == (0, 2, 0)
    assert [case.cause for case in desk.cases] == ["worn", "seized"]
