"""Each file of tests/cases/files that concerns reading, imported into a site of its own and then queried."""

from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

import pytest

from bot.dialogue import Dialogue
from bot.opening import open_site
from bot.people import LOCAL
from bot.settings import Settings
from graph.case import Code
from graph.reading.logs import read_log
from tests.bot.plant import desks_of, import_into

CASE_DIRECTORY = Path(__file__).parents[1] / "cases" / "files"
NOW = datetime(2024, 11, 20, 15)


@pytest.fixture
def import_case(tmp_path):
    """Import the named files, and return a function that gives the reply to a question."""
    with ExitStack() as stack:

        def import_files(*names):
            site = stack.enter_context(open_site(Settings(home=tmp_path / "home")))
            import_into(site, [CASE_DIRECTORY / name for name in names])
            dialogue = Dialogue(desks_of(site))
            return lambda text: dialogue.respond(text, {}, LOCAL, NOW)[1]

        yield import_files


def read_case_file(name):
    return read_log(CASE_DIRECTORY / name)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("amounts-misread/clock.csv", {"total downtime": 1, "MTTR": 0.5}),
        ("amounts-misread/clock-en.csv", {"total downtime": 1, "MTTR": 0.5}),
        ("amounts-misread/blank-total.csv", {"total cost": 330}),
        ("downtime-vs-production-loss/log.csv", {"total downtime": 7}),
        ("excel-over-24h/log.xlsx", {"total downtime": 31.5, "total cost": 75}),
        ("fleet-downtime-as-workshop/log.csv", {"total downtime": 11}),
        ("merged-cost-in-word/log.docx", {"total cost": 950}),
        ("merged-order-counted-per-line/log.xlsx", {"一共有多少次故障": 3, "MTTR": 2}),
        ("no-header/log.csv", {"how many faults": 4}),
        ("no-header/refused.csv", {"how many faults": 2}),
        ("spreadsheetml-xls/log.xls", {"how many faults in March 2024": 2}),
        ("subtotal-rows/log.csv", {"total cost": 300, "how many faults": 2}),
        ("subtotal-rows/months.csv", {"total cost": 350, "how many faults": 3}),
        ("subtotal-rows/total-cost.csv", {"total cost": 300, "how many faults": 2}),
        ("subtotal-rows/zh.csv", {"total cost": 300, "how many faults": 2}),
    ],
)
def test_figures(import_case, name, expected):
    ask = import_case(name)
    assert {question: ask(question).facts["value"] for question in expected} == expected


@pytest.mark.parametrize(
    ("names", "meanings"),
    [
        (
            ["code-table-as-log/codes.csv", "code-table-as-log/alarms.json"],
            {"alarm 2": "air supply fell", "alarm 4101": "Encoder cable fault"},
        ),
        (["code-table-refused/codes.csv"], {"what is H02": "Pump cavitation"}),
        (["leading-zero-code/codes.xlsx"], {"0401报警": "0401：伺服未就绪", "401报警": "0401：伺服未就绪"}),
        (
            ["manual-code-table-zh/codes.csv", "manual-code-table-zh/manual.md"],
            {"F12是什么意思": "母线欠压", "F21是什么意思": "油位低"},
        ),
    ],
)
def test_code_tables_give_meanings_and_no_cases(import_case, names, meanings):
    ask = import_case(*names)
    for question, meaning in meanings.items():
        assert meaning in ask(question).text
    assert not any(read_case_file(name).cases for name in names)


def test_manual_lists_causes_with_line_breaks():
    log = read_case_file("manual-code-table-zh/manual.md")
    assert log.codes[0] == Code("F21", "油位低", "", "1、油箱漏油\n2、浮球卡住", "1、补油\n2、清理浮球")
    assert (len(log.codes), log.skips) == (4, [])


def test_gbk_files_with_little_chinese():
    assert read_case_file("encodings-garbled/gbk1.csv").cases[0].repair == "更换密封"
    assert read_case_file("encodings-garbled/gbk2.csv").cases[2].asset == "水泵"


def test_time_of_day_past_24_hours():
    assert read_case_file("excel-over-24h/log.xlsx").cases[1].reported == datetime(2024, 3, 15, 0, 30)


def test_fleet_log_has_a_symptom_and_no_workshop():
    log = read_case_file("fleet-downtime-as-workshop/log.csv")
    assert (log.cases[0].workshop, log.cases[0].symptom, log.cases[0].repair) == ("", "WILL NOT START", "")
    assert "DOWNTIME_HRS_SHOP" in log.sheets[0].notes[0].text


def test_merged_order_keeps_every_spare_part():
    assert read_case_file("merged-order-counted-per-line/log.xlsx").cases[0].spares == "密封圈\n气管\n接头"


def test_paperwork_number_and_category_id_are_not_assets():
    assets = [case.asset for case in read_case_file("wrong-asset-guess/log.csv").cases]
    assert assets == ["DF-1001", "DF-1002", "DF-1004", "DF-1003"]
    assert not any(case.asset_id for case in read_case_file("wrong-asset-guess/log2.csv").cases)


def test_yes_no_column_is_not_a_symptom(import_case):
    rows = import_case("yes-no-column-as-symptom/log.csv")("top 3 symptoms").facts["table"]["rows"]
    assert rows[0][:2] == ["Spindle noisy", 2]


def test_zero_in_a_text_column_is_blank(import_case):
    ask = import_case("zero-as-text/log.csv")
    causes = [answer["cause"] for answer in ask("风机振动大").facts["answers"]]
    assert causes == ["叶轮积灰"]
    assert {case.cause + case.repair + case.category for case in read_case_file("zero-as-text/log.csv").cases[:4]} == {
        ""
    }
    assert "0" not in [row[0] for row in ask("各类别故障次数").facts["table"]["rows"]]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("Order Type,Description", ["M3,Annual gearbox oil change", "M3,3M lube route", "M3,Guard", "M2,Seal leaks"]),
        ("Order Type,Description,MntPlan", ["PM02,Guard,7714", "PM03,Seal leaks,"]),
        ("审批状态,审批结果,问题描述", ["完成,拒绝,填错设备", "完成,同意,射嘴漏胶"]),
    ],
    ids=["type by its texts", "type by its plan", "rejected request"],
)
def test_only_the_last_order_is_a_fault(import_case, tmp_path, header, rows):
    path = tmp_path / "log.csv"
    path.write_text("\n".join([f"Date,{header}", *(f"2024-03-14,{row}" for row in rows)]), encoding="utf-8")
    assert import_case(path)("how many faults").facts["value"] == 1
