"""Tables in HTML, MHTML, Excel 2003 XML, Markdown and Word, and Excel's number formats."""

import io
import quopri

import docx
import openpyxl
import pytest
from docx.oxml.table import CT_Tc

from graph.case import Code
from nlu_models.errors import UserError

CSV = '设备编号,故障现象,处理措施,维修费用\nP-1,漏油,换密封,900\nP-1,"异响\n振动",加油 & 紧固,\n'
HTML = """<html><head><style>td {color: red}</style></head><body><table>
<tr><td colspan=4>维修记录
<tr><th>设备编号<th>故障现象<th>处理措施<th>维修费用
<tr><td rowspan="2"><b>P-1</b></td><td>漏油&nbsp;</td><td>换密封</td><td rowspan=2>900</td></tr>
<tr><td>异响<br>振动</td><td>加油
 &amp; 紧固</td></tr></table></body></html>"""
MHTML = (
    'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="part"\n\n--part\n'
    "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
    f"{quopri.encodestring(HTML.encode()).decode()}\n--part--\n"
)
XML = """<?xml version="1.0"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Worksheet ss:Name="Log"><Table>
<Row><Cell><Data>设备编号</Data></Cell><Cell><Data>故障现象</Data></Cell><Cell><Data>处理措施</Data></Cell>
<Cell><Data>维修费用</Data></Cell></Row>
<Row ss:Index="3"><Cell ss:MergeDown="1"><Data>P-1</Data></Cell><Cell><Data>漏油</Data></Cell>
<Cell><Data>换密封</Data></Cell><Cell ss:MergeDown="1"><Data ss:Type="Number">900</Data></Cell></Row>
<Row><Cell ss:Index="2"><Data>异响&#10;振动</Data></Cell><Cell><Data>加油 &amp; 紧固</Data></Cell></Row>
</Table></Worksheet></Workbook>"""
MARKDOWN = """# 维修记录

| 设备编号 | 故障现象 | 处理措施 | 维修费用 |
|---|:--|:-:|--:|
| **P-1** | 漏油 | 换密封 | 900 |
| P-1 | 异响<br>振动 | 加油 & 紧固 | |
"""


def save_document(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def add_table(document, rows):
    table = document.add_table(len(rows), len(rows[0]))
    for cell, text in zip(table._cells, (text for row in rows for text in row), strict=True):
        cell.text = text
    return table


@pytest.mark.parametrize(
    ("content", "name"),
    [(HTML, "log.xls"), (HTML.encode("gbk"), "log.xls"), (MHTML, "log.mhtml"), (XML, "log.xls"), (MARKDOWN, "log.md")],
    ids=["HTML", "HTML in GBK", "MHTML", "XML", "Markdown"],
)
def test_table_in_markup_reads_as_the_csv_does(read, content, name):
    assert read(content, name).cases == read(CSV).cases


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (XML[:-40], "damaged Excel 2003 XML"),
        (XML.replace("<Workbook", '<!DOCTYPE x [<!ENTITY a "b">]><Workbook'), "damaged Excel 2003 XML"),
        (XML.replace('ss:Index="2"', 'ss:Index="999999999"'), "columns, and the limit"),
        ("<table><tr><td colspan=999999999 rowspan=999999999>a<td>b", "columns, and the limit"),
    ],
    ids=["truncated", "entity", "index", "span"],
)
def test_unusable_markup(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content, "log.xls")


def test_number_formats_that_carry_meaning(read):
    book = openpyxl.Workbook()
    book.active.append(["WO", "Asset", "Problem", "Downtime", "Cost"])
    book.active.append([17, 42, "leak", 90, 1234.567])
    formats = ['"WO-"0000', "00000", "General", '0" min"', '"¥"#,##0.00']
    for cell, number_format in zip(book.active[2], formats, strict=True):
        cell.number_format = number_format
    book.save(file := io.BytesIO())
    (case,) = read(file.getvalue(), "log.xlsx").cases
    assert (case.id, case.asset, case.downtime_hours, case.cost) == ("WO-0017", "00042", 1.5, 1234.567)


def test_word_column_merged_down_many_rows_is_read_without_walking_up(read, monkeypatch):
    document = docx.Document()
    table = add_table(
        document, [["Asset", "Problem", "Cost"], *(["P-1", f"leak {index}", "5"] for index in range(400))]
    )
    for index, row in enumerate(table._tbl.tr_lst[1:]):
        row.tc_lst[0].vMerge = row.tc_lst[2].vMerge = "continue" if index else "restart"
    content = save_document(document)
    monkeypatch.delattr(CT_Tc, "_tc_above")  # the lookup that took quadratic time
    cases = read(content, "log.docx").cases
    assert (len(cases), {case.asset for case in cases}, sum(case.cost or 0 for case in cases)) == (400, {"P-1"}, 5)


def test_control_table_and_signatures_beside_a_word_log_are_no_report(read):
    document = docx.Document()
    add_table(document, [["文件编号", "JL-04", "版本", "A"], ["使用部门", "成型车间", "保存期限", "三年"]])
    document.add_paragraph()
    add_table(document, [["设备编号", "故障现象", "处理措施"], ["P-1", "漏油", "换密封"]])
    document.add_paragraph("编制：小吴    审核：老林")
    assert [case.symptom for case in read(save_document(document), "log.docx").cases] == ["漏油"]


def test_word_code_table_with_unknown_headers(read):
    document = docx.Document()
    rows = [
        ["Display", "Meaning", "Limit", "Remedy"],
        ["E10", "Hot", "105 °C", "Clean"],
        ["E20", "Low", "2 bar", "Fill"],
    ]
    add_table(document, rows)
    assert read(save_document(document), "appendix.docx").codes == [
        Code("E10", "Hot", repair="Clean"),
        Code("E20", "Low", repair="Fill"),
    ]


def test_code_with_a_row_for_each_cause(read):
    log = read(
        "Code,Fault,Possible cause,Fix\nE1,Hot,Fan stopped,Replace fan\n,,Vent blocked,Clean vent\nE2,Low,Leak,Seal\n"
    )
    assert log.codes[0] == Code("E1", "Hot", "", "Fan stopped\nVent blocked", "Replace fan\nClean vent")


@pytest.mark.parametrize(
    ("name", "kind"), [("drive alarms.csv", "codes"), ("alarm log.csv", "cases"), ("jobs.csv", "cases")]
)
def test_file_name_tells_codes_from_ids(read, name, kind):
    assert read("ID,Description,Solution\n4101,Cable fault,Reseat\n4102,Too hot,Clean\n", name).sheets[0].kind == kind


def test_json_list_with_a_fence_a_comment_and_trailing_commas(read):
    log = read('```json\n// export\n[{"problem": "a, ] // b",},\n {"problem": "noise"},\n]\n```\n', "log.json")
    assert [case.narrative for case in log.cases] == ["a, ] // b", "noise"]
