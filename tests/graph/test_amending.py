"""A few cases change the graph in place, and it stays what their links add up to."""

import random
from collections import Counter
from dataclasses import replace
from datetime import datetime

import pytest

from graph import upkeep
from graph.building import build
from graph.case import Case, Import, StoredCase
from graph.curation import curations, forget, merge, split, wordings
from graph.recording import record, withdraw
from graph.site import Site
from tests.graph.logs import add, causes, counts, demo_cases, log

NOW = datetime(2026, 6, 1)
PUMP = log((5, "pump noisy", "bearing worn", "replaced bearing"), (3, "pump noisy", "coupling loose", "tightened it"))


@pytest.fixture(params=["amended", "rebuilt"])
def either_way(request, monkeypatch):
    if request.param == "amended":
        always_amend(monkeypatch)


def always_amend(monkeypatch):
    monkeypatch.setattr(upkeep, "_is_worth_rebuilding", lambda cases, *_: not cases)


def told(site, id, **fields):
    return record(site, Case(id=id, recorded_by="test:ann", **fields), NOW)


def everything(store):
    numbers = [stored.number for stored in store.all_cases()]
    links = store.links(numbers)
    found = sorted({link.node for link in links if link.kind == "cause"})
    return links, store.repairs(found, 999), store.symptoms(found, 999)


def test_counts_are_those_of_the_links_after_any_edits(store, tmp_path, monkeypatch):
    site, chance = Site(store, tmp_path), random.Random(4)
    cases = [replace(case, code=chance.choice(["", "E1", "E2"])) for case in demo_cases()[:160]]
    add(site, cases[:100])
    always_amend(monkeypatch)
    for step in range(5):
        with site.change() as change:
            number, last = change.next_import_number(), change.last_case_number()
            numbers = [*chance.sample(range(1, 101), 8), *range(last + 1, last + 6)]
            written = [StoredCase(each, number, number, chance.choice(cases)) for each in numbers]
            change.add_import(Import(number, NOW, ("log.csv",), 5, 8, ()), written, [])
        stored = record(site, replace(cases[-step], id=f"C-{step}", code="E3", recorded_by="test:ann"), NOW)
        if step % 2:
            withdraw(site, stored.case.id)

    links, repairs, symptoms = everything(store)
    cause_of = {link.case: link.node for link in links if link.kind == "cause"}
    for kind, evidence in (("repair", repairs), ("symptom", symptoms)):
        shared = Counter((cause_of[x.case], x.node) for x in links if x.kind == kind and x.case in cause_of)
        assert {(e.cause.key, n.node.key): n.cases for e in evidence for n in e.neighbours} == shared
        for found in evidence:
            assert [n.cases for n in found.neighbours] == sorted((n.cases for n in found.neighbours), reverse=True)
    nodes = [node for e in (*repairs, *symptoms) for node in (e.cause, *(n.node for n in e.neighbours))]
    assert all(node.cases == sum(link.node == node.key for link in links) for node in nodes)
    for code in ("E1", "E2", "E3"):
        raised = [stored.number for stored in store.all_cases() if stored.case.code == code]
        assert store.cases_with_code(code) == len(raised)
        expected = Counter(cause_of[number] for number in raised if number in cause_of)
        assert {node.key: cases for node, cases, _ in store.causes_of_code(code, 999)} == expected
    assert site.advisor().case_count == sum(1 for _ in store.all_cases())


def test_taking_a_case_back_leaves_no_trace(store, tmp_path, either_way):
    site = Site(store, tmp_path)
    before = add(site, PUMP).diagnose("pump noisy"), everything(store)
    stored = told(site, "C-1", symptom="pump noisy", cause="shaft bent", repair="straightened shaft", code="E9")
    assert counts(site.advisor(), "pump noisy")["shaft bent"] == 1
    withdraw(site, stored.case.id)
    assert (site.advisor().diagnose("pump noisy"), everything(store)) == before
    assert store.cases_with_code("E9") == 0


