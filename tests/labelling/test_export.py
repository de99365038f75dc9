import json
import re
from xml.etree import ElementTree

import pytest

from bot.labelling.choosing import choose
from bot.labelling.corrections import read_corrections
from bot.labelling.drafts import Draft
from bot.labelling.tasks import labelling_config
from nlu_models.errors import UserError
from tests.bot.plant import write_table

UNKNOWN = "the flanger keeps wibbling near its sprodlet"


@pytest.fixture
def imported(faultbot, tmp_path):
    symptoms = ["Pump leaking", "PUMP LEAKING.", "💥主轴异响", f"{UNKNOWN} 1", f"{UNKNOWN} 2", "12345", "long " * 300]
    rows = [("Symptom", "Repair"), *((symptom, "Replaced bearing") for symptom in symptoms)]
    faultbot("import", write_table(tmp_path / "log.csv", rows))


def texts(path):
    return [task["data"]["text"] for task in json.loads(path.read_bytes())]


def test_what_the_rules_understand_least_comes_first_and_its_twin_last(faultbot, imported, tmp_path):
    printed = faultbot("label", "export", tmp_path / "tasks.json")
    first, *understood, last = texts(tmp_path / "tasks.json")
    assert {first, last} == {f"{UNKNOWN} 1", f"{UNKNOWN} 2"}
    assert sorted(text.lower().strip(".") for text in understood) == ["pump leaking", "replaced bearing", "💥主轴异响"]
    config = ElementTree.fromstring(re.search(r"<View>.*</View>", printed, re.DOTALL)[0])
    assert [label.get("value") for label in config.iter("Label")] == ["part", "signal", "failure", "check", "repair"]


def test_accepted_pre_labels_come_back_and_are_not_offered_again(faultbot, imported, export, tmp_path, home):
    faultbot("label", "export", tmp_path / "first.json", "--count", 4)
    tasks = json.loads((tmp_path / "first.json").read_bytes())
    faultbot("label", "import", export(*({**task, "annotations": task["predictions"]} for task in tasks)))
    kept = {example.text: example.entities for example in read_corrections(home)}
    assert [(span.start, span.end, span.label) for span in kept["💥主轴异响"]] == [(1, 3, "part"), (3, 5, "failure")]
    faultbot("label", "export", tmp_path / "second.json")
    [left] = texts(tmp_path / "second.json")
    assert left not in kept


def test_no_file_is_overwritten_and_an_empty_site_is_told_to_import(faultbot, tmp_path):
    with pytest.raises(UserError, match="faultbot import"):
        faultbot("label", "export", tmp_path / "tasks.json")
    (tmp_path / "tasks.json").write_text("a day's work")
    with pytest.raises(UserError, match="exists"):
        faultbot("label", "export", tmp_path / "tasks.json")


def test_a_less_doubtful_text_beats_a_near_duplicate():
    drafts = [Draft("1号液压泵漏油", (), 0.9), Draft("2号液压泵漏油了", (), 0.8), Draft("皮带跑偏", (), 0.3)]
    assert choose(drafts, 2) == [drafts[0], drafts[2]]


def test_any_label_survives_the_config():
    [label] = ElementTree.fromstring(labelling_config(['R&D <"部件">'])).iter("Label")
    assert label.get("value") == 'R&D <"部件">'
