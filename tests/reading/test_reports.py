import io
from collections.abc import Callable
from datetime import datetime

import docx
import pytest

from graph.reading.logs import LogFile

Read = Callable[..., LogFile]


def document(*blocks: str | list[list[str]]) -> bytes:
    """Texts that start with # are headings, and lists are tables."""
    word = docx.Document()
    for block in blocks:
        if isinstance(block, list):
            table = word.add_table(len(block), len(block[0]))
            for row, texts in zip(table.rows, block, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
        elif block.startswith("#"):
            word.add_heading(block[1:])
        else:
            word.add_paragraph(block)
    word.save(file := io.BytesIO())
    return file.getvalue()


def test_labelled_reports(read: Read) -> None:
    text = (
        "设备故障报告\n设备编号：VM-01  日期：2024年1月5日\n一、故障现象\n主轴异响。\n二、处理措施\n更换轴承。\n"
        "停机时长：90分钟\n\n"
        "设备编号：VM-02  日期：2024年1月6日\n故障现象：漏油\n【原因】密封老化\n"
    )
    first, second = read(text, "reports.txt").cases
    assert (first.asset, first.reported, first.downtime_hours) == ("VM-01", datetime(2024, 1, 5), 1.5)
    assert first.narrative == "故障现象：主轴异响。\n处理措施：更换轴承。"
    assert (second.asset, second.narrative) == ("VM-02", "故障现象：漏油\n原因：密封老化")


def test_one_report_with_gaps_between_its_sections(read: Read) -> None:
    text = "Fault report\n\nAsset: P-1\nTechnician: Ann\n\nProblem: it leaks.\n\nIt got worse.\n\nAction: new seal.\n"
    (case,) = read(text, "report.txt").cases
    assert case.narrative == "Problem: it leaks.\nIt got worse.\nAction: new seal."
    assert case.other == (("Technician", "Ann"),)


@pytest.mark.parametrize(
    "text",
    [
        "The pump leaked, so we\nchanged its seal.\n\nThe fan was noisy, so we greased it.\n",
        "The pump leaked, so we changed its seal.\nThe fan was noisy, so we greased it.\n",
        "2024-01-05 The pump leaked.\nWe changed its seal.\n2024-01-06 The fan was noisy.\n",
        "Case 1: pump\nIt leaked.\n\nWe changed its seal.\nCase 2: fan\nIt was noisy.\n",
        "Problem: the pump leaked\nFix: new seal\nProblem: the fan was noisy\nFix: grease\n",
        "例1．pump\n故障现象：漏油\n分析及处理过程：换 seal\n例2．fan\n故障现象：异响\n分析及处理过程：加油\n",
    ],
)
def test_where_one_report_ends(read: Read, text: str) -> None:
    first, second, *_ = read(text, "reports.txt").cases
    assert "seal" in first.narrative
    assert "fan" in second.narrative and "seal" not in second.narrative


def test_paragraphs_that_tell_one_story_stay_together(read: Read) -> None:
    text = (
        "The feed pump leaked at the shaft.\n\nInspection showed a worn seal.\n\nWe replaced it and tested the pump.\n"
    )
    assert len(read(text, "report.txt").cases) == 1


def test_word_forms(read: Read) -> None:
    forms = [
        [["设备编号", asset, "Date", "2024-01-05"], ["故障现象", symptom, "", ""], ["天气", "晴", "维修人", "老王"]]
        for asset, symptom in [("VM-01", "主轴异响"), ("VM-02", "油缸漏油")]
    ]
    log = read(document("#故障报告", forms[0], "更换轴承。", "#故障报告", forms[1]), "reports.docx")
    assert [(case.asset, case.narrative) for case in log.cases] == [
        ("VM-01", "故障现象：主轴异响\n更换轴承。"),
        ("VM-02", "故障现象：油缸漏油"),
    ]
    assert log.cases[0].other == (("天气", "晴"), ("维修人", "老王"))


def test_word_headings(read: Read) -> None:
    content = document(
        "#Pump leak",
        "It dripped.",
        "#Root cause",
        "Worn seal.",
        "#Lessons",
        "Stock seals.",
        "#Fan noise",
        "Dry bearing.",
    )
    first, second = read(content, "reports.docx").cases
    assert first.narrative == "Pump leak\nIt dripped.\nRoot cause: Worn seal.\nLessons\nStock seals."
    assert second.narrative == "Fan noise\nDry bearing."


def test_word_table_with_a_header_is_a_log(read: Read) -> None:
    content = document("#March", [["Asset", "Problem", "Fix"], ["P-1", "leak", "seal"], ["P-2", "noise", "grease"]])
    assert [(case.asset, case.repair) for case in read(content, "log.docx").cases] == [
        ("P-1", "seal"),
        ("P-2", "grease"),
    ]


def test_table_named_txt_is_a_log(read: Read) -> None:
    (case,) = read("Report No\tNarrative\nR19\tslide light inop\n", "log.txt").cases
    assert (case.id, case.narrative) == ("R19", "slide light inop")
