"""Whether a repair held."""

import random
from dataclasses import replace
from datetime import datetime, timedelta

from graph.answer import Held
from graph.case import Case
from tests.graph.logs import add

START = datetime(2025, 1, 1)


def case(day, asset, repair="replaced bearing", cause="bearing worn", symptom="pump noisy"):
    return Case(reported=START + timedelta(day), asset=asset, symptom=symptom, cause=cause, repair=repair)


def repairs(advisor):
    answer = next(each for each in advisor.diagnose("pump noisy").answers if each.cause == "bearing worn")
    return {repair.text: repair.held for repair in answer.repairs}


def test_the_figures_equal_a_plain_count(site):
    chance = random.Random(1)
    cases = [case(chance.randrange(400), f"P-{chance.randrange(6)}") for _ in range(60)]
    last, month = max(each.reported for each in cases), timedelta(30)
    returned = [any(b.asset == a.asset and a.reported < b.reported <= a.reported + month for b in cases) for a in cases]
    held = sum(not back and each.reported + month <= last for each, back in zip(cases, returned, strict=True))
    assert 0 < held < held + sum(returned) < len(cases)
    assert repairs(add(site, cases)) == {"replaced bearing": Held(held, held + sum(returned), 0)}


def test_a_repair_that_holds_goes_before_a_commoner_one_that_does_not(site):
    greased = [case(day, "P-1", "greased bearing") for day in range(0, 200, 20)]
    replaced = [case(200, "P-1"), case(0, "P-2"), case(0, "P-3"), case(100, "P-2")]
    found = repairs(add(site, [*replaced, *greased, case(400, "F-1", "cleaned filter", "filter blocked", "fan hot")]))
    assert list(found.items()) == [("replaced bearing", Held(4, 4, 0)), ("greased bearing", Held(0, 10, 0))]


def test_the_same_symptom_with_another_cause_is_a_return(site):
    cases = [case(0, "P-1"), case(5, "P-1", "aligned shaft", "shaft misaligned")]
    assert repairs(add(site, cases)) == {"replaced bearing": Held(0, 1, 0)}


def test_nothing_is_claimed_without_assets_or_for_recent_repairs(site):
    assert repairs(add(site, [case(0, ""), case(100, ""), case(90, "P-1")])) == {"replaced bearing": None}


def test_neither_the_same_job_told_twice_nor_preventive_work_is_a_return(site):
    twice, service = case(0.6, "P-1", ""), replace(case(8, "P-1"), work_type="Preventive")
    assert repairs(add(site, [case(0, "P-1"), twice, service, case(99, "P-2")])) == {"replaced bearing": Held(1, 1, 0)}
