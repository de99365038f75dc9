import pytest
from openpyxl import Workbook

from bot.labelled_data import read_categories, read_spans
from nlu_models.errors import UserError
from nlu_models.serving.prediction import Entity
from nlu_models.training.examples import Example

GOOD_LINE = '{"text": "油泵漏油", "entities": [{"start": 0, "end": 2, "label": "部件"}]}\n'
ROWS = [("主轴异响，加工时声音很大", "机械"), ("伺服驱动器报警，无法上电", "电气")]


def test_spans_are_read(tmp_path):
    (tmp_path / "data").write_text(GOOD_LINE + '\n{"text": "ok", "entities": []}', "utf-8-sig")
    assert read_spans(tmp_path / "data") == [Example("油泵漏油", (Entity(0, 2, "部件"),)), Example("ok", ())]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("text,label", "it is not JSON"),
        ('{"text": "pump"}', 'it needs a "text" and a list of "entities"'),
        ('{"text": "pump", "entities": [{"start": 0, "end": 5, "label": "part"}]}', "the span 0-5 is empty or outside"),
        ('{"text": "pump", "entities": [{"start": "0", "end": 4, "label": "part"}]}', "the entity .* whole number"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, cause):
    (tmp_path / "data").write_text(GOOD_LINE + line, "utf-8")
    with pytest.raises(UserError, match=f"data, line 2: {cause}"):
        read_spans(tmp_path / "data")


def test_categories_are_read_as_excel_saves_them(tmp_path):
    (tmp_path / "gbk.csv").write_bytes("\r\n".join(map(";".join, [("Text", "Label"), *ROWS])).encode("gbk"))
    workbook = Workbook()
    for row in [("文本", "类别"), *ROWS]:
        workbook.active.append(row)
    workbook.save(tmp_path / "book.xlsx")
    expected = [Example(text, category=label) for text, label in ROWS]
    assert read_categories(tmp_path / "gbk.csv") == read_categories(tmp_path / "book.xlsx") == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("text,label\n", "no rows"),
        ("text,kind\npump leaking,leak\n", 'no column "label"'),
        ("text,label\npump leaking,leak\nbelt torn,\n", "row 3: it has no label"),
        ("text,label\npump leaking,leak\nbelt torn,break\nfan noisy, again,noise\n", "row 4: it has more cells"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "data.csv").write_text(content)
    with pytest.raises(UserError, match=f"data.csv.*{cause}"):
        read_categories(tmp_path / "data.csv")
