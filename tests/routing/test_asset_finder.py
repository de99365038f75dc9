import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph.assets import AssetFinder
from graph.directory import Asset
from nlu_models.analyser import Analyser
from nlu_models.vocabulary import SiteTerm, Vocabulary

NAMES = {
    "VM-01": "1号加工中心",
    "VM-02": "2号加工中心",
    "VM-03": "3号加工中心",
    "VM-12": "12号加工中心",
    "KY-01": "空压机",
    "CK-01": "数控车床",
    "CK-02": "数控车床",
    "P-4": "Cooling water pump 4",
    "P-5": "Cooling water pump 5",
    "ZF-07": "蒸发结晶釜（备用）",
    "A-3": "",
    "Boiler 2": "",
    "B": "Excavator",
}
CENTRES = "VM-01 VM-02 VM-03 VM-12"


@pytest.fixture(scope="module")
def finder():
    written = {id: id for id in NAMES} | {name: id for id, name in NAMES.items() if name and name != "数控车床"}
    terms = (SiteTerm("part", "空压机", ("大风箱",)),)
    vocabulary = Vocabulary(assets=written, models=frozenset({"CK615"}), codes=frozenset({"AL-07"}), terms=terms)
    return AssetFinder([Asset(id, name, "", "") for id, name in NAMES.items()], Analyser(vocabulary).annotate)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, [(text, "VM-03")]) for text in ("vm03", "ＶＭ－０３", "VM 3", "vm-3", "vm_003", "三号加工中心")),
        *(
            (text, [(text, "VM-03")])
            for text in ("3#加工中心", "加工中心3号", "machining centre 3", "#3 VMC", "3號立加")
        ),
        ("vm3上个月坏了几次", [("vm3", "VM-03")]),
        ("十二号加工中心", [("十二号加工中心", "VM-12")]),
        ("加工中心VM-02异响", [("加工中心VM-02", "VM-02")]),
        ("1号和2号加工中心", [("1号和2号加工中心", "VM-01 VM-02")]),
        ("VM-01 vs vm2", [("VM-01", "VM-01"), ("vm2", "VM-02")]),
        ("the air compressor is hot", [("air compressor", "KY-01")]),
        ("compressor", [("compressor", "KY-01")]),
        ("大风箱过热", [("大风箱", "KY-01")]),
        ("lathe two", [("lathe two", "CK-02")]),
        ("2号车床", [("2号车床", "CK-02")]),
        ("all the CNC lathes", [("CNC lathes", "CK-01 CK-02")]),
        ("5号水泵", [("5号水泵", "P-5")]),
        ("蒸发结晶釜漏了", [("蒸发结晶釜", "ZF-07")]),
        ("锅炉", [("锅炉", "Boiler 2")]),
        ("7号机", [("7号机", "ZF-07")]),
        ("excavator B", [("excavator B", "B")]),
        # A number that counts or dates is no part of the name.
        ("加工中心3月的故障", [("加工中心", CENTRES)]),
        ("加工中心三月的故障", [("加工中心", CENTRES)]),
        ("加工中心十二月", [("加工中心", CENTRES)]),
        ("加工中心一直报警", [("加工中心", CENTRES)]),
        ("加工中心2025年", [("加工中心", CENTRES)]),
        ("3月2号车床坏了", [("车床", "CK-01 CK-02")]),
        ("reset the lathe 2 times", [("lathe", "CK-01 CK-02")]),
        # Like this site's, but not in its log.
        *((text, [(text, "")]) for text in ("VM-09", "vm99", "XY-01", "9号加工中心", "lathe 7")),
        *(
            (text, [])
            for text in ("a 3 mm gap", "hydraulic pump leaking", "CK615", "AL-07", "top-10 in Q3", "锯条断了")
        ),
    ],
)
def test_what_a_text_mentions(finder, text, expected):
    found = [(text[m.start : m.end], " ".join(asset.id for asset in m.assets)) for m in finder.find(text)]
    assert found == expected


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"3十二号#- (和٣²", "vm", "03", "lathe", "加工中心", "机", "and", "no."]), max_size=9))
def test_mentions_lie_in_the_text_in_order(finder, pieces):
    text = "".join(pieces)
    edges = [0, *(edge for mention in finder.find(text) for edge in (mention.start, mention.end)), len(text)]
    assert edges == sorted(edges)
