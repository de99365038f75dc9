"""Sensor files as loggers and historians export them."""

from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.readings.files import read_sensor_file
from graph.reading.options import ReadOptions
from nlu_models.errors import UserError
from tests.forecast.test_files import EIGHT, EXPECTED, listed, read

CASES = Path(__file__).parents[1] / "cases/files"
BERLIN, SHANGHAI = ZoneInfo("Europe/Berlin"), ZoneInfo("Asia/Shanghai")
CLOCKS_BACK = datetime(2024, 10, 27, 1, tzinfo=UTC).timestamp()


def read_case(name, zone=UTC):
    return listed(read_sensor_file(CASES / name, ReadOptions(zone=zone)))


def get_values(assets):
    return {(asset, name): values for asset, channels in assets.items() for name, (_, values) in channels.items()}


def test_devices_in_one_file_stay_apart():
    assert get_values(read_case("readings-devices-collapsed/farm.csv")) == {
        ("T01", "Gearbox temperature"): [40, 41, 42],
        ("T02", "Gearbox temperature"): [95, 96, 97],
        ("T03", "Gearbox temperature"): [41, 42, 43],
    }


def test_the_repeated_hour_of_autumn_is_kept():
    times = [CLOCKS_BACK + 1800 * index for index in range(-4, 4)]
    assert read_case("readings-dst-repeat/M-1.csv", BERLIN) == {"M-1": {"temp": (times, list(range(20, 28)))}}


def test_an_offset_in_the_header_holds_and_a_row_counter_is_no_channel():
    times = [datetime(2024, 7, 20, hour, tzinfo=SHANGHAI).timestamp() for hour in range(8, 12)]
    assert read_case("readings-header-timezone/M-1.csv", SHANGHAI) == {"M-1": {"Temp, °C": (times, [40, 41, 42, 43])}}


def test_utf8_with_accents_is_not_garbled():
    assert list(read_case("encodings-garbled/utf8-readings.csv")) == ["Vuë Rôlä-Seçméfô"]


@pytest.mark.parametrize(
    ("header", "labels", "expected"),
    [
        ("time,Turbine,heat", ["1", "2"], [("1", "heat"), ("2", "heat")]),
        ("time,id,heat", ["17", "42"], [("17", "heat"), ("42", "heat")]),
        ("time,Location,heat", ["North", "South"], [("North", "heat"), ("South", "heat")]),
        ("时间,风机,温度", ["甲", "乙"], [("甲", "温度"), ("乙", "温度")]),
        ("time,asset,Phase,current", ["M-1,A", "M-1,B"], [("M-1", "A current"), ("M-1", "B current")]),
        ("time,Description,value", ["heat", "flow"], [("P-1", "heat"), ("P-1", "flow")]),
        ("time,Station_No,tag,value", ["1,heat", "2,heat"], [("1", "heat"), ("2", "heat")]),
        ("time,Site,Pump,heat", ["N,P1", "N,P2", "S,P1"], [("N P1", "heat"), ("N P2", "heat"), ("S P1", "heat")]),
        ("time,Item,Pump,value", ["heat,P1", "heat,P2", "flow,P1"], [("P1", "heat"), ("P2", "heat"), ("P1", "flow")]),
    ],
)
def test_any_column_that_separates_rows_with_one_time_is_a_key(tmp_path, header, labels, expected):
    rows = [
        f"2024-01-13 08:0{minute},{label},{10 * index + minute}"
        for minute in range(3)
        for index, label in enumerate(labels)
    ]
    values = get_values(listed(read(tmp_path, "\n".join([header, *rows]))))
    assert values == {key: [10 * index + minute for minute in range(3)] for index, key in enumerate(expected)}


@pytest.mark.parametrize(("labels", "expected"), [("ABABAB", ["A", "B"]), ("AAABBB", ["P-1"])])
def test_devices_with_staggered_clocks_stay_apart_but_batches_do_not(tmp_path, labels, expected):
    rows = [f"2024-01-13 08:00:0{index},{label},4{index}.5" for index, label in enumerate(labels)]
    assert list(read(tmp_path, "\n".join(["time,Lot_ID,heat", *rows])).assets) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Time (UTC),heat\n2024-01-13 08:00,45.5\n2024-01-13 08:01,-1.25\n",
        "timestamp_utc,heat\n2024-01-13 08:00,45.5\n2024-01-13 08:01,-1.25\n",
        "Record,Date,Time UTC-05:00,heat\n7,2024-01-13,03:00,45.5\n8,2024-01-13,03:01,-1.25\n",
        "Time (Europe/Berlin),heat\n2024-01-13 09:00,45.5\n2024-01-13 09:01,-1.25\n",
        "Time (CET),heat\n2024-01-13 09:00,45.5\n2024-01-13 09:01,-1.25\n",
        "Time (CST),heat\n2024-01-13 16:00,45.5\n2024-01-13 16:01,-1.25\n",
        "Time zone: GMT+1\n\ntime,heat\n2024-01-13 09:00,45.5\n2024-01-13 09:01,-1.25\n",
        "Time (UTC),heat\n2024-01-13T09:00+01:00,45.5\n2024-01-13T09:01+01:00,-1.25\n",
        "date,time,heat\n2024-01-13 00:00:00,09:00+01:00,45.5\n2024-01-13 00:00:00,09:01+01:00,-1.25\n",
        "time,heat\n1705132800000000000,45.5\n1705132860000000000,-1.25\n",
        "time,heat,Quality\n1705132800,45.5,192\n1705132860,-1.25,192\n1705132920,0,0\n",
        "time,heat,Status\n1705132800,45.5,Good\n1705132860,-1.25,Good\n1705132920,0,Bad\n",
        "VarName;TimeString;VarValue;Validity\nheat;13.01.2024 16:00;45,5;1\nheat;13.01.2024 16:01;-1,25;1\n"
        "heat;13.01.2024 16:02;0;0\n$RT_OFF$;13.01.2024 16:03;0;2\n",
        "属性标识符,属性名称,属性值,采集时间,数据质量\nh1,heat,45.5,2024-01-13 16:00,正常\n"
        "h1,heat,-1.25,2024-01-13 16:01,正常\n",
        "TOA5,P-1,CR1000\nTIMESTAMP,RECORD,heat\nTS,RN,Deg C\n,,Avg\n"
        "2024-01-13 16:00,0,45.5\n2024-01-13 16:01,1,-1.25\n",
    ],
)
def test_exports_give_the_same_readings_at_a_site_in_another_zone(tmp_path, text):
    assert listed(read(tmp_path, text, zone=SHANGHAI)) == EXPECTED


