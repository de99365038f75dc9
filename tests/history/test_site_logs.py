"""Small logs as sites keep them, imported with the command, and the figures that they must give."""

from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from typer.testing import CliRunner

from actions.reply import Reply
from bot.cli import app
from bot.dialogue import Dialogue
from bot.opening import open_site
from bot.people import LOCAL
from bot.settings import Settings
from tests.bot.plant import desks_of

CASE_FILES = Path(__file__).parents[1] / "cases" / "files"
NOW = datetime(2027, 1, 8, 12)
HEADER = "Work Order,Reported,Workshop,Asset ID,Asset Name,Category,Problem,Downtime (h)"


class SiteClient:
    def __init__(self, directory: Path, stack: ExitStack) -> None:
        self.home, self._directory, self._stack = directory / "home", directory, stack
        self.now = NOW
        self._dialogue: Dialogue | None = None

    def import_file(self, path: str | Path) -> str:
        """`path` is absolute, or relative to CASE_FILES. Return the report."""
        environment = {"FAULTBOT_HOME": str(self.home), "FAULTBOT_NEO4J__URI": None}
        result = CliRunner().invoke(app, ["import", str(CASE_FILES / path)], env=environment, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        self._dialogue = None
        return result.stdout

    def import_rows(self, *rows: str, header: str = HEADER, name: str = "log.csv") -> str:
        (self._directory / name).write_text("\n".join([header, *rows, ""]), "utf-8")
        return self.import_file(self._directory / name)

    def write_settings(self, text: str) -> None:
        (self.home / "faultbot.toml").write_text(text, "utf-8")
        self._dialogue = None

    def ask(self, *messages: str) -> Reply:
        """Return the reply to the last of `messages`, which make one conversation."""
        if not self._dialogue:
            self._dialogue = Dialogue(desks_of(self._stack.enter_context(open_site(Settings(home=self.home)))))
        slots = {}
        for message in messages:
            _, reply, slots = self._dialogue.respond(message, slots, LOCAL, self.now)
        return reply

    def get_value(self, *messages: str) -> float | None:
        return self.ask(*messages).facts.get("value")

    def get_rows(self, message: str) -> list[list]:
        return self.ask(message).facts["table"]["rows"]

    def get_headline(self, message: str) -> list[str]:
        return self.ask(message).text.split("\n\n")[0].splitlines()


@pytest.fixture
def site(tmp_path):
    with ExitStack() as stack:
        yield SiteClient(tmp_path, stack)


@pytest.fixture(scope="module")
def plant(tmp_path_factory):
    with ExitStack() as stack:
        client = SiteClient(tmp_path_factory.mktemp("plant"), stack)
        client.import_file("history-figures/log.csv")
        yield client


def test_cancelled_orders_are_left_out(site):
    assert "left out of all figures: 1." in site.import_file("cancelled-orders-counted/log.csv")
    assert [site.get_value(text) for text in ("how many faults", "total downtime", "total cost")] == [2, 3, 150]
    assert "Cancelled orders are left out." in site.ask("how many faults").text


def test_an_order_that_a_later_export_cancels_stops_counting(site):
    header, rows = "Work Order,Date,Asset,Problem,Status", ["W1,2026-03-14,P-1,Leaking", "W2,2026-03-15,P-2,Noisy"]
    site.import_rows(*(f"{row},WAPPR" for row in rows), header=header)
    assert site.get_value("how many faults") == 2
    site.import_rows(f"{rows[0]},CAN", f"{rows[1]},COMP", header=header)
    assert site.get_value("how many faults") == 1


def test_spellings_of_a_workshop_are_one_workshop(site):
    site.import_file("case-variants-split/log.csv")
    assert site.get_rows("downtime by workshop") == [["Paint", 6], ["WELD", 4]]
    assert site.get_value("downtime in PAINT") == 6


def test_spellings_of_an_asset_or_a_category_are_one(site):
    site.import_rows(
        "W1,2026-10-01 08:00,Paint Shop,AC-01,Dryer,Electrical,Tripped,5",
        "W2,2026-10-01 09:00,PAINT  SHOP,ac-01,Dryer,ELECTRICAL,Tripped,5",
        "W3,2026-11-30 09:00,PaintShop,ＡＣ－０１,Dryer,ｅｌｅｃｔｒｉｃａｌ,Tripped,3",
    )
    assert site.get_value("downtime of AC-01") == site.get_value("downtime in the paint shop") == 9
    assert site.get_value("MTBF of AC-01") == site.get_value("MTBF of the whole site") == (61 * 24 - 9) / 3
    assert site.get_rows("downtime by asset") == [["AC-01", 9]]
    assert [row[1:] for row in site.get_rows("downtime by category in October vs November")] == [[6, 3]]


def test_an_asset_is_listed_under_its_commonest_spelling(site):
    site.import_rows(*(f"W{n},2026-10-0{n},East,{id},,,Tripped,1" for n, id in enumerate(["LS-1", "ls-1", "ls-1"], 1)))
    assert site.get_rows("downtime by asset") == [["ls-1", 3]]


def test_a_site_that_classifies_causes_gets_its_classes(site):
    site.import_file("cause-class-plus-analysis/log.csv")
    assert site.get_rows("最常见的故障原因") == [["维护不当", 4], ["设计缺陷", 1]]
    assert site.get_value("维护不当造成多少次故障") == 4
    assert "轴承" in "".join(row[0] for row in site.get_rows("维护不当的故障最常见的原因"))


def test_a_case_with_only_a_finish_date_is_dated_by_it(site):
    assert "by their finish date: 3." in site.import_file("finish-date-only/log.csv")
    reply = site.ask("how many faults in March 2024")
    assert reply.facts["value"] == 2
    assert "dated by their finish date" in reply.text


def test_preventive_flags_and_codes(site):
    site.import_file("preventive-flag-ignored/log.csv")
    assert site.get_value("how many faults") == 1
    site.import_file("preventive-flag-ignored/log2.csv")
    assert site.get_value("how many faults did AH-3 have") == 1


def test_an_order_type_with_maintenance_plans_is_preventive(site):
    site.import_file("sap-order-types/log.csv")
    assert site.get_value("how many faults") == site.get_value("how many faults in March 2024") == 1


def test_the_site_says_which_work_types_are_preventive(site):
    rows = [
        f"W{index},2026-03-1{index},P-1,{name},Work done" for index, name in enumerate(["PM01", "PM02", "Inspection"])
    ]
    report = site.import_rows(*rows, header="Work Order,Date,Asset,Order Type,Description")
    assert "unknown meaning, which count as faults: PM01, PM02." in report
    assert "unknown meaning, counted as faults: PM01, PM02." in site.ask("how many faults").text
    assert site.get_value("how many faults") == 2
    site.write_settings('[work_types]\npreventive = ["pm02", "PM01"]\nfaults = ["Inspection"]')
    reply = site.ask("how many faults")
    assert reply.facts["value"] == 1
    assert "unknown" not in reply.text


def test_top_repairs_are_repairs(site):
    site.import_file("top-n-repairs/log.csv")
    for message in ("top 3 repairs", "most common repairs"):
        assert site.get_rows(message) == [["Replaced bearing", 2], ["Replaced seal", 1]]


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["MTBF of M-01 last year"], 92 * 24 - 4),
        (["Average cost per breakdown last year"], 2000),
        (["average cost per work order last year"], 1525),
        (["total downtime including planned maintenance last year"], 14),
        (["去年包括保养的总停机时间"], 14),
        (["how many breakdowns last year", "and what did they cost?"], 6000),
    ],
)
def test_single_figures(plant, messages, expected):
    assert plant.get_value(*messages) == expected


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("How many breakdowns and what did they cost last year?", ["Faults: 3", "Cost: 6,000"]),
        ("去年故障几次，花了多少钱", ["故障次数：3", "费用：6,000"]),
        ("faults, downtime and cost last year", ["Faults: 3", "Downtime: 12 h", "Cost: 6,100"]),
        ("去年的故障、停机和费用", ["故障次数：3", "停机时长：12 小时", "费用：6,100"]),
    ],
)
def test_several_figures(plant, message, expected):
    assert plant.get_headline(message) == expected


