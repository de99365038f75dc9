from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph.case import Case
from graph.site import Site
from graph.store.sqlite import SqliteStore
from tests.graph.logs import add, causes, counts, demo_cases, log

WORKSHOP = log(
    (8, "spindle noisy", "bearing worn", "replaced bearing", {"asset": "M-01", "model": "VX500", "spares": "7014 set"}),
    (5, "spindle noisy", "belt loose", "tightened belt", {"asset": "M-02", "model": "VX900"}),
    (2, "spindle noisy", "No fault found", "", {"asset": "M-01", "model": "VX500"}),
    (6, "drive trips", "fan seized", "replaced fan", {"code": "E101", "category": "Electrical"}),
    (3, "drive trips", "cable damaged", "repaired cable", {"code": "E102", "category": "Electrical"}),
    (4, "液压站压力低", "溢流阀卡滞", "清洗溢流阀"),
    (4, "液压站漏油", "密封圈老化", "更换密封圈"),
)


def advisor_on(folder, cases):
    with closing(SqliteStore(folder / "store.db")) as store:
        yield add(Site(store, folder), cases)


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    yield from advisor_on(tmp_path_factory.mktemp("workshop"), WORKSHOP)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    yield from advisor_on(tmp_path_factory.mktemp("demo"), demo_cases())


def test_causes_come_in_order_with_their_repairs_parts_and_cases(workshop):
    assert counts(workshop, "the spindle is making a noise") == {
        "bearing worn": 8,
        "belt loose": 5,
        "No fault found": 2,
    }
    first, second, _ = workshop.diagnose("spindle noisy").answers
    assert first.probability == pytest.approx(8 / 15, abs=0.15)
    assert second.probability == pytest.approx(5 / 15, abs=0.15)
    assert [(repair.text, repair.count, repair.parts) for repair in first.repairs] == [
        ("replaced bearing", 8, ("7014 set",))
    ]
    assert [stored.case.id for stored in first.cases] == ["WO-8", "WO-7", "WO-6", "WO-5", "WO-4"]


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("M-02 spindle noisy", "belt loose"),
        ("m02 spindle noisy", "belt loose"),
        ("spindle noisy on the VX900", "belt loose"),
        ("M-01 spindle noisy", "bearing worn"),
        ("drive trips with E102", "cable damaged"),
        ("drive trips with E101", "fan seized"),
        ("alarm E102", "cable damaged"),
        ("spindle noisy, the bearing is not worn", "belt loose"),
        ("液压站不漏油，就是压力低", "溢流阀卡滞"),
        ("液壓站漏油", "密封圈老化"),
        ("主轴异响", "bearing worn"),
        ("hydraulic power unit is leaking oil", "密封圈老化"),
        ("溢流阀卡了", "溢流阀卡滞"),
    ],
)
def test_what_the_question_adds_shifts_the_ranking(workshop, question, cause):
    assert causes(workshop, question)[0] == cause


@pytest.mark.parametrize(
    "question",
    [
        "violin peg is loose",
        "toaster burns the bread",
        "洗碗机洗不干净",
        "alarm E103",
        "what is for lunch",
        "",
        "？！",
        "🙂",
    ],
)
def test_nothing_similar_gets_no_guess(workshop, question):
    assert workshop.diagnose(question).answers == ()


def test_the_category_is_that_of_the_first_answer(workshop):
    assert workshop.diagnose("drive trips").category == "Electrical"


def test_how_to_fix_a_part(workshop):
    [answer] = workshop.repairs("how do I replace the fan")
    assert [repair.text for repair in answer.repairs] == ["replaced fan"]
    assert workshop.repairs("溢流阀怎么清洗")[0].repairs[0].text == "清洗溢流阀"
    assert workshop.repairs("how do I replace the violin peg") == ()


def test_a_code_gives_only_its_own_cases(workshop):
    report = workshop.code("E102")
    assert (report.count, [(answer.cause, answer.count) for answer in report.answers]) == (3, [("cable damaged", 3)])
    assert workshop.code("E10").answers == ()