def test_a_failed_amendment_changes_nothing(store, tmp_path, monkeypatch):
    site = Site(store, tmp_path)
    add(site, PUMP)
    always_amend(monkeypatch)
    before, amend = everything(store), upkeep.Upkeep._amend
    monkeypatch.setattr(upkeep.Upkeep, "_amend", lambda *arguments: amend(*arguments) and 1 / 0)
    with pytest.raises(ZeroDivisionError):
        told(site, "C-1", symptom="pump noisy", cause="bearing worn")
    assert everything(store) == before
    assert counts(Site(store, tmp_path).advisor(), "pump noisy")["bearing worn"] == 5


def test_a_new_fault_asset_and_code_are_known_in_the_next_answer(site, either_way):
    add(site, PUMP)
    told(site, "C-1", asset="KLN-7", code="Z77", symptom="kiln door sticks", cause="hinge seized", repair="oiled hinge")
    worker = Site(site.store, site.home).advisor()
    assert causes(worker, "kiln door sticks") == ["hinge seized"]
    assert worker.code("Z77").count == 1
    assert [span.label for span in worker.annotate("KLN-7").spans] == ["asset"]


def test_recording_twice_counts_once_and_is_no_import(site, either_way):
    add(site, PUMP)
    assert told(site, "C-1", symptom="pump noisy", like=8) == told(site, "C-1", symptom="pump noisy", like=8)
    assert counts(site.advisor(), "pump noisy") == {"bearing worn": 5, "coupling loose": 4}
    assert len(site.store.imports()) == 1


def test_confirmations_in_any_words_lift_the_cited_cause(site, either_way):
    add(site, PUMP)
    for number in range(5):
        told(site, f"C-{number}", symptom="pump noisy", cause="whatever", repair="did it", like=8)
    first = site.advisor().diagnose("pump noisy").answers[0]
    assert (first.cause, first.count, first.repairs[0].count) == ("coupling loose", 8, 8)


def test_a_repair_tried_in_vain_is_no_evidence_and_weighs_against_its_cause(site, either_way):
    before = add(site, PUMP).diagnose("pump noisy").answers[0]
    for number in range(3):
        told(site, f"C-{number}", symptom="pump noisy", like=1, in_vain=True)
    after = next(each for each in site.advisor().diagnose("pump noisy").answers if each.key == before.key)
    assert (after.count, after.cases, after.repairs[0].held.in_vain) == (5, before.cases, 3)
    assert after.probability < before.probability
    assert site.advisor().case_count == 8


def test_a_log_too_large_to_study_whole_is_counted_whole(site, monkeypatch):
    monkeypatch.setattr(build, "MOST_STUDIED", 30)
    rare = Case(id="R", symptom="kiln door sticks", cause="hinge seized")
    advisor = add(site, [*PUMP[:1], rare, *PUMP * 20])
    assert counts(advisor, "pump noisy") == {"bearing worn": 101, "coupling loose": 60}
    assert causes(advisor, "kiln door sticks") == ["hinge seized"]


def keys(site):
    return {answer.cause: answer.key for answer in site.advisor().diagnose("pump noisy").answers}


def test_a_merge_outlasts_new_cases_and_a_new_import_until_it_is_forgotten(site, either_way):
    add(site, PUMP)
    merge(site, list(keys(site).values()), "test:ann")
    told(site, "C-1", symptom="pump noisy", cause="coupling loose")
    assert list(counts(site.advisor(), "pump noisy").values()) == [9]
    withdraw(site, "C-1")
    with site.change() as change:
        change.undo_import(1)
    assert list(counts(add(site, PUMP[::-1]), "pump noisy").values()) == [8]
    forget(site, curations(site)[0].number)
    assert counts(site.advisor(), "pump noisy") == {"bearing worn": 5, "coupling loose": 3}


def test_a_split_wording_stays_apart(site, either_way):
    add(site, log((5, "pump noisy", "bearing worn", ""), (2, "pump noisy", "worn bearing", "")))
    key = keys(site)["bearing worn"]
    assert wordings(site, key) == [("bearing worn", 5), ("worn bearing", 2)]
    split(site, key, "Worn bearing", "test:ann")
    told(site, "C-1", symptom="pump noisy", cause="worn bearing")
    assert counts(site.advisor(), "pump noisy") == {"bearing worn": 5, "worn bearing": 3}


