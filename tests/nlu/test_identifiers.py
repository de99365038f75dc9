import pytest

from nlu_models.analyser import Analyser
from nlu_models.codes import canonical_code
from nlu_models.vocabulary import Vocabulary

SITE = Analyser(
    Vocabulary(
        assets={"VM-03": "VM-03", "3号加工中心": "VM-03", "A": "A", "D": "D", "行车": "HC-01", "2号水泵": "P2"},
        models=frozenset({"VMC850", "CK6150", "Model S"}),
        codes=frozenset({"E101", "E-410", "401", "OC"}),
    )
)


@pytest.mark.parametrize("text", ["Ｅ４１０", "e410", "E 410", " E-410 "])
def test_spellings_of_one_code(text: str) -> None:
    assert canonical_code(text) == "E410"


def test_a_break_between_digits_matters() -> None:
    assert canonical_code("1-23") != canonical_code("12-3")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("vm03报Ｅ４１０", ["asset VM-03", "code E410"]),
        ("ＶＭ－０３ shows e 101.", ["asset VM-03", "code E101"]),
        ("三号加工中心异响", ["asset VM-03"]),
        ("VM-031 and VM-03-1", []),
        ("E102", ["code E102"]),
        ("E1010", ["code E1010"]),
        ("401号报警", ["code 401"]),
        ("alarm 401", ["code 401"]),
        ("ran 401 parts", []),
        ("alarm 12 times", []),
        ("error code 7035", ["code 7035"]),
        ("故障码P0301", ["code P0301"]),
        ("X52报警", ["code X52"]),
        ("M12 bolt on R2 door", []),
        ("drive shows OC", ["code OC"]),
        ("vmc-850 or ck 6150", ["model VMC850", "model CK6150"]),
        ("A hose burst on a boom, I'd say", []),
        ("REPLACE A HOSE ON A/C", []),
        ("phase A tripped, A相过流", []),
        ("hose burst on D", ["asset D"]),
        ("faults on excavator A", ["asset A"]),
        ("machine d leaks", ["asset D"]),
        ("行车异响", ["asset HC-01"]),
        ("自行车异响", []),
    ],
)
def test_identifiers(text: str, expected: list[str]) -> None:
    spans = SITE.annotate(text).spans
    assert [
        f"{span.label} {span.concepts[0]}" for span in spans if span.label in ("asset", "model", "code")
    ] == expected


def test_an_assets_name_still_names_a_part() -> None:
    annotation = SITE.annotate("2号水泵漏水")
    assert [fault.part and fault.part.text for fault in annotation.faults] == ["水泵"]
    assert ("P2",) in [span.concepts for span in annotation.spans]


def test_a_part_stops_at_an_asset_or_model() -> None:
    [fault] = SITE.annotate("VMC850 VM-03 spindle noisy").faults
    assert fault.part and fault.part.text == "spindle"
