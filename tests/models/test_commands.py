import csv
import json
import subprocess
import sys
from dataclasses import asdict

import pytest
from typer.testing import CliRunner

from bot.cli import app
from nlu_models.serving.text_model import TextModel
from tests.models.samples import make_examples


@pytest.fixture
def faultbot(tmp_path):
    def run(*arguments):
        variables = {"FAULTBOT_HOME": str(tmp_path / "home"), "FAULTBOT_NEO4J__URI": None}
        result = CliRunner().invoke(app, list(map(str, arguments)), env=variables, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return run


def write_table(path, examples):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "label"), *((example.text, example.category) for example in examples)])
    return path


def test_a_trained_extractor_serves_until_it_is_rolled_back(faultbot, recipe, tmp_path, monkeypatch):
    data = tmp_path / "spans.jsonl"
    data.write_text("".join(json.dumps(asdict(example)) + "\n" for example in make_examples(150, seed=1)))
    trained = faultbot("train", "extractor", "--data", data, "--dev", data, "--encoder", recipe.encoder)
    assert "Epoch 2 of" in trained.stderr
    assert f"{data}, span F1: " in trained.stdout
    assert "Version 1 now serves" in trained.stdout
    assert "SERVING as extractor" in faultbot("models").stdout

    texts, predict = [], TextModel.predict
    monkeypatch.setattr(TextModel, "predict", lambda model, given: texts.extend(given) or predict(model, given))
    found = json.loads(faultbot("extract", "--json", "today 3, 油泵 torn").stdout)
    assert texts == ["today 3, 油泵 torn"]
    assert [(entity["text"], entity["label"]) for entity in found["entities"]] == [
        ("油泵", "part"),
        ("torn", "failure"),
    ]
    assert all(entity["confidence"] > 0.5 for entity in found["entities"])
    assert found["faults"] == [{"part": "油泵", "failure": "torn", "negated": False}]

    assert "the rules" in faultbot("models", "rollback").stdout
    assert "confidence" not in faultbot("extract", "--json", "today 3, 油泵 torn").stdout


def test_a_classifier_serves_only_if_it_beats_the_one_in_place(faultbot, recipe, tmp_path):
    def train(*options):
        return faultbot("train", "classifier", "--data", data, "--encoder", recipe.encoder, "--epochs", 2, *options)

    def serving():
        return [json.loads(line)["serving"] for line in faultbot("models", "--json").stdout.splitlines()]

    data = write_table(tmp_path / "categories.csv", make_examples(100, seed=1))
    assert "Held back, macro-F1: 1.000 as served" in train().stdout
    assert json.loads(faultbot("extract", "--json", "the valve is rattling").stdout)["category"] == "noise"
    assert "Version 2 is no better" in train("--seed", 1).stdout
    assert serving() == [["classifier"], []]
    faultbot("models", "use", 2)
    assert serving() == [[], ["classifier"]]


def test_without_the_extra_the_install_command_is_named():
    program = "import sys; sys.modules['torch'] = None; from bot.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "train", "extractor", "--data", "x"], capture_output=True)
    assert done.returncode == 1
    assert b'pip install ".[train]"' in done.stderr
    assert b"Traceback" not in done.stderr