def test_tables(plant):
    assert plant.get_rows("planned and unplanned downtime last year") == [["Breakdown", 12], ["Preventive", 2]]
    assert plant.get_rows("compare last month with the previous month") == [["2026-12", 1], ["2026-11", 1]]
    assert plant.get_rows("compare November with the previous month") == [["2026-11", 1], ["2026-10", 1]]
    rows = plant.get_rows("export last year's work orders with cost")
    assert [row[:2] for row in rows] == [["W4", 3000], ["W3", 2000], ["W2", 100], ["W1", 1000]]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("top 3 machines in each workshop last year", "one thing at a time"),
        ("most common fault in each workshop", "one thing at a time"),
        ("每个车间故障最多的设备", "一次只能按一项分组"),
        ("去年计划和非计划停机时间", "没看懂“计划”"),
    ],
)
def test_a_condition_that_cannot_be_applied_is_asked_back(plant, message, expected):
    reply = plant.ask(message)
    assert expected in reply.text
    assert not reply.facts


def test_a_stop_over_the_end_of_a_month_lowers_both_months(site):
    site.import_rows(
        "W1,2026-10-01 08:00,East,P-2,Pump 2,,Noisy,0",
        "W2,2026-10-31 12:00,East,P-1,Pump 1,,Seized,48",
        "W3,2026-11-30 08:00,East,P-2,Pump 2,,Noisy,0",
    )
    expected = [100 * (744 - 12) / 744, 100 * (720 - 36) / 720]
    assert [row[1] for row in site.get_rows("availability of P-1 by month")] == pytest.approx(expected, abs=1e-3)
    assert site.get_value("availability of P-1 in November") == 95
    assert site.get_value("availability of the pumps in November") == 97.5


