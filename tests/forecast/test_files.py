from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from bot.readings.files import SensorFile, read_sensor_file
from graph.reading.options import ReadOptions
from nlu_models.errors import UserError

EIGHT = datetime(2024, 1, 13, 8, tzinfo=UTC).timestamp()
EXPECTED = {"P-1": {"heat": ([EIGHT, EIGHT + 60], [45.5, -1.25])}}


def read(folder: Path, text: str, encoding: str = "utf-8", **options) -> SensorFile:
    (folder / "P-1.csv").write_text(text, encoding=encoding)
    return read_sensor_file(folder / "P-1.csv", ReadOptions(**{"zone": UTC} | options))


def listed(file: SensorFile) -> dict:
    return {a: {c: (t.tolist(), v.tolist()) for c, (t, v) in each.items()} for a, each in file.assets.items()}


@pytest.mark.parametrize(
    "text",
    [
        "time,heat\n2024-01-13 08:00,45.5\n2024-01-13 08:01,-1.25\n",
        "Plant export\n\nZeit;heat\n13.01.2024 08:00;45,5\n13.01.2024 08:01;-1,25\n",
        ",Date,Time,heat,note\n0,2024-01-13,08:00,45.5 °C,ok\n1,2024-01-13,08:01,−1.25 °C,cold\n",
        "time,heat\n2024-01-13 08:00,+45.5\n2024-01-13 08:01,(1.25)\n",
        "time,heat\n2024-01-13 08:00,45.5\n2024-01-13 08:01,1.25-\n",
        "ts,heat\n1705132800000,4.55e1\n1705132860000,-1.25\n",
        "time,heat\n2024-01-13T16:00:00+08:00,45.5\n2024-01-13T08:01:00.250Z,-1.25\n",
        "时间,设备编号,测点,数值,单位\n2024/1/13 8:00,P-1,heat,45.5,℃\n2024/1/13 8:01,P-1,heat,-1.25,℃\n",
        "tag,time,value,quality\nheat,2024-01-13 08:00,45.5,Good\nheat,2024-01-13 08:01,-1.25,Good\n"
        "heat,2024-01-13 08:02,0,Bad\n",
        '{"ts": 1705132800, "asset": "P-1", "heat": 45.5}\n{"ts": 1705132860, "asset": "P-1", "heat": -1.25}\n',
        "time,unit,heat\n2024-01-13 08:00,P-1,45.5\n2024-01-13 08:01,P-1,-1.25\n",
    ],
)
def test_layouts_give_the_same_readings(tmp_path: Path, text: str) -> None:
    assert listed(read(tmp_path, text)) == EXPECTED


def test_a_workbook_with_a_cover_sheet(tmp_path: Path) -> None:
    book = openpyxl.Workbook()
    for row in (["sensor", "range"], ["heat", 100]):
        book.active.append(row)
    sheet = book.create_sheet("January")
    for row in (["time", "heat"], [datetime(2024, 1, 13, 8), 45.5], [datetime(2024, 1, 13, 8, 1), -1.25]):
        sheet.append(row)
    book.save(tmp_path / "P-1.xlsx")
    assert listed(read_sensor_file(tmp_path / "P-1.xlsx", ReadOptions(zone=UTC))) == EXPECTED


def test_times_are_on_the_sites_clock(tmp_path: Path) -> None:
    file = read(tmp_path, "采集时间,主轴温度\n2024-01-13 16:00,45\n", "gb18030", zone=ZoneInfo("Asia/Shanghai"))
    assert listed(file) == {"P-1": {"主轴温度": ([EIGHT], [45])}}


def test_what_is_not_read_is_told(tmp_path: Path) -> None:
    rows = ["2024-01-13 08:00,45,a", "soon,46,b", "2024-01-13 08:02,-9999,c", "2024-01-13 08:03,ERR,d"]
    file = read(tmp_path, "\n".join(["time,heat,note", *rows]))
    assert listed(file) == {"P-1": {"heat": ([EIGHT], [45])}}
    assert (file.bad_values, file.ignored, [skip.row for skip in file.skips]) == (2, ["note"], [3])
    assert len(file.rows["P-1"]["heat"][0]) == 4


def test_files_without_dates_count_their_rows(tmp_path: Path) -> None:
    file = read(tmp_path, "T,P\n45,1\n44,2\n46,3\n")
    assert not file.dated and listed(file)["P-1"]["T"] == ([0, 1, 2], [45, 44, 46])
    file = read(tmp_path, "1 1  9.5\n1 2  9.6\n2 1  8.5\n", columns={"Column 1": "asset", "Column 2": "time"})
    assert listed(file) == {"1": {"Column 3": ([1, 2], [9.5, 9.6])}, "2": {"Column 3": ([1], [8.5])}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,heat\n", "no readings"),
        ("asset,fault\nP-1,leak\n", "no readings"),
        ("time,heat\n01/02/2024 08:00,45\n", "--date-order"),
        ("time;heat\n2024-01-13 08:00;1.234\n", "--decimal"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path: Path, text: str, message: str) -> None:
    with pytest.raises(UserError, match=f"P-1.csv: .*{message}"):
        read(tmp_path, text)
