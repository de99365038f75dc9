import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph.building.fusion import Use, fuse
from graph.building.phrases import Meaning
from graph.case import Case
from tests.graph.logs import add, counts, log


def node_sizes(site, *wordings, symptom="主轴异响", repair="维修", times=3):
    advisor = add(site, log(*((times, symptom, cause, repair) for cause in wordings)))
    return sorted(answer.count for answer in advisor.diagnose(symptom).answers)


@pytest.mark.parametrize("times", [1, 6])
@pytest.mark.parametrize("repair", ["张紧皮带", ""])
@pytest.mark.parametrize(
    "wordings",
    [
        ("皮带松了", "传动皮带松弛"),
        ("軸承磨損", "轴承磨损"),
        ("Belt loose", "slack drive belt"),
        ("left bearing worn", "#2 bearing worn"),
        ("bearing worn", "轴承磨损"),
        ("No fault found", "could not duplicate"),
    ],
)
def test_wordings_of_one_cause_become_one(site, wordings, repair, times):
    assert node_sizes(site, *wordings, repair=repair, times=times) == [2 * times]


@pytest.mark.parametrize("times", [1, 6])
@pytest.mark.parametrize(
    "wordings",
    [
        ("压力高", "压力低"),
        ("系统压力过高", "系统压力过低"),
        ("oil pressure too high", "oil pressure too low"),
        ("belt too tight", "belt too loose"),
        ("valve stuck open", "valve stuck closed"),
        ("驱动器E101报警", "驱动器E102报警"),
        ("drive fault E101", "drive fault E102"),
        ("relief valve stuck", "check valve stuck"),
        ("inlet valve leaking", "drain valve leaking"),
        ("主轴轴承磨损", "电机轴承磨损"),
        ("保险丝F1熔断", "保险丝F2熔断"),
    ],
)
def test_different_causes_stay_apart_even_with_the_same_symptom_and_repair(site, wordings, times):
    assert node_sizes(site, *wordings, times=times) == [times, times]


def test_detail_after_a_cause_does_not_make_it_another(site):
    wordings = "主轴轴承磨损", "主轴轴承磨损，跳动0.02mm", "主轴轴承磨损，跳动0.03mm", "主轴轴承磨损，滚道有麻点"
    assert node_sizes(site, *wordings, repair="更换主轴轴承", times=2) == [8]


def test_a_vague_wording_does_not_bridge_opposites(site):
    advisor = add(
        site, log(*((n, "油缸不动", c, "调整溢流阀") for n, c in [(9, "压力故障"), (2, "压力高"), (2, "压力低")]))
    )
    for answer in advisor.diagnose("油缸不动").answers:
        assert not {"压力高", "压力低"} <= {stored.case.cause for stored in answer.cases}
    links = site.store.links(range(1, 14))
    assert len({link.node for link in links if link.text in ("压力高", "压力低")}) == 2


def test_opposites_in_narratives_stay_apart(site):
    stories = [f"故障现象：油缸动作异常。原因：系统压力{way}。处理：调整溢流阀。" for way in ("过高", "过低")]
    advisor = add(site, [Case(id=f"R{n}", narrative=text) for n, text in enumerate(stories * 2)])
    assert counts(advisor, "油缸动作异常") == {"系统压力过高": 2, "系统压力过低": 2}


@pytest.mark.parametrize(
    "story",
    ["Symptom: pump noisy. Cause: {}. Action: replaced the pump.", "Pump noisy. Found {}. Replaced the pump."],
)
def test_findings_in_narratives_stay_apart_though_one_repair_mends_both(site, story):
    found = ["shaft bent", "shaft bent", "impeller cracked"]
    advisor = add(site, [Case(id=f"R{n}", narrative=story.format(cause)) for n, cause in enumerate(found)])
    assert counts(advisor, "pump noisy") == {"shaft bent": 2, "impeller cracked": 1}


def test_a_position_stays_on_its_case_while_evidence_is_pooled(site):
    advisor = add(
        site,
        log(
            (2, "wheel noisy", "left wheel bearing worn", "replaced left wheel bearing"),
            (1, "wheel noisy", "right wheel bearing worn", "replaced right wheel bearing"),
        ),
    )
    [answer] = advisor.diagnose("right wheel noisy").answers
    assert (answer.cause, answer.count) == ("wheel bearing worn", 3)
    assert [(repair.text, repair.count) for repair in answer.repairs] == [("replaced right wheel bearing", 3)]
    assert "right wheel bearing worn" in [link.text for link in site.store.links([3])]


def test_a_bare_part_joins_the_one_that_its_symptom_points_to(site):
    advisor = add(
        site,
        log(
            (5, "spindle noisy", "spindle bearing worn", "replaced bearing"),
            (5, "conveyor squeals and stops", "roller bearing worn", "replaced bearing"),
            (1, "spindle noisy", "bearing worn", "replaced bearing"),
            (2, "conveyor squeals and stops", "bearing worn", "replaced bearing"),
        ),
    )
    assert advisor.diagnose("spindle noisy").answers[0].count == 6
    assert advisor.diagnose("conveyor squeals").answers[0].count == 7


def test_two_gaskets_that_a_log_keeps_naming_stay_two(site):
    advisor = add(
        site,
        log(
            (6, "intake leaking", "", "replaced intake gasket"),
            (5, "rocker cover leaking", "", "replaced rocker cover gasket"),
            (2, "rocker cover leaking", "", "removed & replaced gasket"),
        ),
    )
    assert [advisor.diagnose(text).answers[0].count for text in ("intake leaks", "rocker cover leaks")] == [6, 7]


def sets(*terms):
    return st.frozensets(st.sampled_from(terms), max_size=2)


@st.composite
def uses(draw):
    head = draw(st.sampled_from(["pump", "valve"]))
    action = draw(sets("faulty", "stuck")) | draw(st.sampled_from([set(), {"high"}, {"low"}, {"E101"}, {"E102"}]))
    meaning = Meaning("cause", frozenset(action), draw(sets("oil", "main")) | {head}, head=head)
    return Use(meaning, draw(sets("noisy", "hot")), draw(sets("replace", "adjust")), draw(st.booleans()))


@given(st.lists(uses(), max_size=30))
def test_no_node_ever_holds_opposites_or_two_codes(given_uses):
    held = {}
    for use, node in zip(given_uses, fuse(given_uses), strict=True):
        held.setdefault(node, set()).update(use.meaning.action)
    assert all(len(terms & {"high", "low", "E101", "E102"}) <= 1 for terms in held.values())
