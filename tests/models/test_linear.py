import pytest

from nlu_models.serving.linear import LinearModel
from nlu_models.training.examples import Example
from nlu_models.training.linear_fit import fit_linear

CATEGORIES = ["a", "b"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    parts = {"a": "bearing", "b": "valve"}
    examples = [Example(f"{part} broken {n}", category=name) for name, part in parts.items() for n in range(10)]
    path = tmp_path_factory.mktemp("linear") / "linear.npz"
    fit_linear(examples, CATEGORIES, concepts=True).save(path)
    return LinearModel.load(path)


@pytest.mark.parametrize(("text", "category"), [("轴承坏了", "a"), ("溢流阀坏了", "b")])
def test_a_category_carries_over_to_synonyms_and_narrower_kinds(model, text, category):
    assert CATEGORIES[model.scores(text).argmax()] == category


def test_a_word_that_every_category_has_counts_for_little(model):
    weight = {word: model.index.rarity[model.index.columns[f" {word} "]] for word in ("valve", "broken")}
    assert weight["broken"] < weight["valve"] / 10