def test_a_log_of_problems_and_actions_has_no_cause_to_name(site):
    advisor = add(site, log((3, "L/H CYL BAFFLE SCREW MISSING.", "", "INSTALLED NEW SCREW.")))
    [answer] = advisor.diagnose("baffle screw is missing").answers
    assert (answer.cause, answer.repairs[0].text) == (None, "INSTALLED NEW SCREW")


def test_a_narrative_gives_the_same_as_columns(site):
    story = "Conveyor stopped, line down two hours. Found the drive chain broken. Replaced the drive chain. Tested OK."
    [answer] = add(site, [Case(id="R-1", narrative=story)]).diagnose("conveyor stopped").answers
    assert "drive chain broken" in answer.cause
    assert [repair.text for repair in answer.repairs] == ["Replaced the drive chain"]


def test_cases_that_only_repeat_the_question_are_omitted_beside_an_answer(site):
    lines = ["engine won't start"] * 9 + ["engine won't start, replaced starter motor"]
    advisor = add(site, [Case(id=f"R-{number}", narrative=line) for number, line in enumerate(lines)])
    [answer] = advisor.diagnose("engine won't start").answers
    assert answer.repairs[0].text == "replaced starter motor"


@pytest.mark.parametrize("cases", [[], [Case(id="1", asset="P-01", cost=3.0)], [Case(id="1", symptom="???")]])
def test_a_log_with_nothing_to_learn_from_answers_nothing(site, cases):
    advisor = add(site, cases)
    assert (advisor.diagnose("pump leaking").answers, advisor.repairs("replace the pump")) == ((), ())


def test_headings_in_a_narrative_serve_as_columns(site):
    as_one_text = [
        replace(
            c, narrative=f"故障现象：{c.symptom}。原因：{c.cause}。处理：{c.repair}", symptom="", cause="", repair=""
        )
        for c in WORKSHOP[-8:]
    ]
    assert counts(add(site, as_one_text), "液压站压力低")["溢流阀卡滞"] == 4


WORDS = ["spindle", "pump", "not", "noisy", "leaking", "E101", "VM-03", "主轴", "无", "异响", "油温", "高", "，", "and"]


@given(st.one_of(st.text(max_size=40), st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)))
def test_every_answer_is_backed_by_cases_that_say_so(demo, question):
    answers = demo.diagnose(question).answers
    chances = [answer.probability for answer in answers]
    assert len(answers) <= 5
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) <= 1
    for answer in answers:
        assert 0 < len(answer.cases) <= answer.count
        for text, cases in [(answer.cause or "", answer.cases), *((r.text, r.cases) for r in answer.repairs)]:
            written = "".join(s.case.symptom + s.case.cause + s.case.repair for s in cases)
            assert {character for character in text if character.isalnum()} <= set(written)


def test_a_cause_about_no_part_lends_no_repair_from_another_machine(site):
    rows = (
        (1, "Autoclave leaks steam", "Worn out", "New gasket"),
        (1, "Monitor will not charge", "Worn out", "New battery"),
    )
    [answer] = add(site, log(*rows)).diagnose("autoclave leaking").answers
    assert ([s.case.id for s in answer.cases], [repair.text for repair in answer.repairs]) == (["WO-1"], ["New gasket"])


def test_a_bare_repair_is_quoted_as_it_was_written(site):
    [answer] = add(site, log((1, "Autoclave leaks steam", "Worn out", "Replaced"))).diagnose("autoclave leaks").answers
    assert [(repair.text, repair.parts) for repair in answer.repairs] == [("Replaced", ())]


def test_a_word_in_the_code_column_is_still_a_word(site):
    advisor = add(site, log((2, "pump dead", "fuse blown", "", {"code": "LEAKING"})))
    assert [(f.part.text, f.failure.text) for f in advisor.annotate("pump leaking").faults] == [("pump", "leaking")]


@pytest.mark.parametrize(("question", "chinese"), [("air compressor overheating", False), ("主轴异响，有振纹", True)])
def test_a_log_in_two_languages_answers_in_the_askers(demo, question, chinese):
    diagnosis = demo.diagnose(question)
    first = diagnosis.answers[0]
    texts = [diagnosis.category, first.cause, *(text for r in first.repairs for text in (r.text, *r.parts))]
    assert {not text.isascii() for text in texts} == {chinese}
