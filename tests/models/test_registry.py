import shutil

import pytest

from nlu_models.errors import UserError
from nlu_models.serving.card import ONNX_FILE
from nlu_models.serving.onnx_runner import OnnxRunner
from nlu_models.serving.prediction import Entity, Prediction
from nlu_models.serving.registry import Registry, Version
from nlu_models.serving.serving_models import ServingModels
from nlu_models.training.examples import Example
from nlu_models.training.versions import scores_to_beat


@pytest.fixture
def registry(tmp_path, joint_folder):
    """Version 1 is joint; version 2 is only a classifier."""
    registry = Registry(tmp_path)
    for jobs in (["extractor", "classifier"], ["classifier"]):
        registry.add(shutil.copytree(joint_folder, tmp_path / "new"), Version(jobs, "today", "a test", {}))
    return registry


def test_switches_are_undone_one_by_one(registry):
    assert list(registry.versions()) == [1, 2]
    assert registry.serving() == {}
    for number in (1, 2, 2):
        registry.serve(number)
    assert registry.serving() == {"extractor": 1, "classifier": 2}
    registry.roll_back()
    assert registry.serving() == {"extractor": 1, "classifier": 1}
    registry.roll_back()
    assert registry.serving() == {}
    with pytest.raises(UserError, match="nothing to roll back"):
        registry.roll_back()
    with pytest.raises(UserError, match="no model version 3"):
        registry.serve(3)


def test_rolling_back_passes_over_a_deleted_version(registry):
    registry.serve(2)
    registry.serve(1)
    shutil.rmtree(registry.folder(2))
    registry.roll_back()
    assert registry.serving() == {}


def test_a_server_follows_the_pointer_and_a_joint_model_takes_one_pass(registry):
    def counting(folder):
        runner = OnnxRunner(folder)
        return lambda windows: passes.append(folder.name) or runner(windows)

    passes = []
    models = ServingModels(registry, counting)
    assert models.predict(["1, pump noisy"]) == [Prediction()]
    registry.serve(1)
    assert [models.refresh(), models.refresh()] == [True, False]
    [found] = models.predict(["1, pump noisy"])
    assert ([entity.label for entity in found.entities], found.category) == (["part", "failure"], "noise")
    assert passes == ["1"]
    registry.serve(2)
    models.refresh()
    assert models.predict(["1, pump noisy"]) == [found]
    assert passes == ["1", "1", "2"]


def test_a_damaged_version_leaves_the_old_one_answering(registry):
    registry.serve(1)
    models = ServingModels(registry)
    (registry.folder(2) / ONNX_FILE).write_bytes(b"cut short")
    registry.serve(2)
    with pytest.raises(UserError, match="models rollback"):
        models.refresh()
    assert models.predict(["1, pump noisy"])[0].category == "noise"


def test_a_first_extractor_has_the_rules_to_beat(tmp_path):
    plain = [Example(f"pump leaking {n}", (Entity(0, 4, "part"), Entity(5, 12, "failure"))) for n in range(60)]
    foreign = [Example(f"pump leaking {n}", (Entity(0, 4, "thing"),)) for n in range(60)]
    assert scores_to_beat(Registry(tmp_path), ["extractor"], plain) == {"extractor": 1.0}
    assert scores_to_beat(Registry(tmp_path), ["extractor"], foreign) == {"extractor": 0.0}
