import csv
import io
import json
import random
from collections.abc import Callable
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from graph.reading.logs import LogFile, read_log
from graph.reading.tables import limits
from nlu_models.errors import UserError

Read = Callable[..., LogFile]
seeded = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])

HEADER = "工单号,报修日期,故障现象,处理措施,停机时长(分钟)\n"
FIRST, SECOND = "W1,2024-01-05,主轴异响,更换轴承,90\n", "W2,2024-01-16,油缸漏油,更换密封圈,30\n"
CLEAN = HEADER + FIRST + SECOND

SAVED_AGAIN = {
    "gbk": CLEAN.encode("gbk"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte order mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "semicolons with a hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "bars and padding": CLEAN.replace(",", " | "),
    "titles": "一车间维修记录\n制表人：老王,日期：2024-02-01\n\n" + CLEAN,
    "empty rows and columns": "".join(f",{line},,\n,,,,,,,\n" for line in CLEAN.splitlines()),
    "header on each page": HEADER + FIRST + HEADER + SECOND,
    "total and footer": CLEAN + "合计,,,,120\n制表人：老王,,审核：老李,,\n",
    "two tiers": "工单号,报修日期,故障,,停机时长\n,,现象,处理措施,(分钟)\n" + FIRST + SECOND,
    "two languages": HEADER + "Order,Date,Symptom,Action,Downtime\n" + FIRST + SECOND,
    "ids kept as text": CLEAN.replace("W1", '="W1"'),
    "invisible characters": CLEAN.replace("主轴", "主\u200b轴"),
}


@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_file_saved_another_way_reads_the_same(read: Read, way: str) -> None:
    expected = read(CLEAN).cases
    assert [case.downtime_hours for case in expected] == [1.5, 0.5]
    assert read(SAVED_AGAIN[way]).cases == expected


def test_skips_have_the_row_numbers_that_a_spreadsheet_shows(read: Read) -> None:
    log = read(f'Title\n\n{HEADER}W0,2024-01-01,"两行\n文字",复位,1\n{HEADER}{FIRST}合计,,,,91\n')
    assert [case.row for case in log.cases] == [4, 6]
    assert [(skip.row, skip.text) for skip in log.skips] == [(5, "repeats the header"), (7, "a total")]


def test_prose_that_starts_like_a_total_is_a_case(read: Read) -> None:
    assert len(read("Problem,Fix\nTotal loss of power,new fuse\nNote: fan noisy,greased\n").cases) == 2


@pytest.mark.parametrize("later", ["hose", '"hose, clamp"', 'hose 2"'])
def test_stray_quotation_mark_swallows_no_row(read: Read, later: str) -> None:
    log = read(f'WO,Problem,Fix\nW1,leak,"seal\nW2,noise,bearing\nW3,burst,{later}\n')
    assert [case.id for case in log.cases] == ["W1", "W2", "W3"]
    assert [note.row for note in log.sheets[0].notes] == [2]


def test_extra_cells_are_kept_and_noted(read: Read) -> None:
    log = read("WO,Problem,Fix\nW1,leak,seal,then tested\nW2,noise,bearing\nW3,smoke\n")
    assert [case.repair for case in log.cases] == ["seal,then tested", "bearing", ""]
    assert [note.row for note in log.sheets[0].notes] == [2]


def test_named_encoding_is_used(read: Read) -> None:
    log = read("Problem,Fix\nтечь,seal\n".encode("cp1251"), encoding="cp1251")
    assert (log.encoding, log.cases[0].symptom) == ("cp1251", "течь")
    with pytest.raises(UserError, match="no encoding"):
        read(CLEAN, encoding="klingon")


def test_json_lines_with_uneven_keys_and_a_broken_line(read: Read) -> None:
    first = {"id": 17, "problem": "leak", "equipment": {"id": "P-1"}, "cost": 1.234}
    second = {"id": 18, "problem": "noise\ud800", "parts_used": ["belt", "pulley"], "cost": None}
    log = read(f'{json.dumps(first)}\n{{"id": 19, "pro\n\n{json.dumps(second)}\n', "log.jsonl")
    assert [(case.id, case.asset, case.spares, case.cost, case.row) for case in log.cases] == [
        ("17", "P-1", "", 1.234, 1),
        ("18", "", "belt; pulley", None, 4),
    ]
    assert log.cases[1].narrative == "noise\ufffd"
    assert [skip.row for skip in log.skips] == [2]


def test_json_lines_as_pasted_from_a_page(read: Read) -> None:
    log = read('```json\n{"problem": "leak",},\n{"problem": "noise"}\n```\n', "log.jsonl")
    assert [case.narrative for case in log.cases] == ["leak", "noise"]


def test_id_formatted_as_a_number(read: Read) -> None:
    assert [case.id for case in read('Order,Problem\n"4,000,100",leak\n17.0,noise\n2.10,jam\n').cases] == [
        "4000100",
        "17",
        "2.10",
    ]


def test_json_list(read: Read) -> None:
    assert len(read(json.dumps([{"problem": "leak"}, {"problem": "noise"}], indent=1), "log.json").cases) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (HEADER, "no rows"),
        (b"%PDF-1.7 ...", "PDF"),
        (b"\x7fELF" + bytes(range(256)) * 8, "not text"),
        (random.Random(1).randbytes(4000), "not text"),
        (b"PK\x03\x04 cut short", "damaged"),
        ("<html><p>leak</p></html>", "web page"),
        ("time,temperature\n2024-01-05 08:00,71.5\n", "no column seems to describe a fault.*--map"),
        (f"Problem,Fix\n{'x' * 140_000},seal\n", "row 2 has a text of 140,000 characters"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_unusable_file_is_refused_by_name(read: Read, content: str | bytes, message: str) -> None:
    with pytest.raises(UserError, match=rf"log\.csv: .*{message}"):
        read(content)


def test_missing_file_and_folder(tmp_path: Path) -> None:
    with pytest.raises(UserError, match="no such file"):
        read_log(tmp_path / "absent.csv")
    with pytest.raises(UserError, match="is a folder"):
        read_log(tmp_path)


@pytest.mark.parametrize("limit", ["MOST_FILE_BYTES", "MOST_CELLS", "MOST_COLUMNS"])
def test_limits(read: Read, monkeypatch: pytest.MonkeyPatch, limit: str) -> None:
    monkeypatch.setattr(limits, limit, 4)
    with pytest.raises(UserError, match="limit"):
        read(CLEAN)


@seeded
@given(
    st.lists(st.tuples(*[st.text("ab 漏油,;\t|\"'\n", max_size=12).map(lambda text: f"x{text}y")] * 2), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_is_read_back(
    read: Read, rows: list[tuple[str, str]], delimiter: str, quoting: int
) -> None:
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting)  # type: ignore[arg-type]
    writer.writerows([("WO", "Problem", "Fix"), *((f"W{number}", *row) for number, row in enumerate(rows))])
    options = {"columns": {"Problem": "symptom", "Fix": "repair"}, "encoding": "utf-8"}
    assert [(case.symptom, case.repair) for case in read(file.getvalue(), **options).cases] == rows


@seeded
@given(
    st.text('ab1²漏油,;:"{}\n-/', max_size=80),
    st.sampled_from(["", HEADER, "序号,故障现象\n"]),
    st.sampled_from([".csv", ".txt"]),
)
def test_any_text_is_read_or_refused(read: Read, body: str, header: str, suffix: str) -> None:
    try:
        log = read(header + body, f"log{suffix}")
    except UserError as error:
        assert f"log{suffix}: " in str(error)
    else:
        rows = [case.row for case in log.cases] + [skip.row for skip in log.skips]
        assert len(rows) == len(set(rows))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("odd", ["油", "拜级骨端" * 3, "plain"])
def test_a_little_odd_text_among_english_is_not_garbled(read: Read, odd: str, encoding: str) -> None:
    text = f"Problem,Fix\n{odd},seal\n" + "the pump is leaking at the shaft,replaced the seal\n" * 20
    assert read(text.encode(encoding)).cases[0].symptom == odd


@pytest.mark.parametrize(
    ("encoding", "cell"),
    [
        *(("gbk", cell) for cell in ("更换密封", "水泵", "油", "漏油", "电机 过热")),
        *(("big5", cell) for cell in ("更換密封", "水泵", "主軸異響 更換軸承", "馬達過熱")),
        *(("cp1252", cell) for cell in ("80°C", "£40", "15 €", "won’t start", "Lüfter läuft", "réparé", "½ inch")),
    ],
)
def test_single_non_ascii_cell_in_a_legacy_encoding(read, encoding, cell):
    assert read(f"Problem,Fix\nleak {cell},seal\n".encode(encoding)).cases[0].symptom == f"leak {cell}"


def test_utf16_without_a_byte_order_mark_names_the_option(read):
    data = "Problem,Fix\nleak,seal\n".encode("utf-16-le")
    with pytest.raises(UserError, match="--encoding utf-16-le"):
        read(data)
    assert read(data, encoding="utf-16-le").cases[0].repair == "seal"