def test_an_unknown_zone_abbreviation_is_refused(tmp_path):
    with pytest.raises(UserError, match="time zone PDT"):
        read(tmp_path, "Time (PDT),heat\n2024-01-13 08:00,45.5\n")


@pytest.mark.parametrize(
    ("line", "expected"), [("Machine,HP-07", "HP-07"), ("设备编号：HP-07", "HP-07"), ("Device,DL-8", "P-1")]
)
def test_a_preamble_may_name_the_asset(tmp_path, line, expected):
    text = f"{line}\n\nNo.,time,heat,flow\n1,2024-01-13 08:00,45.5,3\n2,2024-01-13 08:01,46.5,3\n"
    assert list(read(tmp_path, text).assets) == [expected]


@pytest.mark.parametrize(
    ("station", "expected"), [("Pump7", "Pump7"), ("12345", "P-1"), ("CR1000", "P-1"), ("", "P-1")]
)
def test_a_campbell_station_name_is_the_asset_unless_it_is_a_default(tmp_path, station, expected):
    text = (
        f'"TOA5","{station}","CR1000","12345","CR1000.Std.32","CPU:pump.CR1","4411","Table1"\n'
        '"TIMESTAMP","RECORD","heat","flow"\n"TS","RN","Deg C","m3/h"\n"","","Avg","Avg"\n'
        '"2024-01-13 08:00:00",0,45.5,3\n"2024-01-13 08:01:00",1,46.5,3\n'
    )
    assert get_values(listed(read(tmp_path, text))) == {(expected, "heat"): [45.5, 46.5], (expected, "flow"): [3, 3]}


def test_a_switch_word_may_end_in_a_period(tmp_path):
    text = "time,state\n2024-01-13 08:00,Running.\n2024-01-13 08:01,停机。\n"
    assert get_values(listed(read(tmp_path, text))) == {("P-1", "state"): [1, 0]}


def test_each_sensor_may_have_its_own_time_column(tmp_path):
    text = "heat Time,heat,flow Time,flow\n2024-01-13 08:00,45,2024-01-13 09:00,3\n2024-01-13 08:01,46,,\n"
    file = read(tmp_path, text)
    assert listed(file) == {"P-1": {"heat": ([EIGHT, EIGHT + 60], [45, 46]), "flow": ([EIGHT + 3600], [3])}}
    assert file.skips == []


@settings(max_examples=40, derandomize=True)
@given(st.sampled_from([60, 600, 1800, 3600]), st.booleans(), st.booleans(), st.integers(1, 3))
def test_times_across_the_autumn_change_are_read_back(
    tmp_path_factory, interval, is_descending, has_offset, asset_count
):
    times = [CLOCKS_BACK + offset for offset in range(-7200, 7201, interval)][:: -1 if is_descending else 1]
    cells = [f"{datetime.fromtimestamp(time, BERLIN):%Y-%m-%d %H:%M{'%z' * has_offset}}" for time in times]
    rows = [f"{cell},A{asset},{index}.5" for index, cell in enumerate(cells) for asset in range(asset_count)]
    assets = listed(read(tmp_path_factory.mktemp("dst"), "\n".join(["time,asset,heat", *rows]), zone=BERLIN))
    assert [channels["heat"][0] for channels in assets.values()] == [times] * asset_count


def test_a_table_of_logger_settings_above_the_readings_is_skipped(tmp_path):
    path = tmp_path / "oven.csv"
    path.write_text(
        'Model,"GL240"\nAMP settings\nCH,Signal name,Amp,Input,Range,Filter,Span,,Unit\n'
        'CH1,"Zone 1",M,TEMP,TC_K,Off,500,0,degC\nCH2,"Zone 2",M,TEMP,TC_K,Off,500,0,degC\nData\n'
        "Number,Date&Time,ms,CH1,CH2,Alarm1-10,AlarmOut\nNO.,Time,ms,degC,degC,A1234567890,A1234\n"
        "1,2026/12/03 08:00:00,0,+ 180.5,+ 175.0,LLLL,LL\n2,2026/12/03 08:01:00,0,+ 181.5,BURNOUT,LLLL,LL\n"
        "3,2026/12/03 08:02:00,0,+ 181.0,+ 176.0,LLLL,LL\n"
    )
    channels = read_sensor_file(path).assets["oven"]
    assert {name: values.tolist() for name, (_, values) in channels.items()} == {
        "CH1": [180.5, 181.5, 181.0],
        "CH2": [175.0, 176.0],
    }
