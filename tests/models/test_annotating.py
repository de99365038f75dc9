import pytest

from nlu_models.analyser import Analyser
from nlu_models.serving.annotating import annotate_entities
from nlu_models.serving.prediction import Entity

RULES = Analyser()


@pytest.mark.parametrize(
    ("text", "part", "failure", "expected"),
    [
        ("主轴在每天早上第一次低速空转的时候异响", "主轴", "异响", [("主轴", False)]),
        ("主轴昨天已经换成了仓库里新到的那一批，开机异响", "主轴", "异响", [(None, False)]),
        ("端子压力不足松动", "端子", "松动", [("端子", False)]),
        ("端子没有松动", "端子", "松动", [("端子", True)]),
        ("the pump is not leaking", "pump", "leaking", [("pump", True)]),
    ],
)
def test_what_an_extractor_leaves_unmarked_neither_parts_nor_denies_a_fault(text, part, failure, expected):
    marked = {"part": part, "failure": failure}
    entities = [Entity(text.index(word), text.index(word) + len(word), label) for label, word in marked.items()]
    faults = annotate_entities(entities, RULES.annotate(text)).faults
    assert [(fault.part and fault.part.text, fault.negated) for fault in faults] == expected
