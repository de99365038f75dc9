"""Older, partial and parallel exports. Results of `desk.add` are (added, updated, unchanged)."""

from pathlib import Path

import pytest

from tests.importing.desk import Desk

CASE_FILES = Path(__file__).parents[1] / "cases" / "files"
HEADERS = ("Work Order", "Date", "Workshop", "Asset", "Type", "Problem", "Action", "Cost")
ROWS = [
    ("WO-1", "2024-03-01", "North", "P-01", "Corrective", "Pump leaking", "Replaced seal", "100"),
    ("WO-2", "2024-03-04", "South", "F-02", "Corrective", "Fan noisy", "Replaced bearing", "200"),
    ("WO-3", "2024-03-09", "North", "P-01", "Preventive", "Monthly service", "Changed oil", "30"),
    ("WO-4", "2024-03-15", "North", "C-03", "Corrective", "Belt slipping", "Tensioned belt", "40"),
    ("WO-5", "2024-03-20", "South", "F-02", "Corrective", "Fan vibrating", "Balanced impeller", "150"),
    ("WO-6", "2024-04-02", "North", "P-01", "Corrective", "Pump trips", "Cleaned strainer", "20"),
    ("WO-7", "2024-04-11", "South", "M-04", "Corrective", "Motor smoking", "Rewound motor", "900"),
    ("WO-8", "2024-04-19", "North", "C-03", "Corrective", "Roller seized", "Replaced roller", "80"),
]
NEW_ROW = ("WO-9", "2024-05-02", "North", "P-01", "Corrective", "No flow", "Primed pump", "10")


def read_case_file(name):
    return (CASE_FILES / name).read_text("utf-8")


def edit_row(index, rows=ROWS, **cells):
    edited = tuple(cells.get(header.lower(), cell) for header, cell in zip(HEADERS, rows[index], strict=True))
    return [*rows[:index], edited, *rows[index + 1 :]]


@pytest.fixture(params=["ids", "row numbers", "no ids"])
def export(request):
    def format_rows(rows):
        if request.param == "row numbers":
            lines = [("No", *HEADERS[1:]), *((str(number), *row[1:]) for number, row in enumerate(rows, 1))]
        else:
            lines = [line[request.param == "no ids" :] for line in (HEADERS, *rows)]
        return "".join(",".join(line) + "\n" for line in lines)

    return format_rows


@pytest.mark.parametrize("has_ids", [True, False])
def test_open_row_does_not_overwrite_its_finished_order(desk: Desk, has_ids):
    new, old = (read_case_file(f"older-export/{name}.csv") for name in ("new", "old"))
    if not has_ids:
        new, old = (text.replace("Work Order,", "").replace("WO-1,", "") for text in (new, old))
    desk.add(new)
    report = desk.import_texts(old)
    [case] = desk.cases
    assert (case.cause, case.repair, case.downtime_hours, case.cost) == ("Seal worn", "Replaced seal", 6, 900)
    assert (len(report.sheets[0].outdated), report.number) == (1, None)
    desk.undo()
    desk.add(old)
    assert desk.add(new) == (0, 1, 0)
    assert desk.cases == [case]


@pytest.mark.parametrize(
    ("header", "older", "newer"),
    [
        ("Status,Action", "INPRG,Isolated pump", "COMP,Replaced seal"),
        ("状态,处理措施", "维修中,临时紧固", "已完成,更换密封"),
        ("Action", "Waiting for parts", "Replaced seal"),
        ("处理措施", "待备件", "更换密封"),
        ("Action,Downtime,Cost", "Isolated pump,0,0", "Replaced seal,6,900"),
        ("Action,Cost", "Replaced seal,0", "Replaced seal,900"),
        ("Cost,Last modified", "500,2024-03-05 10:00", "900,2024-03-09 08:00"),
    ],
)
def test_earlier_version_is_recognised_by_its_cells(desk: Desk, header, older, newer):
    older, newer = (f"WO,Date,Problem,{header}\nWO-1,2024-03-01,Pump leaking,{cells}\n" for cells in (older, newer))
    desk.add(older)
    assert desk.add(newer) == (0, 1, 0)
    assert desk.add(older) == (0, 0, 1)
    assert desk.import_texts(older, overwrite=True).total.updated == 1


