import pytest

from graph.evaluation import evaluate
from graph.site import Site
from graph.store.sqlite import SqliteStore
from nlu_models.errors import UserError
from tests.graph.logs import add, causes, counts, demo_cases, log

PUMP = log((3, "pump noisy", "bearing worn", "replaced bearing"))


def test_both_stores_give_the_same_answers(store, tmp_path, site):
    cases = demo_cases()[::3]
    (tmp_path / "other").mkdir()
    ours, theirs = add(site, cases), add(Site(store, tmp_path / "other"), cases)
    questions = [case.symptom for case in demo_cases()[1::25]]
    assert sum(bool(ours.diagnose(question).answers) for question in questions) > len(questions) / 2
    for question in questions:
        assert ours.diagnose(question) == theirs.diagnose(question)
    assert ours.code("E101") == theirs.code("E101")


def test_a_worker_follows_another_ones_import_and_undo(site):
    worker = Site(SqliteStore(site.home / "site.db"), site.home)
    assert causes(worker.advisor(), "pump noisy") == []
    add(site, PUMP)
    assert counts(worker.advisor(), "pump noisy") == {"bearing worn": 3}
    with site.change() as change:
        change.undo_import(change.imports()[-1].number)
    assert causes(worker.advisor(), "pump noisy") == []
    worker.store.close()


def test_a_change_that_fails_leaves_the_answers_as_they_were(site):
    add(site, PUMP)

    def fail_while_saving(stage, done, total):
        if stage == "Saving":
            raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"), site.change(fail_while_saving) as change:
        change.undo_import(1)
    assert counts(Site(site.store, site.home).advisor(), "pump noisy") == {"bearing worn": 3}


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:999])])
def test_a_lost_index_is_rebuilt_from_the_store(site, damage):
    before = add(site, PUMP).diagnose("pump noisy")
    for path in (site.home / "index").iterdir():
        damage(path)
    assert Site(site.store, site.home).advisor().diagnose("pump noisy") == before


def test_a_sites_own_synonym_takes_effect_without_importing_again(site):
    add(site, log((3, "pump noisy", "impeller cracked", ""), (2, "pump noisy", "whirligig cracked", "")))
    assert counts(site.advisor(), "pump noisy") == {"impeller cracked": 3, "whirligig cracked": 2}
    (site.home / "vocabulary.toml").write_text('[parts]\nimpeller = ["whirligig"]\n')
    assert counts(Site(site.store, site.home).advisor(), "pump noisy") == {"impeller cracked": 5}


def test_evaluation_asks_only_what_came_later(site):
    add(site, log((40, "pump noisy", "bearing worn", ""), (10, "pump noisy", "coupling loose", "")))
    result = evaluate(list(site.store.all_cases()), site.terms())
    assert (result.earlier, result.asked) == (40, 10)
    assert result.hits["faultbot"] == result.hits["plain search (BM25)"] == {1: 0, 3: 0, 5: 0}
    assert result.calibration_error > 0.8


def test_the_ranker_beats_search_on_the_demo_plant(site):
    add(site, demo_cases())
    result = evaluate(list(site.store.all_cases()), site.terms())
    assert result.hits["faultbot"][3] > result.hits["plain search (BM25)"][3]
    assert result.calibration_error < 0.15


def test_too_small_a_log_cannot_be_evaluated(site):
    add(site, PUMP)
    with pytest.raises(UserError, match="Import more"):
        evaluate(list(site.store.all_cases()), site.terms())
