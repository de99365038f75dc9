from collections.abc import Callable

from graph.case import Code
from graph.reading.logs import LogFile

Read = Callable[..., LogFile]


def test_code_lines(read: Read) -> None:
    log = read(
        "Drive alarms\nP0001 - Low, or open\nｅ-101：过载\nF7\tFan stopped\nP0001 - Short\n1040 Door open\n",
        "codes.txt",
    )
    assert log.codes == [
        Code("P0001", "Low, or open\nShort"),
        Code("E101", "过载"),
        Code("F7", "Fan stopped"),
        Code("1040", "Door open"),
    ]
    assert [skip.row for skip in log.skips] == [1, 5]


def test_code_table(read: Read) -> None:
    log = read("序号,机型,报警代码,含义,可能原因,处理方法\n1,V8,e 101,过载,卡滞,清理\n2,V9,E101,过热,,\n3,V9,,无码,,\n")
    assert log.codes == [Code("E101", "过载", "V8", "卡滞", "清理"), Code("E101", "过热", "V9")]
    assert [(skip.row, skip.text) for skip in log.skips] == [(4, "no code")]


def test_code_table_without_a_header(read: Read) -> None:
    assert read('E101,Overload\nE102,"Hot, or stalled"\n').codes == [
        Code("E101", "Overload"),
        Code("E102", "Hot, or stalled"),
    ]


def test_log_with_a_code_column_is_not_a_code_table(read: Read) -> None:
    assert len(read("Date,Fault code,Description\n2024-01-05,E101,tripped on start\n").cases) == 1
    assert len(read("Fault code,Problem,Fix\nE101,tripped,reset\nE101,tripped,new motor\n").cases) == 2


def test_codes_under_a_header_that_could_name_a_symptom(read: Read) -> None:
    log = read("Alarm,Description,Remedy\nF07,Eye blocked,Clean it\n21,Guard open,Close it\n")
    assert log.codes == [Code("F07", "Eye blocked", repair="Clean it"), Code("21", "Guard open", repair="Close it")]
