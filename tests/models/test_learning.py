"""`faultbot train` with no labels, and what its models do for the graph."""

import random
import socket
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import numpy as np
import pytest

from bot.dialogue import Dialogue
from bot.learning.contest import Trial
from bot.learning.training import train_site
from bot.opening import open_site
from bot.settings import Settings
from graph.archive import load_archive
from graph.building.build import Builder
from graph.building.phrases import Phraser
from graph.building.progress import silent
from graph.case import Case, StoredCase
from graph.choosing import Chooser
from graph.index import Index
from graph.index_file import save_index
from graph.learned.categories import with_opinion
from graph.learned.models import Models
from graph.learned.roles import RoleAnalyser
from graph.learned.spans import new_terms, with_entities
from nlu_models.analyser import Analyser
from nlu_models.serving.prediction import Entity, Prediction
from nlu_models.serving.text_model import TextModel
from nlu_models.training.examples import Example
from nlu_models.training.train import train_model
from nlu_models.vocabulary import Vocabulary
from tests.bot.plant import desks_of
from tests.graph.logs import add, causes, log
from tests.models.samples import make_examples

CAUSE_OF = {"leak": "seal worn", "noise": "bearing worn", "break": "bracket loose"}


def plant():
    """Every tenth case has no category."""
    return [
        Case(f"WO-{n}", symptom=e.text, cause=CAUSE_OF[e.category], category=e.category if n % 10 else "")
        for n, e in enumerate(make_examples(300, seed=3))
    ]


def stored(cases):
    return [StoredCase(number, 1, 1, case) for number, case in enumerate(cases, 1)]


@pytest.fixture(scope="module")
def trained(tmp_path_factory, recipe):
    """A site, what training decided, and the answers that a worker gave meanwhile."""
    home = tmp_path_factory.mktemp("home")
    with open_site(Settings(home=home)) as site, open_site(Settings(home=home)) as worker:
        add(site, plant())
        meanwhile = []
        with ThreadPoolExecutor(1) as pool:
            training = pool.submit(train_site, site, recipe, silent)
            while wait([training], timeout=0.05).not_done:
                meanwhile.append(causes(worker.advisor(), "pump leaking")[0])
        yield site, {decision.model: decision for decision in training.result()}, meanwhile


def test_only_the_models_that_earn_it_serve(trained):
    site, decisions, _ = trained
    assert site.registry.serving() == {"classifier": 1}
    # The rules get every one of these right, so there is nothing for the others to add.
    assert decisions["extractor"].trial.before.mean() == 1
    assert [model for model, decision in decisions.items() if decision.serves] == ["classifier"]
    assert decisions["roles"].remark == "the log has too few narratives"


def test_a_worker_answers_all_through_training(trained):
    assert set(trained[2]) == {"seal worn"}


def test_a_case_without_a_category_gets_one_marked_as_predicted(trained):
    dialogue, truth = Dialogue(desks_of(trained[0])), make_examples(300, seed=3)
    for number in range(0, 300, 10):
        assert f"Category: {truth[number].category} (predicted)" in dialogue.respond(f"WO-{number}", {}).reply.text
    assert "(predicted)" not in dialogue.respond("WO-11", {}).reply.text
    assert "Category: leak" in dialogue.respond("valve leaking", {}).reply.text


def test_training_again_on_the_same_log_trains_nothing(trained, recipe):
    site = trained[0]
    train_site(site, recipe, silent)
    assert (list(site.registry.versions()), site.registry.serving()) == ([1], {"classifier": 1})


def test_the_graph_is_rebuilt_after_a_rollback(trained):
    site = trained[0]
    try:
        site.registry.roll_back()
        site.refresh()
        assert "prediction" not in {link.kind for link in site.store.links([1])}
    finally:
        site.registry.switch({"classifier": 1})
        site.refresh()
    assert "prediction" in {link.kind for link in site.store.links([1])}


def test_the_rules_answer_while_the_model_server_is_down(trained, caplog, monkeypatch):
    monkeypatch.setattr("graph.learned.categories.BEYOND_DOUBT", 2)  # so that the classifier is asked
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        settings = Settings(home=trained[0].home, model_server={"url": f"http://127.0.0.1:{unused.getsockname()[1]}"})
        with open_site(settings) as site:
            assert causes(site.advisor(), "motor noisy")[0] == "bearing worn"
    assert "The rules answer" in caplog.text


