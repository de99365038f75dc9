import pytest

from nlu_models.analyser import Analyser


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("REMOVED & REPLACED GASKET.", [("replace", "GASKET")]),
        ("R&R #3 gasket", [("replace", "gasket")]),
        ("removed the pump and installed new", [("replace", "pump")]),
        ("replaced with new", [("replace", None)]),
        ("replaced 2 broken bolts with new ones", [("replace", "bolts")]),
        ("C/O hose on boom", [("replace", "hose")]),
        ("the bearing was replaced", [("replace", "bearing")]),
        ("cleaned and greased the chain", [("clean", "chain"), ("lubricate", "chain")]),
        ("Grease pins", [("lubricate", "pins")]),
        ("replaced grease line", [("replace", "grease line")]),
        ("repair crack in the gusset", [("repair", "gusset")]),
        ("retorqued bolts, checked the guard", [("tighten", "bolts"), ("check", "guard")]),
        ("how do I replace the spindle bearings", [("replace", "spindle bearings")]),
        ("the filter was not replaced", []),
        ("更换了两个轴承和油封", [("replace", "轴承"), ("replace", "油封")]),
        ("对滤网进行清洗", [("clean", "滤网")]),
        ("将螺栓拧紧", [("tighten", "螺栓")]),
        ("主轴轴承怎么换", [("replace", "主轴轴承")]),
        ("更 换继电器", [("replace", "继电器")]),
        ("换油", [("replace", "油")]),
        ("在加工过程中", []),
    ],
)
def test_jobs(analyser: Analyser, text: str, expected: list[tuple[str, str | None]]) -> None:
    jobs = analyser.annotate(text).jobs
    assert [(job.verb.concepts[0], job.part and job.part.text) for job in jobs] == expected


def test_unknown_words_stand_for_themselves(analyser: Analyser) -> None:
    [job] = analyser.annotate("replaced the zorbling flurb valve assembly iaw manual").jobs
    assert job.part and job.part.concepts == ("zorbling", "flurb", "valve")