def test_reopened_order_with_a_later_modification_time_is_applied(desk: Desk):
    desk.add("WO,Problem,Status,Updated\nWO-1,Pump leaking,Closed,2024-03-05\n")
    assert desk.add("WO,Problem,Status,Updated\nWO-1,Pump leaking,Open,2024-03-19\n") == (0, 1, 0)


def test_snapshot_that_ends_earlier_does_not_revert_corrections(desk: Desk, export):
    desk.add(export(edit_row(1, cost="260")))
    report = desk.import_texts(export(ROWS[:5]))
    assert (desk.cases[1].cost, len(report.sheets[0].outdated), report.missing) == (260, 1, ())


@pytest.mark.parametrize("rows", [slice(5, 7), slice(None)], ids=["one period", "all"])
def test_correction_of_finished_work_is_applied(desk: Desk, export, rows):
    desk.add(export(ROWS))
    corrected = edit_row(rows.start or 0, cost="15")
    desk.add(export(corrected[rows]))
    assert [case.cost for case in desk.cases] == [float(row[-1]) for row in corrected]


def test_file_of_corrections_is_applied(desk: Desk):
    desk.add("".join(",".join(line) + "\n" for line in (HEADERS, *ROWS)))
    assert desk.add("Work Order,Date,Problem,Cost\nWO-1,2024-03-01,Pump leaking,15\n") == (0, 1, 0)


def test_mistyped_year_does_not_make_later_exports_older(desk: Desk, export):
    desk.add(export(edit_row(3, date="2042-03-15")))
    desk.add(export([*edit_row(1, cost="260"), NEW_ROW]))
    assert desk.cases[1].cost == 260


def test_renamed_workshop_and_corrected_asset_of_small_files(desk: Desk):
    desk.add(read_case_file("renamed-workshop/a.csv"))
    assert desk.add(read_case_file("renamed-workshop/b.csv")) == (0, 2, 0)
    assert [case.workshop for case in desk.cases] == ["Packing", "Packing"]
    desk.undo()
    desk.undo()
    desk.add(read_case_file("renamed-workshop/open.csv"))
    assert desk.add(read_case_file("renamed-workshop/corrected.csv")) == (0, 1, 0)
    assert [(case.asset, case.cost) for case in desk.cases] == [("P-07", 100), ("P-02", 200)]


def test_renamed_workshop_updates_its_cases_and_the_older_export_does_not_rename_it_back(desk: Desk, export):
    desk.add(export(ROWS))
    renamed = [tuple(cell.replace("North", "Packing") for cell in row) for row in (*edit_row(0, cost="5"), NEW_ROW)]
    assert desk.add(export(renamed)) == (1, 5, 3)
    assert desk.add(export(ROWS)) == (0, 0, 8)
    assert {case.workshop for case in desk.cases} == {"Packing", "South"}


@pytest.mark.parametrize("index", [0, 3, 7])
def test_corrected_asset_updates_its_case(desk: Desk, export, index):
    desk.add(export(ROWS))
    assert desk.add(export(edit_row(index, asset="X-09"))) == (0, 1, 7)


def test_renumbered_assets_update_their_cases(desk: Desk, export):
    desk.add(export(ROWS))
    assert desk.add(export([(*row[:3], f"SITE-{row[3]}", *row[4:]) for row in ROWS])) == (0, 8, 0)


def test_same_routine_work_on_two_machines_with_a_file_each(desk: Desk):
    text = "Date,Asset,Problem,Action\n2024-03-01,{0},Oil low,Added oil\n2024-03-08,{0},Filter dirty,Replaced filter\n"
    assert desk.add(text.format("P-01"), text.format("P-02")) == (4, 0, 0)