def test_a_word_that_only_the_extractor_knows_becomes_a_site_term(tmp_path, recipe):
    examples = [replace(e, text=e.text.replace("dripping", "zzzqzzzq"), category=None) for e in make_examples(400, 5)]
    train_model(examples, tmp_path, recipe)
    predict = TextModel.load(tmp_path).predict
    cases = stored(log((2, "3, pump zzzqzzzq", "seal worn", ""), (2, "4, valve zzzqzzzq today", "seal worn", "")))

    def faults(said):
        return [(fault.part.text, fault.failure.text) for fault in said.faults]

    plain = Builder(cases, [], ()).build("").index
    assert faults(Chooser(plain).likely_causes("5, motor zzzqzzzq").question) == []
    reader = Chooser(plain, Models(predict, finds_entities=True))
    assert faults(reader.likely_causes("5, motor zzzqzzzq").question) == [("motor", "zzzqzzzq")]
    taught = Builder(cases, [], (), Models(predict))
    assert faults(Analyser(taught.vocabulary).annotate("belt zzzqzzzq")) == [("belt", "zzzqzzzq")]


@pytest.mark.parametrize(("sorts", "kind"), [(["zorb ", "quill "], "wibbet"), (["甲型", "乙型"], "魍魉")])
def test_a_nested_span_tells_fusion_the_kind_of_part(sorts, kind):
    def predict(texts):
        return [Prediction(tuple(Entity(start, len(t), "part") for start in (0, t.index(kind)))) for t in texts]

    names = [sort + kind for sort in sorts]
    taught = Analyser(Vocabulary(terms=new_terms(names, Analyser(), predict)))
    for name, predicted in zip(names, predict(names), strict=True):
        for said in (taught.annotate(name), with_entities(Analyser().annotate(name), predicted.entities)):
            whole = said.spans[0]
            assert (whole.text, Phraser(taught).head(whole)) == (name, kind)


def test_the_dpcnn_settles_a_role_that_the_rules_cannot_see(tmp_path, recipe):
    chance = random.Random(0)
    endings = {"symptom": "noisy", "repair": "zzzq"}
    examples = [
        Example(f"{chance.choice(['pump', 'belt', 'valve'])} {number} {ending}", category=role)
        for number in range(150)
        for role, ending in endings.items()
    ]
    train_model(examples, tmp_path, replace(recipe, category_head="dpcnn"))
    analyser, story = RoleAnalyser(Vocabulary(), TextModel.load(tmp_path).predict), "pump noisy. belt zzzq."
    assert [clause.role for clause in Analyser().clauses(story)] != ["symptom", "repair"]
    assert [clause.role for clause in analyser.clauses(story)] == ["symptom", "repair"]


def test_the_topic_ranker_learns_and_is_saved_with_the_index(tmp_path):
    built = Builder(stored(plant()), [], (), Models(ranks_by_topics=True)).build("")
    save_index(built.index, built.workings, tmp_path / "index.npz")
    chooser = Chooser(load_archive(Index, tmp_path / "index.npz"))
    asked = make_examples(60, seed=9)
    first = [chooser.likely_causes(example.text).category == example.category for example in asked]
    assert load_archive(Index, tmp_path / "index.npz").topics is not None
    assert np.mean(first) > 0.8


def test_the_classifiers_opinion_moves_probability_between_categories():
    chances = np.array([0.3, 0.1, 0.35, 0.05])
    moved = with_opinion(chances, ["a", "a", "b", ""], {"a": 0.95, "b": 0.05})
    assert (moved.argmax(), moved[3]) == (0, 0.05)
    assert (moved.sum(), moved[0] / moved[1]) == pytest.approx((0.8, 3))


@pytest.mark.parametrize(
    ("won", "lost", "better", "no_worse"), [(9, 1, True, True), (6, 5, False, True), (1, 9, False, False)]
)
def test_a_gain_must_stand_out_from_the_noise(won, lost, better, no_worse):
    trial = Trial(np.array([0] * won + [1] * lost + [1] * 80), np.array([1] * won + [0] * lost + [1] * 80))
    assert (trial.is_better, trial.is_no_worse) == (better, no_worse)


def test_a_classifier_alone_is_asked_only_in_doubt():
    sorts = {"seal worn": "mechanical", "bearing worn": "mechanical", "winding burnt": "electrical"}
    rows = log((9, "pump leaking", "seal worn", ""), (5, "motor hot", "bearing worn", ""))
    rows += log((5, "motor hot", "winding burnt", ""))
    built = Builder(stored([replace(case, category=sorts[case.cause]) for case in rows]), [], ()).build("")
    asked = []

    def predict(texts):
        asked.extend(texts)
        return [Prediction(None, {"electrical": 1.0, "mechanical": 0.0})]

    chooser = Chooser(built.index, Models(predict))
    assert chooser.likely_causes("pump leaking").category == "mechanical"
    assert chooser.likely_causes("motor hot").category == "electrical"
    assert asked == ["motor hot"]
