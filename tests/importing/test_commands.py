import json
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.opening import open_site
from bot.settings import Settings
from graph.case import Case
from graph.recording import record
from nlu_models.errors import UserError

Run = Callable[..., str]

LOG = "工单号,故障现象,记事,停机时长(分钟)\nW1,主轴异响,更换轴承,90\nW2,油缸漏油,换密封,很久\n合计,,,90\n"


@pytest.fixture
def run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Run:
    monkeypatch.setenv("FAULTBOT_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    Path("log.csv").write_text(LOG, "gbk")
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_report_shows_the_mapping_and_adds_up(run: Run) -> None:
    report = run("import", "log.csv")
    assert "log.csv: repair log, gb18030" in report
    assert "停机时长(分钟)  ->  downtime_hours (from minutes)" in report
    assert "3 rows read = 2 added + 0 updated + 0 unchanged + 1 skipped" in report
    assert "Skipped row 4: a total" in report
    assert 'Check row 3: "很久" in column "停机时长(分钟)" is not a length of time' in report
    assert "Reading..." not in report
    assert "0 added + 0 updated + 2 unchanged" in run("import", "log.csv")


def test_list_and_undo(run: Run) -> None:
    run("import", "log.csv")
    assert "2 added, 0 updated  log.csv" in run("imports")
    assert "Undid import 1 (log.csv): 2 removed" in run("undo")
    assert "Nothing has been imported" in run("imports")


def test_correction_updates_the_cases_and_is_kept_until_withdrawn(run: Run) -> None:
    run("import", "log.csv")
    assert "0 added + 2 updated" in run("import", "log.csv", "--map", "记事=repair")
    assert "repair (as you said)" in run("import", "log.csv")
    assert "0 added + 2 updated" in run("import", "log.csv", "--map", "记事=auto")
    assert json.loads(Path("home/columns.json").read_text("utf-8")) == {}


def test_dry_run_writes_nothing(run: Run) -> None:
    assert "2 added" in run("import", "log.csv", "--dry-run", "--map", "记事=repair")
    assert "Nothing has been imported" in run("imports")
    assert not Path("home/columns.json").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "absent.csv: there is no such file"),
        (["--map", "记事=repiar"], 'Did you mean "repair"'),
        (["--map", "笔记=repair"], 'no column "笔记"'),
        (["--map", "记事"], "Header=field"),
    ],
)
def test_one_mistake_stops_the_whole_import(run: Run, arguments: list[str], message: str) -> None:
    with pytest.raises(UserError, match=message):
        run("import", "log.csv", *arguments)
    assert "Nothing has been imported" in run("imports")


def test_text_from_a_file_stays_text(run: Run) -> None:
    Path("log.csv").write_text("Problem,[bold]x[/]\x1b[2J\n[red]leak\x1b]0;title\x07,1\n", "utf-8")
    report = run("import", "log.csv", "--dry-run")
    assert "[bold]x[/]" in report and "[red]leak" in report
    assert "\x1b" not in report and "\x07" not in report


@pytest.mark.parametrize("file", ["log.csv", "absent.csv"])
def test_undo_after_an_import_that_changed_nothing_needs_a_number(run: Run, file: str) -> None:
    run("import", "log.csv")
    with suppress(UserError):
        run("import", file)
    with pytest.raises(UserError, match=r"changed nothing.*faultbot undo 1"):
        run("undo")
    assert "Undid import 1" in run("undo", "1")


def test_report_names_older_rows_and_missing_cases(run: Run) -> None:
    header, rows = "WO,Date,Problem,Action\n", [f"WO-{day},2024-03-0{day},Leak {day},Fixed\n" for day in range(1, 5)]
    Path("full.csv").write_text(header + "".join(rows))
    Path("older.csv").write_text(header + rows[0].replace("Fixed", "Waiting for parts"))
    Path("later.csv").write_text(header + "".join(rows[:1] + rows[2:]))
    run("import", "full.csv")
    assert "older than the stored ones, and not applied (1): WO-1" in run("import", "older.csv")
    assert "missing from this export (1): WO-2\n  They were kept" in run("import", "later.csv")
    assert "They were removed" in run("import", "later.csv", "--remove-missing")
    assert "0 updated, 1 removed" in run("imports")
    assert "0 removed, 1 restored" in run("undo")


def test_possible_duplicates_are_reported_listed_and_resolved(run: Run) -> None:
    with open_site(Settings()) as site:
        case = Case("CHAT-1", asset="P-01", repair="replaced the seal", cost=900, recorded_by="web:ann")
        record(site, case, datetime(2024, 3, 1, 9))
    Path("log.csv").write_text("WO,Date,Asset,Problem,Action,Cost\nWO-1,2024-03-01,P-01,Leak,Replaced seal,100\n")
    assert "WO-1 may be the repair that was recorded in chat as CHAT-1" in run("import", "log.csv")
    assert "WO-1 | 2024-03-01 | P-01 | Leak | Replaced seal | cost 100.00" in run("duplicates")
    with pytest.raises(UserError, match="not a pair"):
        run("duplicates", "merge", "CHAT-1", "WO-2")
    assert "are now one case" in run("duplicates", "merge", "chat-1", "WO-1")
    assert "are two cases" in run("duplicates", "separate", "CHAT-1", "WO-1")
    assert "There are no possible duplicates" in run("duplicates")


def test_import_names_the_limits_and_subscriptions_on_a_renamed_workshop(run: Run) -> None:
    export = "Work order,Date,Workshop,Asset,Problem,Action\nW1,2026-06-01,{},P-01,Leak,Replaced seal\n"
    Path("log.csv").write_text(export.format("Utilities"))
    run("import", "log.csv")
    run("people", "add", "ann", "--workshop", "Utilities")
    run("subscriptions", "add", "web:ann", "Utilities")
    Path("log.csv").write_text(export.format("Energy"))
    report = run("import", "log.csv")
    assert "web:ann is limited to workshop Utilities" in report
    assert "web:ann is subscribed to workshop Utilities" in report
    run("people", "add", "ann", "--workshop", "Energy")
    assert "web:ann is limited to workshop Energy" in run("undo")