def test_same_fault_in_two_shifts(desk: Desk):
    for name in ("day", "night", "day", "night"):
        desk.add(read_case_file(f"same-fault-two-shifts/{name}.csv"), name=f"{name}.csv")
    assert [case.label for case in desk.cases] == ["day:2", "day:3", "night:2", "night:3"]


def test_month_of_two_shifts_with_a_recurring_fault(desk: Desk):
    def format_shift(fault):
        days = [f"2024-03-{day:02}" for day in range(1, 11)]
        rows = [f"{day},CV-01,Belt jammed,Cleared jam\n{day},CV-01,{fault} {day},Repaired\n" for day in days]
        return "Date,Asset,Problem,Action\n" + "".join(rows)

    desk.add(format_shift("Motor noisy"), name="day.csv")
    assert desk.add(format_shift("Guard sensor faulty"), name="night.csv") == (20, 0, 0)


@pytest.mark.parametrize("action", ["Waiting for parts", "Replaced seal"])
def test_open_order_is_carried_over_to_the_next_file(desk: Desk, export, action):
    desk.add(export(edit_row(0, action="Waiting for parts", cost="0")[:5]), name="march.csv")
    carried = edit_row(0, action=action, cost="0")[0]
    assert desk.add(export([carried, *ROWS[5:]]), name="april.csv")[0] == 3


def test_row_missing_from_a_full_export_is_reported_and_can_be_removed(desk: Desk, export):
    desk.add(export(ROWS))
    later = export([*ROWS[:3], *ROWS[4:], NEW_ROW])
    assert [case.symptom for case in desk.import_texts(later).missing] == ["Belt slipping"]
    before = desk.cases
    assert len(before) == 9
    assert desk.import_texts(later, remove_missing=True).removed_count == 1
    assert desk.cases == before[:3] + before[4:]
    assert desk.import_texts(later).missing == ()
    desk.undo()
    assert desk.cases == before


@pytest.mark.parametrize(
    "indexes",
    [(0, 1, 2, 3, 4), (5, 6, 7), (0, 2, 3, 5, 7), (0, 2, 5), (0, 1, 3, 4, 5, 6, 7), (0, 7)],
    ids=["March", "April", "one workshop", "one asset", "one work type", "two rows"],
)
def test_partial_export_reports_and_removes_nothing(desk: Desk, export, indexes):
    desk.add(export(ROWS))
    report = desk.import_texts(export([ROWS[index] for index in indexes]), remove_missing=True)
    assert (report.missing, len(desk.cases)) == ((), 8)


def test_row_in_another_file_of_the_same_import_is_not_missing(desk: Desk, export):
    desk.add(export(ROWS))
    assert desk.import_texts(export(ROWS[:3] + ROWS[4:]), export(ROWS[3:4])).missing == ()


def test_export_cut_within_a_day_does_not_overwrite_similar_cases_of_that_day(desk: Desk):
    def format_rows(symptoms, day=1):
        return "".join(f"2024-03-0{day},P-01,{symptom},Adjusted\n" for symptom in symptoms)

    header, shared = "Date,Asset,Problem,Action\n", format_rows(["Fan noisy", "Belt slipping", "No power"])
    desk.add(header + format_rows(["Leak at the left seal", "Jam", "Smoke", "Alarm"]) + shared)
    later = format_rows(["Overheating", "Leak at the left seal ring"]) + format_rows(["Trips"], day=2)
    assert desk.add(header + shared + later) == (3, 0, 3)


def test_undated_exports_out_of_order_report_nothing_missing(desk: Desk):
    def format_rows(numbers):
        return "WO,Problem\n" + "".join(f"WO-{number},Fault {number}\n" for number in numbers)

    for start in (0, 20, 5, 15, 10):
        assert desk.import_texts(format_rows(range(start, start + 10))).missing == ()
    assert [case.id for case in desk.import_texts(format_rows([0, 1, 2, *range(4, 10)])).missing] == ["WO-3"]
