"""Store reads are kept for one version of the graph, and no longer."""

import weakref
from datetime import datetime

from graph import shelf
from graph.bulk import without_collection
from graph.case import Case
from graph.importing import undo
from graph.recording import record
from graph.site import Site
from tests.bot.plant import import_into, write_plant


def labels(advisor, text):
    return [stored.case.label for answer in advisor.diagnose(text).answers for stored in answer.cases]


def test_a_full_shelf_gives_the_same_answers(store, tmp_path, monkeypatch):
    import_into(Site(store, tmp_path), write_plant(tmp_path))
    questions = ["pump noisy", "主轴异响", "pump noisy", "pump leaking"]
    roomy = Site(store, tmp_path).advisor()
    monkeypatch.setattr(shelf, "MOST_CASES", 3)
    monkeypatch.setattr(shelf, "MOST_CAUSES", 1)
    cramped = Site(store, tmp_path).advisor()
    assert [roomy.diagnose(text) for text in questions] == [cramped.diagnose(text) for text in questions]


def test_a_case_that_was_taken_back_is_not_cited_while_the_new_index_loads(store, tmp_path):
    site = Site(store, tmp_path)
    import_into(site, write_plant(tmp_path))
    assert labels(site.advisor(), "pump noisy")
    with site.change() as change:
        undo(change, None)
    with site._loading:
        assert not labels(site.advisor(), "pump noisy")


def test_earlier_versions_do_not_pile_up_in_memory(store, tmp_path):
    site, versions = Site(store, tmp_path), []
    import_into(site, write_plant(tmp_path))
    with without_collection():
        for number in range(4):
            record(site, Case(id=f"C-{number}", repair="oiled it", recorded_by="test:ann"), datetime(2026, 6, 1))
            versions.append(weakref.ref(site.advisor().shelf))
        assert [bool(version()) for version in versions[:2]] == [False, False]
