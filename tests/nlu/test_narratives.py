"""Words that read wrongly at first sight in running text."""

import pytest

from nlu_models.analyser import Analyser
from nlu_models.annotation import Certainty
from nlu_models.tidy import tidy


@pytest.mark.parametrize(
    ("text", "verb", "part"),
    [
        ("removedand replaced the pump", "replace", ("pump",)),
        ("removed andreplaced the pump", "replace", ("pump",)),
        ("replacedpump", "replace", ("pump",)),
        ("tightned the pump", "tighten", ("pump",)),
        ("instaalled the pump", "install", ("pump",)),
        ("rebushed the pump", "rebush", ("pump",)),
        ("fitted overhauled pump", "install", ("pump",)),
        ("replaced the fan assy bracket", "replace", ("fan", "bracket")),
        ("replaced the beam sta 540", "replace", ("beam",)),
        ("replaced lamp row 12", "replace", ("light",)),
        ("replaced l fan", "replace", ("fan",)),
        ("replaced X axis coupling", "replace", ("coupling",)),
        ("replaced seal R/H wash pump", "replace", ("seal",)),
    ],
)
def test_the_one_job(analyser: Analyser, text: str, verb: str, part: tuple[str, ...]) -> None:
    [job] = analyser.annotate(text).jobs
    assert (job.verb.concepts[0], job.part and job.part.concepts) == (verb, part)


@pytest.mark.parametrize(
    "text",
    [
        "cab filled with smoke",
        "removed from service",
        "shook after take off",
        "roof painted beacon is dead",
        "编码器安装在丝杠上",
        "插头安装正确",
    ],
)
def test_no_repair(analyser: Analyser, text: str) -> None:
    assert not analyser.annotate(text).jobs


@pytest.mark.parametrize(
    "text", ["contamination check", "overheat test", "leak and function test", "the valve is open"]
)
def test_no_fault(analyser: Analyser, text: str) -> None:
    assert not analyser.annotate(text).faults


@pytest.mark.parametrize("word", ["自行车", "无人机", "手表"])
def test_a_whole_word_holds_no_other_part(analyser: Analyser, word: str) -> None:
    [fault] = analyser.annotate(f"{word}坏了").faults
    assert fault.part and fault.part.concepts == (word,)


def test_certainty(analyser: Analyser) -> None:
    clauses = analyser.clauses("Replaced fuse, no help. Found the coil burnt. Replaced coil. Tested ok.", "repair")
    assert [(clause.role, clause.certainty) for clause in clauses if clause.role in ("cause", "repair")] == [
        ("repair", Certainty.DOUBTED),
        ("cause", Certainty.CONFIRMED),
        ("repair", Certainty.CONFIRMED),
    ]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("<p>pump&nbsp;&amp; <b>fan</b></p>", "\npump & fan\n"),
        ("gap <5 and >2, R&R; ok", "gap <5 and >2, R&R; ok"),
        ("轴承损 坏，已更 换。", "轴承损坏，已更换。"),
        ("主轴异响 油泵漏油", "主轴异响 油泵漏油"),
    ],
)
def test_tidy(cell: str, expected: str) -> None:
    assert tidy(cell) == expected
