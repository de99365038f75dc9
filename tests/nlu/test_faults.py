from pathlib import Path

import pytest

from nlu_models.analyser import Analyser
from nlu_models.annotation import FAULTY, NO_FAULT

EXAMPLES = [
    line.partition(" =>")[::2]
    for line in Path(__file__).with_name("faults.txt").read_text("utf-8").splitlines()
    if not line.startswith("#")
]


@pytest.mark.parametrize(("text", "expected"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_faults_quote_the_text(analyser: Analyser, text: str, expected: str) -> None:
    faults = analyser.annotate(text).faults
    found = {f"{fault.part.text} + {fault.failure.text}" for fault in faults if fault.part and not fault.negated}
    assert found == {pair.strip() for pair in expected.split("|") if pair}


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("主轴无异响", "主轴"),
        ("不是保险丝熔断", "保险丝"),
        ("no leak found at the pump", "pump"),
        ("电机异响消失", "电机"),
    ],
)
def test_a_ruled_out_fault_is_kept_and_marked(analyser: Analyser, text: str, part: str) -> None:
    [fault] = analyser.annotate(text).faults
    assert fault.part and fault.part.text == part
    assert fault.negated and fault.failure.negated


@pytest.mark.parametrize(
    "texts",
    [
        ("皮带松了", "皮带松弛", "皮帶鬆動", "belts loose", "slack belt"),
        ("发动机无法启动", "发动机启动不了", "发动机打不着火", "engine won't start", "ENG fails to start"),
        ("压力高", "压力过高", "high pressure", "pressure is too high"),
        ("水泵没压力", "water pump has no pressure", "water pump won't build pressure"),
        ("齿轮箱漏油", "gearbox leaking oil", "oil leak at the gearbox"),
        ("喇叭坏了", "喇叭不工作", "horn u/s", "horn INOP", "horn not working"),
        ("左前轴承磨损", "L/H BRG ASSY WORN", "worn #2 bearing", "baering worn"),
    ],
)
def test_wordings_of_one_fault_have_the_same_concepts(analyser: Analyser, texts: tuple[str, ...]) -> None:
    meanings = set()
    for text in texts:
        [fault] = analyser.annotate(text).faults
        assert fault.part and not fault.negated
        meanings.add((fault.part.concepts, fault.failure.concepts))
    assert len(meanings) == 1


@pytest.mark.parametrize(
    ("text", "concepts"),
    [
        ("压力高", ("high",)),
        ("压力低", ("low",)),
        ("电机损坏", (FAULTY,)),
        ("could not duplicate", (NO_FAULT,)),
        ("检查电机未见异常", (NO_FAULT,)),
        ("电机短路故障", ("short circuit",)),
    ],
)
def test_failure_concepts(analyser: Analyser, text: str, concepts: tuple[str, ...]) -> None:
    assert [(fault.failure.concepts, fault.negated) for fault in analyser.annotate(text).faults] == [(concepts, False)]


@pytest.mark.parametrize("text", ["这个部门很轻松", "提高效率", "runs at high speed", "see you on Monday", ""])
def test_ordinary_words_hold_no_fault(analyser: Analyser, text: str) -> None:
    assert analyser.annotate(text).faults == ()


def test_positions_are_spans_of_their_own(analyser: Analyser) -> None:
    spans = analyser.annotate("nr. 2 L/H hose split").spans
    assert [span.concepts for span in spans if span.label == "position"] == [("#2",), ("left",)]
    assert [(span.text, span.concepts) for span in spans if span.label == "part"] == [("L/H hose", ("hose",))]


def test_words_are_spelt_out_and_stemmed(analyser: Analyser) -> None:
    assert analyser.annotate("R&R L/H CYL, leaking.").words == ("remov", "and", "replac", "left", "cylind", "leak")


def test_kinds(analyser: Analyser) -> None:
    assert analyser.kinds("relief valve") == ("valve",)
    assert analyser.kinds("flurb") == ()