def test_shares_of_overlapping_downtime_add_up_to_the_whole(site):
    site.import_rows(
        "W1,2026-10-01 08:00,East,P-1,Pump 1,Electrical,Tripped,5",
        "W2,2026-10-01 09:00,East,P-1,Pump 1,Mechanical,Seized,5",
    )
    assert "5 h ÷ 10 h, the sum over each category" in site.ask("what share of downtime was electrical").text
    assert site.get_headline("downtime by category") == [
        "Downtime by category (overall: 6 h)",
        "1. Electrical: 5 h (50.0%)",
        "2. Mechanical: 5 h (50.0%)",
    ]
    assert site.get_value("what share of downtime was electrical") == 50


def test_a_file_with_times_does_not_make_a_date_only_file_overlap(site):
    site.import_rows("W1,2026-10-01,East,P-1,,,Tripped,2", "W2,2026-10-01,East,P-1,,,Seized,3", name="sheet.csv")
    site.import_rows("W3,2026-10-05 08:00,East,P-1,,,Leaking,2", "W4,2026-10-05 09:00,East,P-1,,,Noisy,2")
    assert site.get_value("total downtime") == 5 + 3


def test_a_year_between_two_files_is_not_covered(site):
    for year in (2024, 2026):
        days = [datetime(year, 1, 1, 8) + timedelta(days=7 * week) for week in range(52)] + [datetime(year, 12, 31, 8)]
        site.import_rows(*(f"W{day:%y%j},{day},East,P-1,,,Noisy,1" for day in days), name=f"{year}.csv")
    assert site.get_value("MTBF of P-1") == pytest.approx(((366 + 365) * 24 - 106) / 106, abs=1e-3)
    assert "does not cover 2025-01-01 to 2025-12-31" in site.ask("how many faults in 2025").text


@pytest.mark.parametrize(
    "assets",
    [
        ["Air compressor 1,GA30", "2号空压机,GA30", "空压机GA55,GA55"],
        ["Compressor C-101,GA30", "Compressor II East,GA30", "Screw Compressor,GA55"],
        ["Compressor Atlas Copco GA55,", "Compressor Kaeser SK 22,", "Compressor Ingersoll Rand R110i #2,"],
        ["Air Compressor Kaeser,Kaeser SK22", "空压机阿特拉斯GA55,", "空压机Atlas Copco GA-75,"],
        [",Compressor", ",Air Compressor", ",Air Compressor"],
    ],
)
def test_a_kind_of_machine_is_all_assets_of_that_kind(site, assets):
    rows = [f"W{index},2026-10-0{index},K-{index},{cells},Oil leak,1" for index, cells in enumerate(assets, 1)]
    other = "W9,2026-10-09,CH-1,Chiller,YK,Compressor noisy,7"
    site.import_rows(*rows, other, header="Work Order,Reported,Asset ID,Asset Name,Model,Problem,Downtime (h)")
    assert site.get_value("total downtime of the compressors") == 3
    assert site.get_value("MTBF of the compressors") == 9 * 24 - 1
    if assets[0] != ",Compressor":
        assert site.get_value("空压机一共停机多久") == 3


@pytest.mark.parametrize(
    "name",
    [
        "Compressor room fan",
        "Compressor room fan Ziehl FN050",
        "Compressor Shed 12",
        "Compressor Shed CS-01",
        "空压机房AB12",
    ],
)
def test_a_kind_that_only_qualifies_a_name_is_not_the_assets_kind(site, name):
    rows = "W1,2026-10-01,K-1,Compressor 1,Oil leak,1", f"W2,2026-10-02,CS-01,{name},Noisy,7"
    site.import_rows(*rows, header="Work Order,Reported,Asset ID,Asset Name,Problem,Downtime (h)")
    assert site.get_value("total downtime of the compressors") == 1
    if "fan" in name:
        assert site.get_value("total downtime of the fans") == 7


def test_periods_counted_back_from_now_or_from_the_end_of_a_year(site):
    site.import_file("period-phrases/log.csv")
    site.now = datetime(2024, 11, 20, 15)
    expected = {
        "三个月前故障次数": 1,
        "去年最后一个月故障次数": 2,
        "去年最后一个季度故障次数": 2,
        "最近俩月故障次数": 2,
        "how many faults in the last four months of 2023": 3,
    }
    assert {message: site.get_value(message) for message in expected} == expected
