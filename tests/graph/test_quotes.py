"""Answers claim only what their cases say, in the cases' own words."""

from contextlib import closing

import pytest

from graph.site import Site
from graph.store.sqlite import SqliteStore
from tests.graph.logs import add, demo_cases, log


@pytest.fixture
def diagnose(tmp_path):
    with closing(SqliteStore(tmp_path / "store.db")) as store:
        yield lambda cases, question: add(Site(store, tmp_path), cases).diagnose(question).answers


@pytest.mark.parametrize(
    ("cause", "repair"),
    [
        ("Oil level 2 L low", "Added 6 L oil"),
        ("Upper limit switch out of position", "Moved the upper limit switch forward"),
        ("Left bearing worn", "Replaced left bearing"),
        ("X轴丝杠磨损", "更换X轴丝杠"),
        ("油位低", "加注6 L液压油"),
    ],
)
def test_cause_and_repair_are_quoted_verbatim(diagnose, cause, repair):
    [answer] = diagnose(log((3, "gearbox noisy", cause, repair)), "gearbox noisy")
    assert (answer.cause, [each.text for each in answer.repairs]) == (cause, [repair])


def test_cause_omits_a_position_on_which_its_cases_disagree(diagnose):
    cases = log(
        (2, "fan noisy", "Left bearing worn", "Replaced left bearing"),
        (2, "fan noisy", "Right bearing worn", "Replaced right bearing"),
    )
    [answer] = diagnose(cases, "fan noisy")
    [repair] = answer.repairs
    assert (answer.cause, answer.count) == ("bearing worn", 4)
    assert repair.text == repair.cases[0].case.repair


def test_no_fault_found_holds_only_cases_that_say_so(diagnose):
    cases = log(
        (2, "engine runs rough", "", "Ran engine, could not duplicate."),
        (1, "engine runs rough", "", "Could not duplicate the rough running."),
        (4, "engine runs rough", "", "Leak check good."),
        (3, "engine runs rough", "", "Performed ground run, ops check good."),
        (2, "engine runs rough", "", "Referred to the vendor."),
    )
    answers = diagnose(cases, "engine runs rough")
    [no_fault] = [answer for answer in answers if answer.cause]
    assert (no_fault.cause.lower(), no_fault.count) == ("could not duplicate", 3)
    assert {stored.case.id for stored in no_fault.cases} == {"WO-1", "WO-2", "WO-3"}
    assert sorted(answer.count for answer in answers if not answer.cause) == [2, 7]


def test_cited_case_shows_its_own_repair_when_the_repair_is_rare(diagnose):
    parts = ["pump", "valve", "motor", "belt", "filter", "bearing", "coupling", "gearbox", "fan", "hose"]
    cases = log(*((2, f"{part} noisy", "", f"Inspected {part}") for part in parts))
    cases += log((1, "hydraulic accumulator smells", "", "Inspected accumulator"))
    first, *_ = diagnose(cases, "hydraulic accumulator smells")
    assert first.repairs[0].text == "Inspected accumulator"


def test_every_clause_quoted_from_the_demo_log_is_in_a_cited_case(tmp_path):
    cases = demo_cases()
    with closing(SqliteStore(tmp_path / "store.db")) as store:
        advisor = add(Site(store, tmp_path), cases)
        answers = [answer for case in cases[::5] for answer in advisor.diagnose(case.symptom).answers]
    quotes = [(answer.cause, answer.cases) for answer in answers if answer.cause]
    quotes += [(repair.text, repair.cases) for answer in answers for repair in answer.repairs]
    assert len(quotes) > 300
    for quote, cited in quotes:
        texts = [f"{stored.case.symptom} {stored.case.cause} {stored.case.repair}" for stored in cited]
        clauses = quote.replace("，", ", ").split(", ")
        assert any(all(clause in text for clause in clauses) for text in texts), quote


def test_cancelled_order_is_no_evidence(diagnose):
    cases = log(
        (2, "pump leaking", "Seal worn", "Replaced seal", {"other": (("Status", "Closed"),)}),
        (3, "pump leaking", "", "Raised twice by mistake", {"other": (("Status", "Cancelled"),)}),
    )
    assert [(answer.cause, answer.count) for answer in diagnose(cases, "pump leaking")] == [("Seal worn", 2)]
