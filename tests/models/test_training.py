import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel

from nlu_models.errors import UserError
from nlu_models.serving.card import WEIGHTS_FILE
from nlu_models.serving.prediction import Entity, Prediction
from nlu_models.serving.text_model import TextModel
from nlu_models.training import trainer
from nlu_models.training.encoder import CHINESE, ENGLISH, MIXED, default_encoder, load_encoder
from nlu_models.training.examples import Example
from nlu_models.training.judging import AS_SERVED, NETWORK_ALONE, choose_share, measure
from nlu_models.training.loss import category_weights
from nlu_models.training.pruning import NEURONS, narrow
from nlu_models.training.rows import Row
from nlu_models.training.scores import MACRO_F1, SPAN_F1
from nlu_models.training.torch_runner import TorchRunner
from nlu_models.training.train import train_model
from tests.models.samples import make_examples, write_encoder

UNSEEN = make_examples(60, seed=2)


@pytest.fixture(scope="module")
def model(joint_folder):
    return TextModel.load(joint_folder)


def test_both_heads_learn_from_partly_labelled_examples(joint_folder):
    figures = measure(joint_folder, UNSEEN)
    assert figures[SPAN_F1][AS_SERVED] > 0.95
    assert figures[MACRO_F1][NETWORK_ALONE] > 0.85


def test_the_dpcnn_learns_and_gives_the_same_in_a_padded_batch(recipe, tmp_path):
    examples = [replace(example, entities=None) for example in make_examples(200, seed=1)]
    train_model(examples, tmp_path, replace(recipe, category_head="dpcnn", epochs=12))
    assert measure(tmp_path, UNSEEN)[MACRO_F1][NETWORK_ALONE] > 0.9
    runner, short = TorchRunner.load(tmp_path, "cpu"), [2, 20, 30, 40, 3]
    assert runner([short, short * 9])[0]["categories"] == pytest.approx(runner([short])[0]["categories"], abs=1e-4)


def test_nested_spans_point_into_the_text_as_typed(model):
    text = "今天  3, ＤＲＩＶＥ 主軸 Leaking"
    [found] = model.predict([text])
    assert [(text[e.start : e.end], e.label) for e in found.entities] == [
        ("ＤＲＩＶＥ 主軸", "part"),
        ("主軸", "part"),
        ("Leaking", "failure"),
    ]
    assert all(0.5 < entity.confidence <= 1 for entity in found.entities)
    assert found.category == "leak"
    assert sum(found.probabilities.values()) == pytest.approx(1)


def test_a_long_text_gives_every_span_once(model):
    text, true = "", set()
    for example in UNSEEN * 2:
        true |= {Entity(e.start + len(text), e.end + len(text), e.label) for e in example.entities}
        text += example.text + " "
    assert len(model.cutter.cut(text).windows) > 3
    found = model.predict([text])[0].entities
    assert len(set(found)) == len(found)
    assert len(true & set(found)) > 0.9 * max(len(true), len(found))


def test_a_text_without_words_has_no_entities_and_no_category(model):
    assert model.predict(["", " \t", "\x00"]) == [Prediction(entities=())] * 3


def test_the_torch_runner_agrees_with_int8(joint_folder, model):
    texts = [example.text for example in UNSEEN]
    in_torch = TextModel.load(joint_folder, lambda folder: TorchRunner.load(folder, "cpu")).predict(texts)
    for one, other in zip(in_torch, model.predict(texts), strict=True):
        assert one.entities == other.entities
        assert one.probabilities == pytest.approx(other.probabilities, abs=0.03)


def test_serving_loads_no_training_library(joint_folder):
    program = (
        "import pathlib, sys; from nlu_models.serving.serving_models import TextModel;"
        "print(TextModel.load(pathlib.Path(sys.argv[1])).predict(['1, pump noisy'])[0].category,"
        "{'torch', 'transformers', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, joint_folder], text=True).strip() == "noise set()"


@pytest.mark.parametrize(("stopped_in", "without"), [("Epoch 2 of 3", {"category": None}), ("Epoch 3 of 3", {})])
def test_an_interrupted_run_goes_on_to_the_same_weights(recipe, tmp_path, monkeypatch, stopped_in, without):
    def interrupt(stage, done):
        if stage == stopped_in:
            raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "SAVE_EVERY_SECONDS", 0)
    examples = [replace(example, **without) for example in make_examples(30, seed=3)]
    recipe, stages = replace(recipe, epochs=3), []
    train_model(examples, tmp_path / "whole", recipe)
    with pytest.raises(KeyboardInterrupt):
        train_model(examples, tmp_path / "broken", recipe, interrupt)
    train_model(examples, tmp_path / "broken", recipe, lambda stage, done: stages.append(stage))

    assert next(stage for stage in stages if stage.startswith("Epoch")) == stopped_in
    whole, resumed = (load_file(tmp_path / name / WEIGHTS_FILE) for name in ("whole", "broken"))
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_narrowing_keeps_what_the_encoder_computes(tmp_path):
    encoder = AutoModel.from_pretrained(write_encoder(tmp_path, neurons=3072))
    pieces = torch.randint(5, 60, (60, 20), generator=torch.Generator().manual_seed(0))
    before = encoder(pieces[50:]).last_hidden_state
    narrow(encoder, pieces[:50].tolist())
    assert encoder.encoder.layer[0].intermediate.dense.weight.shape[0] == encoder.config.intermediate_size == NEURONS
    assert torch.allclose(encoder(pieces[50:]).last_hidden_state, before, atol=0.02)


@pytest.mark.parametrize(("rows_won", "share"), [(0, 0.5), (2, 0.5), (12, 0.0)])
def test_one_model_serves_alone_only_if_it_clearly_beats_the_pair(rows_won, share):
    pair = [1.0] * 20 + [0.0] * 180
    assert choose_share({0.0: [0.0] * rows_won + pair[rows_won:], 0.5: pair, 1.0: [1.0] * 200}) == share


def test_a_rare_category_weighs_more():
    common, rare = category_weights([Row(None, None, category) for category in [0] * 9 + [1]], categories=2)
    assert rare / common == pytest.approx(3)


def test_the_default_encoder_follows_the_language():
    chinese, english = ["ECU报警，主轴异响"] * 20, ["pump is leaking", "E101"] * 20
    assert [default_encoder(texts) for texts in (chinese, english, chinese + english)] == [CHINESE, ENGLISH, MIXED]


def test_pickled_weights_are_refused_with_the_way_out(tmp_path):
    weights = write_encoder(tmp_path) / "model.safetensors"
    torch.save(load_file(weights), tmp_path / "pytorch_model.bin")
    weights.unlink()
    with pytest.raises(UserError, match=rf"(?s){tmp_path.name}.*HF_ENDPOINT.*--encoder a folder"):
        load_encoder(str(tmp_path), embeddings_only=False)


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([], "0 different labelled texts are too few"),
        ([Example("leak", category="a"), Example("noise", category="b")] * 100, "2 different labelled texts"),
        ([Example(example.text, category="a") for example in UNSEEN], 'Every text has the label "a"'),
        ([Example(example.text, entities=()) for example in UNSEEN], "No text has an entity"),
    ],
)
def test_examples_that_teach_nothing_are_refused(recipe, tmp_path, examples, message):
    with pytest.raises(UserError, match=message):
        train_model(examples, tmp_path, recipe)
