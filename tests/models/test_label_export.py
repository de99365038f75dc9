import json
import shutil
from dataclasses import replace

from typer.testing import CliRunner

from bot.cli import app
from nlu_models.serving.card import Card
from nlu_models.serving.registry import Registry, Version
from tests.bot.plant import write_table


def test_the_serving_extractor_pre_labels_in_its_own_labels_and_its_doubts_come_first(joint_folder, tmp_path):
    def faultbot(*arguments):
        variables = {"FAULTBOT_HOME": str(tmp_path), "FAULTBOT_NEO4J__URI": None}
        return CliRunner().invoke(app, list(map(str, arguments)), env=variables, catch_exceptions=False).stdout

    familiar, strange = "1, pump noisy", "torn qzx 油 wvk drive"
    faultbot("import", write_table(tmp_path / "log.csv", [("Symptom", "Repair"), (familiar, strange)]))
    folder = shutil.copytree(joint_folder, tmp_path / "models" / "new")
    replace(Card.load(folder), span_labels=["State", "Object"]).save(folder)
    registry = Registry(tmp_path / "models")
    registry.serve(registry.add(folder, Version(["extractor"], "today", "a test", {})))

    printed = faultbot("label", "export", tmp_path / "tasks.json")
    assert '<Label value="Object"/>' in printed
    assert '<Label value="part"/>' not in printed
    tasks = json.loads((tmp_path / "tasks.json").read_bytes())
    assert [task["data"]["text"] for task in tasks] == [strange, familiar]
    [prediction] = tasks[1]["predictions"]
    spans = [(result["value"]["text"], *result["value"]["labels"]) for result in prediction["result"]]
    assert (prediction["model_version"], spans) == ("model version 1", [("pump", "Object"), ("noisy", "State")])
