import json
import os
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import openpyxl
import pytest
from matplotlib.image import imread

from actions.charts.drawing import content_of
from graph.site import Site
from tests.history.conftest import FORMULA, NOW, Chat


@pytest.mark.filterwarnings("error")  # as a missing glyph would give
@pytest.mark.parametrize(
    ("text", "kind"),
    [("今年故障现象排名", "pareto"), ("MTTR by month this year", "line"), ("cost by asset, 2025 vs 2026", "bars")],
)
def test_charts_are_drawn(chat: Chat, text: str, kind: str):
    [attachment] = json.loads(json.dumps(chat(text).attachments))
    assert attachment["kind"] == kind
    picture = imread(BytesIO(content_of(attachment)))
    assert (picture[..., 0] != picture[..., 2]).mean() > 0.001  # something coloured: the bars or the line


def test_text_in_a_spreadsheet_stays_text(chat: Chat):
    [attachment] = chat("export the history of P-01").attachments
    table, basis = openpyxl.load_workbook(BytesIO(content_of(attachment))).worksheets
    cells = {cell.value: cell for cell in table[3]}
    assert (cells[FORMULA].data_type, cells[FORMULA].hyperlink) == ("s", None)
    assert "<r>Seal worn</r> " in cells
    assert cells[777.25].data_type == "n"
    assert "Filters: asset P-01 Water pump 1" in [row[0].value for row in basis]


def test_ask_saves_files_and_overwrites_none(small_site: Site, tmp_path: Path):
    (tmp_path / "history-1.xlsx").write_text("mine")
    command = [sys.executable, "-m", "bot", "ask", "--json", "--now", NOW.isoformat(), "--files", str(tmp_path)]
    done = subprocess.run(
        [*command, "export the history of P-01"],
        env={**os.environ, "FAULTBOT_HOME": str(small_site.home)},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        check=True,
    )
    [path] = json.loads(done.stdout)["files"]
    assert openpyxl.load_workbook(path).active.max_row == 5
    assert (tmp_path / "history-1.xlsx").read_text() == "mine"
