import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.labelling.corrections import add_corrections, read_corrections
from bot.labelling.exports import read_export
from bot.labelling.regions import read_region
from nlu_models.errors import UserError
from nlu_models.serving.prediction import Entity
from tests.labelling.label_studio import annotation, region, task

PUMP, LEAKING = region(0, "pump", "part"), region(5, "leaking", "failure")


def marked(home):
    return {
        example.text: [(example.text[entity.start : entity.end], entity.label) for entity in example.entities]
        for example in read_corrections(home)
    }


def test_only_submitted_spans_are_kept(faultbot, export, home):
    nested = annotation(region(0, "air filter", "part"), region(4, "filter", "part"))
    nested["result"].append({"type": "relation", "from_id": "a", "to_id": "b"})
    path = export(
        task("air filter", nested),
        task("nothing here", annotation()),
        task("pump skipped", annotation(PUMP, was_cancelled=True)),
        task("pump untouched", predictions=[annotation(PUMP)], drafts=[annotation(PUMP)]),
    )
    assert "2 new" in faultbot("label", "import", path)
    assert marked(home) == {"air filter": [("air filter", "part"), ("filter", "part")], "nothing here": []}


def test_json_min_tells_no_spans_from_not_labelled(faultbot, export, home):
    path = export(
        {"text": "pump leaking", "ner": [PUMP, LEAKING], "annotator": 1, "annotation_id": 7},
        {"text": "nothing here", "annotator": 1, "annotation_id": 8},
        {"text": "untouched", "annotator": None, "annotation_id": None},
    )
    faultbot("label", "import", path)
    assert marked(home) == {"pump leaking": [("pump", "part"), ("leaking", "failure")], "nothing here": []}


def test_importing_again_doubles_nothing_and_a_correction_replaces(faultbot, export, home):
    first = export(task("pump leaking", annotation(PUMP)), task("pump hot", annotation(PUMP)))
    assert ": 2 new." in faultbot("label", "import", first, first)
    assert ": 2 unchanged." in faultbot("label", "import", first)
    assert ": 1 changed." in faultbot("label", "import", export(task("pump leaking", annotation(LEAKING))))
    assert len(read_corrections(home)) == 2
    assert marked(home)["pump leaking"] == [("leaking", "failure")]


def test_another_label_set_is_pointed_to_training_from_the_file(faultbot, export):
    own, other = (export(task("pump", annotation(region(0, "pump", label)))) for label in ("part", "Object"))
    assert faultbot("label", "import", own).endswith("faultbot train\n")
    assert "train extractor --data" in faultbot("label", "import", other)


def test_of_several_labellers_the_ground_truth_counts_or_else_the_latest(faultbot, export, home):
    path = export(
        task("pump leaking", annotation(LEAKING, by=2, day=2), annotation(PUMP)),
        task("pump leaking again", annotation(PUMP, ground_truth=True), annotation(LEAKING, by=2, day=2)),
    )
    assert "more than one way: 2" in faultbot("label", "import", path)
    assert marked(home) == {"pump leaking": [("leaking", "failure")], "pump leaking again": [("pump", "part")]}


@pytest.mark.parametrize(
    ("text", "value", "found"),
    [
        ("a pump x", region(1, " pump ", "part"), ["pump"]),
        ("a pump x", region(1, " ", "part"), []),
        ("a pump x", region(2, "pump", "part", "signal"), ["pump", "pump"]),
        ("a pump x", {"start": 2, "end": 6, "labels": ["part"]}, ["pump"]),
        ("oil\r\npump", {"start": 0, "end": 9, "text": "oil\\n\\npump", "labels": ["part"]}, ["oil\r\npump"]),
        ("💥💥油泵漏油了", region(2, "油泵", "part"), ["油泵"]),
        ("💥💥油泵漏油了", region(4, "油泵", "part"), ["油泵"]),
        ("💥 pump", region(3, "pump", "part"), ["pump"]),
    ],
)
def test_a_region_lands_on_what_was_marked(text, value, found):
    assert [text[entity.start : entity.end] for entity in read_region(value, text)] == found


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (task("the pump", annotation(PUMP)), "should be 'pump', but the text has 'the '"),
        (task("pump", annotation({"start": 0, "end": 9, "labels": ["part"]})), "not within the text"),
        (task("pump", annotation(region(0, "pump"))), 'a label in "labels"'),
        (task("pump", annotation(PUMP | {"start": "/p[1]"})), "a whole number"),
        (task("pump", "done"), '"annotations" is not a list of objects'),
        ({"data": {"image": "a.png"}}, 'it has no "text"'),
    ],
)
def test_a_bad_task_is_named_and_nothing_is_kept(faultbot, export, home, bad, message):
    good = task("pump", annotation(PUMP))
    with pytest.raises(UserError, match=r"export2\.json, task 102: ") as refusal:
        faultbot("label", "import", export(good), export(good, bad))
    assert message in str(refusal.value)
    assert read_corrections(home) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "it is empty"),
        (b"text,label\n", "it is not JSON"),
        (b"\xff\xfe\xfd", "it is not JSON"),
        (b'{"text": "pump"}', "not a list of tasks"),
        (b'[{"data": {"text": "pump"}, "predictions": []}]', "labelled and submitted"),
    ],
)
def test_a_file_that_is_no_export_is_refused(tmp_path, content, message):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_export(tmp_path / "file")


@given(st.text('pump 油泵漏💥\r\n\t\x00\xa0\u200b\ufeff\u2028\ufe0f\xad\\"é', min_size=1))
def test_any_text_comes_back_as_it_was_kept(tmp_path_factory, text):
    home, entities = tmp_path_factory.mktemp("home"), (Entity(len(text) - 1, len(text), "part"),)
    add_corrections(home, {text: frozenset(entities)})
    assert [(example.text, example.entities) for example in read_corrections(home)] == [(text, entities)]