def correct(site, cases):
    with site.change() as change:
        number = change.next_import_number()
        written = [StoredCase(each, 1, number, case) for each, case in cases.items()]
        change.add_import(Import(number, NOW, ("log.csv",), 0, len(cases), (1,)), written, [])
    return site.advisor()


def test_a_confirmation_keeps_its_own_words_once_the_cited_case_is_another(site, either_way):
    add(site, PUMP)
    confirmed = {"symptom": "pump noisy", "cause": "coupling loose", "repair": "tightened it", "like": 8}
    told(site, "C-1", **confirmed)
    correct(site, {8: replace(PUMP[7], cause="impeller cracked", repair="replaced impeller")})
    told(site, "C-2", **confirmed)
    assert counts(site.advisor(), "pump noisy") == {"bearing worn": 5, "coupling loose": 4, "impeller cracked": 1}


def test_causes_that_only_confirmations_still_tell_of_can_be_merged(site):
    add(site, PUMP)
    for case, like in ((PUMP[0], 1), (PUMP[7], 8)):
        told(site, f"C-{like}", symptom=case.symptom, cause=case.cause, repair=case.repair, like=like)
    with site.change() as change:
        change.undo_import(1)
    merge(site, list(keys(site).values()), "test:ann")
    assert list(counts(site.advisor(), "pump noisy").values()) == [2]


def test_the_directory_follows_corrections_and_withdrawals(site, either_way):
    times = [datetime(2026, month, 1) for month in (1, 2, 3, 12)]
    shops = ("Old", "Old", "New", "New")
    cases = [
        replace(PUMP[0], asset="P-1", reported=time, workshop=shop) for time, shop in zip(times, shops, strict=True)
    ]
    add(site, cases)
    withdraw(site, told(site, "C-1", asset="TYPO-9", symptom="pump noisy").case.id)
    directory = correct(site, {4: replace(cases[3], reported=times[1]), 1: replace(cases[0], cost=5.0)}).directory
    assert (directory.first, directory.last) == (times[0], times[2])
    assert [(asset.id, asset.workshop) for asset in directory.assets] == [("P-1", "New")]


def test_a_cause_stays_with_its_code_when_its_examples_are_corrected(site, either_way):
    cases = log((9, "pump noisy", "bearing worn", ""), code="E1", workshop="East")
    add(site, [*cases, Case(symptom="stopped", code="E1", workshop="East")])
    advisor = correct(site, {number: replace(cases[0], cause="impeller cracked") for number in range(5, 10)})
    for workshops in (None, frozenset(["East"])):
        report = advisor.code("E1", workshops)
        assert {answer.cause: answer.count for answer in report.answers} == {"impeller cracked": 5, "bearing worn": 4}
        assert report.count == 10


def test_someone_limited_to_a_workshop_gets_its_true_counts_from_a_sampled_log(site, monkeypatch):
    monkeypatch.setattr(build, "MOST_STUDIED", 12)
    worn = log((60, "pump noisy", "bearing worn", "replaced bearing"))
    add(site, [replace(case, workshop="AB"[n % 3 > 0], code="E7") for n, case in enumerate(worn)])
    always_amend(monkeypatch)

    def seen(*workshops):
        advisor = site.advisor()
        diagnosed = advisor.diagnose("pump noisy", workshops=frozenset(workshops)).answers
        return [answer.count for answer in (*diagnosed, *advisor.code("E7", frozenset(workshops)).answers)]

    assert (seen("A"), seen("B"), seen("A", "B"), seen("C")) == ([20, 20], [40, 40], [60, 60], [])
    stored = told(site, "C-1", workshop="A", code="E7", symptom="pump noisy", cause="bearing worn")
    assert (seen("A"), seen("B")) == ([21, 21], [40, 40])
    withdraw(site, stored.case.id)
    assert seen("A") == [20, 20]
